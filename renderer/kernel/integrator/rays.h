#pragma once

// The one place that calls Embree, which aborts on a ray that is not finite.

#include <chrono>

#include "kernel/integrator/paths.h"
#include "kernel/kernel.h"

namespace hoarfrost::HOARFROST_ISA {

inline constexpr uint32_t no_part = RTC_INVALID_GEOMETRY_ID;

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
    UInt triangle, geometry, instance;
    UInt spare[RTC_MAX_INSTANCE_LEVEL_COUNT * 2];
};

enum class Query { camera, closest, occlusion };

// Which hits a ray that goes on past a hole must ignore.
struct Exclusions {
    EmbreeContext context;
    const FrameData* data;
    Floats passed;  // see-through parts up to here are done with; opaque ones that coincide with the hole are not
    UInts state, inside;
    bool only_entered;  // ignore all but the bodies that the ray is inside
};

HOARFROST_INLINE uint32_t part_of(const FrameData& data, uint32_t instance, uint32_t geometry) {
    return data.geometry_parts[data.instance_starts[instance + 1] + geometry];
}

inline void apply_exclusions(const RTCFilterFunctionNArguments* arguments) {
    const auto& exclusions = *reinterpret_cast<const Exclusions*>(arguments->context);
    const FrameData& data = *exclusions.data;
    const unsigned n = arguments->N;
    RTCRayN* rays = arguments->ray;
    RTCHitN* hits = arguments->hit;
    for (unsigned i = 0; i < n; ++i) {
        if (arguments->valid[i] == 0) continue;
        const auto lane = static_cast<int>(RTCRayN_id(rays, n, i));
        const Part& part = data.parts[part_of(data, RTCHitN_instID(hits, n, i, 0), RTCHitN_geomID(hits, n, i))];
        const Shader& shader = data.shaders[part.shader];
        const bool entered = ((exclusions.inside[lane] >> (part.body % 16 * 2)) & 3) != 0;
        const bool behind = (RTCHitN_Ng_x(hits, n, i) * RTCRayN_dir_x(rays, n, i) +
                                 RTCHitN_Ng_y(hits, n, i) * RTCRayN_dir_y(rays, n, i) +
                                 RTCHitN_Ng_z(hits, n, i) * RTCRayN_dir_z(rays, n, i) >
                             0) != (part.bvh_mirrored != (part.clockwise != 0));
        const bool from_camera = (exclusions.state[lane] & bounce_bits) == 0;
        if ((shader.see_through && RTCRayN_tfar(rays, n, i) <= exclusions.passed[lane]) ||
            (from_camera && behind && !entered && data.surfaces[shader.surface].culls) ||
            (exclusions.only_entered && !(entered && behind && shader.gated))) {
            arguments->valid[i] = 0;
        }
    }
}

class Rays {
public:
    Rays(const FrameData& data, bool record) : data_(data), record_(record) {}

    // Rays that cannot be traced leave `active`.
    Hit intersect(const Ray& ray, Mask& active, Query query, unsigned mask = opaque_parts | see_through_parts) {
        return find_hit(ray, ray.start * 0.999f, ray.end, active, query, mask, false);
    }

    // The back of a body that the ray is inside, where it lies as good as on the surface at `distance`.
    Hit coincident_inside(const Ray& ray, Float distance, Mask active) {
        return find_hit(ray, distance * 0.9999f, distance * 1.0001f, active, Query::closest, see_through_parts, true);
    }

    Mask unoccluded(const Ray& ray, Mask active, unsigned mask) {
        EmbreeHits packet;
        pack(packet, ray, 0.0f, ray.end, mask, active);
        Exclusions none;
        run(Query::occlusion, packet, active, none, nullptr);
        return active & (packet.rays.far >= 0.0f);
    }

    // Replays the recorded rays in full packets.
    EmbreeCost replay() {
        EmbreeCost cost;
        record_ = false;
        const auto begin = std::chrono::steady_clock::now();
        for (const Query query : {Query::camera, Query::closest, Query::occlusion}) {
            Queue& queue = recorded_[static_cast<int>(query)];
            cost.rays += queue.size();
            while (queue.size() > 0) {
                Paths paths;
                Mask active = queue.pop(paths);
                EmbreeHits packet;
                pack(packet, paths.ray, paths.ray.start, paths.ray.end, paths.ray.state, active);
                Exclusions none;
                run(query, packet, active, none, nullptr);
            }
        }
        cost.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
        return cost;
    }

private:
    HOARFROST_INLINE static void pack(EmbreeHits& packet, const Ray& ray, Float near, Float far, UInt mask,
                                      Mask& active) {
        active &= (dot(ray.origin, ray.origin) < 1e26f) & (abs(dot(ray.direction, ray.direction) - 1.0f) < 0.1f) &
                  (near <= far);
        packet.rays = {only(active, ray.origin),
                       only(active, near),
                       select(active, ray.direction, Vec3(1.0f)),
                       0.0f,
                       only(active, far),
                       mask,
                       UInt::lane_numbers(),
                       0U};
        packet.geometry = no_part;
        packet.instance = no_part;
    }

    Hit find_hit(const Ray& ray, Float near, Float far, Mask& active, Query query, unsigned mask, bool only_entered) {
        EmbreeHits packet;
        pack(packet, ray, near, far, mask, active);
        Exclusions exclusions;
        const bool excludes = any(active & ray.has_passed());
        if (excludes) {
            const Float margin = (ray.start + max_component(abs(ray.origin))) * 0x1p-21f;
            exclusions.data = &data_;
            exclusions.passed = Floats(select(ray.start > 0.0f, ray.start + margin, -1.0f));
            exclusions.state = UInts(ray.state);
            exclusions.inside = UInts(ray.inside);
            exclusions.only_entered = only_entered;
        }
        run(query, packet, active, exclusions, excludes ? apply_exclusions : nullptr);

        const UInts instances(packet.instance), geometries(packet.geometry);
        UInts parts{UInt(no_part)};
        for_each_lane(active & (packet.geometry != no_part),
                      [&](int lane) { parts[lane] = part_of(data_, instances[lane], geometries[lane]); });
        return {packet.rays.far, packet.u, packet.v, UInt::load(parts.values), packet.triangle};
    }

    HOARFROST_INLINE void run(Query query, EmbreeHits& packet, Mask active, Exclusions& exclusions,
                              RTCFilterFunctionN filter) {
        if (record_) record(query, packet.rays, active);
        const UInts valid(select(active, UInt(~0U), UInt(0U)));
        const auto call = [&](auto intersect, auto occluded) {
            const auto* flags = reinterpret_cast<const int*>(valid.values);
            if (query == Query::occlusion) {
                embree_query(occluded, flags, data_.bvh, &packet, exclusions.context, false, filter);
            } else {
                embree_query(intersect, flags, data_.bvh, &packet, exclusions.context, query == Query::camera, filter);
            }
        };
        if constexpr (lanes == 16) call(rtcIntersect16, rtcOccluded16);
        if constexpr (lanes == 8) call(rtcIntersect8, rtcOccluded8);
        if constexpr (lanes == 4) call(rtcIntersect4, rtcOccluded4);
    }

    [[gnu::noinline]] void record(Query query, const EmbreeRays& rays, Mask active) {
        Paths paths{};
        paths.ray = {.origin = rays.origin,
                     .direction = rays.direction,
                     .start = rays.near,
                     .end = rays.far,
                     .state = rays.mask};
        recorded_[static_cast<int>(query)].push(paths, active, 0);
    }

    const FrameData& data_;
    bool record_;
    Queue recorded_[3];
};

}  // namespace hoarfrost::HOARFROST_ISA
