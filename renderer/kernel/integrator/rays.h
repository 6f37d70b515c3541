#pragma once

// The one place that calls Embree, which aborts on a ray that is not finite.

#include "kernel/integrator/paths.h"
#include "kernel/kernel.h"

namespace hoarfrost::HOARFROST_ISA {

inline constexpr uint32_t no_instance = RTC_INVALID_GEOMETRY_ID;

// Laid out as Embree's packet of this width.
struct EmbreeRays {
    Vec3 origin;
    Float near;
    Vec3 direction;
    Float time, far;
    UInt mask, id, flags;
};

struct EmbreeHits {
    EmbreeRays rays;
    Vec3 normal;
    Float u, v;
    UInt triangle, geometry, embree_instance;
    UInt spare[RTC_MAX_INSTANCE_LEVEL_COUNT * 2];
};

enum class Query { camera, closest, occlusion };

struct Span {
    Float near, far;
};

// What the filters below know of a packet.
struct Filtering {
    EmbreeContext context;
    const FrameData* data;
    UInts states;
    bool skips_eaten;
    UInts doubts;  // not 0 for a ray that has met a triangle that is partly there
};

HOARFROST_INLINE uint32_t instance_of(const FrameData& data, uint32_t embree_instance, uint32_t geometry) {
    return data.geometry_instances[data.geometry_starts[embree_instance + 1] + geometry];
}

HOARFROST_INLINE Remains remains_of(const KernelInstance& instance, uint32_t triangle) {
    return instance.remains != nullptr ? instance.remains[triangle] : Remains::some;
}

// Drops what cuts have eaten whole, and the backs of single-sided surfaces for rays that cull them.
inline void drop_unseen(const RTCFilterFunctionNArguments* arguments) {
    const auto& query = *reinterpret_cast<const Filtering*>(arguments->context);
    const FrameData& data = *query.data;
    const unsigned n = arguments->N;
    RTCRayN* rays = arguments->ray;
    RTCHitN* hits = arguments->hit;
    for (unsigned i = 0; i < n; ++i) {
        if (arguments->valid[i] == 0) continue;
        const KernelInstance& instance =
            data.instances[instance_of(data, RTCHitN_instID(hits, n, i, 0), RTCHitN_geomID(hits, n, i))];
        if (query.skips_eaten && remains_of(instance, RTCHitN_primID(hits, n, i)) == Remains::none)
            arguments->valid[i] = 0;
        if ((query.states[static_cast<int>(RTCRayN_id(rays, n, i))] & culling) == 0) continue;
        const bool along = RTCHitN_Ng_x(hits, n, i) * RTCRayN_dir_x(rays, n, i) +
                               RTCHitN_Ng_y(hits, n, i) * RTCRayN_dir_y(rays, n, i) +
                               RTCHitN_Ng_z(hits, n, i) * RTCRayN_dir_z(rays, n, i) >
                           0;
        const bool reversed = instance.bvh_mirrored != (instance.clockwise != 0);
        const Surface& surface = data.surfaces[data.stacks[instance.stack].surface];
        if (surface.culls && (along != reversed) != surface.culls_front) arguments->valid[i] = 0;
    }
}

inline void keep_whole(const RTCFilterFunctionNArguments* arguments) {
    auto& query = *reinterpret_cast<Filtering*>(arguments->context);
    const unsigned n = arguments->N;
    RTCHitN* hits = arguments->hit;
    for (unsigned i = 0; i < n; ++i) {
        if (arguments->valid[i] == 0) continue;
        const uint32_t index = instance_of(*query.data, RTCHitN_instID(hits, n, i, 0), RTCHitN_geomID(hits, n, i));
        const Remains remains = remains_of(query.data->instances[index], RTCHitN_primID(hits, n, i));
        if (remains != Remains::all) arguments->valid[i] = 0;
        if (remains == Remains::some) query.doubts[static_cast<int>(RTCRayN_id(arguments->ray, n, i))] = 1;
    }
}

class Rays {
public:
    explicit Rays(const FrameData& data) : data_(data) {}

    // Replaces `hit` in the lanes that meet an instance of these kinds within the span.
    void intersect(const Ray& ray, const Span& span, Mask active, Query query, unsigned kinds, Hit& hit,
                   bool meets_eaten = false) {
        EmbreeHits packet;
        if (!pack(packet, ray, span, masks_of(ray, kinds), active)) return;
        Filtering context{{}, &data_, UInts(ray.state), data_.knows_remains && kinds != opaque_kind && !meets_eaten};
        run(data_.bvh, query, packet, active, context.context,
            context.skips_eaten || any(active & ray.has(culling)) ? drop_unseen : nullptr);
        const Mask found = active & (packet.geometry != no_instance);
        if (!any(found)) return;
        const UInts embree_instances(packet.embree_instance), geometries(packet.geometry);
        UInt instances = hit.instance;
        for (Mask left = found; any(left);) {
            const uint32_t embree_instance = embree_instances[first_lane(left)],
                           geometry = geometries[first_lane(left)];
            const Mask same = left & (packet.embree_instance == embree_instance) & (packet.geometry == geometry);
            instances = select(same, UInt(instance_of(data_, embree_instance, geometry)), instances);
            left &= ~same;
        }
        hit = {select(found, packet.rays.far, hit.distance), select(found, packet.u, hit.u),
               select(found, packet.v, hit.v), instances, select(found, packet.triangle, hit.triangle)};
    }

    Mask occluded(const Ray& ray, const Span& span, Mask active, unsigned kinds) {
        EmbreeHits packet;
        if (!pack(packet, ray, span, masks_of(ray, kinds), active)) return active;
        EmbreeContext context;
        run(data_.bvh, Query::occlusion, packet, active, context, nullptr);
        return active & (packet.rays.far < 0.0f);
    }

    // The rays that meet a triangle that cuts have left whole. Of the others, `doubtful` keeps those that need a closer
    // look.
    Mask occluded_by_remains(const Ray& ray, const Span& span, Mask active, Mask& doubtful) {
        EmbreeHits packet;
        if (!pack(packet, ray, span, masks_of(ray, cut_kind), active)) return active;
        Filtering context{.data = &data_, .doubts = UInts(UInt(0U))};
        run(data_.bvh, Query::occlusion, packet, active, context.context, keep_whole);
        doubtful &= ~active | (UInt::load(context.doubts.values) != 0U);
        return active & (packet.rays.far < 0.0f);
    }

    // Calls visit(sprite) for the sprites that the rays meet within the span, perhaps more than once for each.
    template <class Visit>
    void visit_sprites(const Ray& ray, const Span& span, Mask active, const Visit& visit) {
        EmbreeHits packet;
        if (!pack(packet, ray, span, ~0U, active)) return;
        struct Visiting {
            EmbreeContext context;
            const Visit* visit;
        } visiting{{}, &visit};
        run(data_.sprite_bvh, Query::occlusion, packet, active, visiting.context,
            [](const RTCFilterFunctionNArguments* found) {
                for (unsigned i = 0, n = found->N; i < n; ++i) {
                    if (found->valid[i] == 0) continue;
                    found->valid[i] = 0;
                    (*reinterpret_cast<const Visiting*>(found->context)->visit)(RTCHitN_primID(found->hit, n, i) / 2);
                }
            });
    }

    // Only light passes the walls of a room: what the camera sees in a mirror or through glass still meets them.
    HOARFROST_INLINE UInt masks_of(const Ray& ray, unsigned kinds) const {
        if (!data_.has_tiers) return kinds;
        Mask in_room = Mask::of(false);
        for (const Bounds& room : data_.lit_through) {
            in_room |= (min_component(ray.origin - Vec3(room.low)) >= 0.0f) &
                       (max_component(ray.origin - Vec3(room.high)) <= 0.0f);
        }
        const Mask seeks_light = (ray.end < infinity) | ray.has(rough_bounce);
        return select(ray.bounces() == 0U, UInt(kinds * (1 + outline_tier + inside_out_tier + veil_tier)),
                      select(seeks_light, select(in_room, UInt(kinds), UInt(kinds * (1 + inside_out_tier))),
                             UInt(kinds * (1 + inside_out_tier + veil_tier))));
    }

private:
    // Rays that cannot be traced leave `active`. Returns whether any is left.
    HOARFROST_INLINE static bool pack(EmbreeHits& packet, const Ray& ray, const Span& span, UInt kinds, Mask& active) {
        active &= (dot(ray.origin, ray.origin) < 1e26f) & (abs(dot(ray.direction, ray.direction) - 1.0f) < 0.1f) &
                  (span.near <= span.far);
        if (!any(active)) return false;
        packet.rays = {only(active, ray.origin),
                       only(active, span.near),
                       select(active, ray.direction, Vec3(1.0f)),
                       0.0f,
                       only(active, span.far),
                       kinds,
                       UInt::lane_numbers(),
                       0U};
        packet.geometry = no_instance;
        packet.embree_instance = no_instance;
        return true;
    }

    HOARFROST_INLINE static void run(RTCScene bvh, Query query, EmbreeHits& packet, Mask active, EmbreeContext& context,
                                     RTCFilterFunctionN filter) {
        const UInts valid(select(active, UInt(~0U), UInt(0U)));
        const auto call = [&](auto intersect, auto occluded) {
            const auto* flags = reinterpret_cast<const int*>(valid.values);
            if (query == Query::occlusion) {
                embree_query(occluded, flags, bvh, &packet, context, false, filter);
            } else {
                embree_query(intersect, flags, bvh, &packet, context, query == Query::camera, filter);
            }
        };
        if constexpr (lanes == 16) call(rtcIntersect16, rtcOccluded16);
        if constexpr (lanes == 8) call(rtcIntersect8, rtcOccluded8);
        if constexpr (lanes == 4) call(rtcIntersect4, rtcOccluded4);
    }

    const FrameData& data_;
};

}  // namespace hoarfrost::HOARFROST_ISA
