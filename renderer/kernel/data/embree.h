#pragma once

// The few differences between Embree 3 and Embree 4.

#if HOARFROST_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace hoarfrost::inline kernel_data {

#if HOARFROST_EMBREE_VERSION >= 4
using EmbreeContext = RTCRayQueryContext;
inline constexpr RTCSceneFlags allow_query_filters = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

template <class Arguments>
[[gnu::always_inline]] inline Arguments query_arguments(EmbreeContext& context, bool coherent,
                                                        RTCFilterFunctionN filter) {
    rtcInitRayQueryContext(&context);
    const int flags = (coherent ? RTC_RAY_QUERY_FLAG_COHERENT : 0) |
                      (filter != nullptr ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : 0);
    return {static_cast<RTCRayQueryFlags>(flags), RTC_FEATURE_FLAG_ALL, &context, filter};
}

template <class Packet, class Arguments>
[[gnu::always_inline]] inline void embree_query(void (*query)(const int*, RTCScene, Packet*, Arguments*),
                                                const int* valid, RTCScene scene, void* packet, EmbreeContext& context,
                                                bool coherent, RTCFilterFunctionN filter) {
    auto arguments = query_arguments<Arguments>(context, coherent, filter);
    query(valid, scene, static_cast<Packet*>(packet), &arguments);
}
inline void embree_intersect(RTCScene scene, RTCRayHit& query) { rtcIntersect1(scene, &query); }

#else

using EmbreeContext = RTCIntersectContext;
inline constexpr RTCSceneFlags allow_query_filters = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

template <class Packet>
[[gnu::always_inline]] inline void embree_query(void (*query)(const int*, RTCScene, EmbreeContext*, Packet*),
                                                const int* valid, RTCScene scene, void* packet, EmbreeContext& context,
                                                bool coherent, RTCFilterFunctionN filter) {
    rtcInitIntersectContext(&context);
    context.flags = coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    context.filter = filter;
    query(valid, scene, &context, static_cast<Packet*>(packet));
}
inline void embree_intersect(RTCScene scene, RTCRayHit& query) {
    EmbreeContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
}

#endif

}  // namespace hoarfrost::inline kernel_data
