#pragma once

// What a ray meets next. Each kind of instance is searched over its own span of the ray, which lets rays skip what is
// cut away and go on past a hole without missing an opaque surface that coincides with it.

#include "kernel/integrator/wavefront.h"

namespace hoarfrost::HOARFROST_ISA {

HOARFROST_INLINE Span clip(const Span& span, Float origin, Float direction, Float low, Float high) {
    const Float inverse = 1.0f / copy_sign(max(abs(direction), 1e-18f), direction);
    const Float first = (low - origin) * inverse, second = (high - origin) * inverse;
    return {max(span.near, min(first, second) * 0.99999f),
            select(low <= high, min(span.far, max(first, second) * 1.00001f), -1.0f)};
}

HOARFROST_INLINE Span clip(Span span, const Ray& ray, const Bounds& box) {
    span = clip(span, ray.origin.x, ray.direction.x, box.low.x, box.high.x);
    span = clip(span, ray.origin.y, ray.direction.y, box.low.y, box.high.y);
    return clip(span, ray.origin.z, ray.direction.z, box.low.z, box.high.z);
}

// A path that has split from its block need only look where its own frames have something left.
HOARFROST_INLINE Span clip_to_own_frames(const Wavefront& wave, const Paths& paths, const Span& span) {
    if (wave.frames == 1 || !any(span.near <= span.far)) return span;
    Float low = infinity, high = -infinity;
    for (int frame = 0; frame < wave.frames; ++frame) {
        const Mask own = max_component(paths.weights[frame]) > 0.0f;
        low = select(own, min(low, wave.data.cut_zone.heights[frame].x), low);
        high = select(own, max(high, wave.data.cut_zone.heights[frame].y), high);
    }
    return clip(span, paths.ray.origin.y, paths.ray.direction.y, low, high);
}

// Two hits this close are on one surface, as far as floats can tell.
HOARFROST_INLINE Float same_surface(const Ray& ray, Float distance) {
    return (distance + max_component(abs(ray.origin))) * 0x1p-21f;
}

HOARFROST_INLINE Float past_last_hole(const Ray& ray) {
    return only(ray.has_passed(), ray.start + same_surface(ray, ray.start));
}

HOARFROST_INLINE Hit no_hit(Float end) { return {end, 0.0f, 0.0f, no_instance, 0U}; }

HOARFROST_INLINE Mask skips_cut_object(const FrameData& data, const Ray& ray) {
    return ray.has(skips_object) & (ray.ignored == data.cut_zone.only_object);
}

inline Hit closest_hit(Wavefront& wave, const Paths& paths, Mask active, Query query) {
    const Ray& ray = paths.ray;
    const FrameData& data = wave.data;
    Hit hit = no_hit(ray.end);
    unsigned kinds = data.kinds;
    const auto search = [&](unsigned kind, const Span& span, Mask lanes_to_search) {
        wave.rays.intersect(ray, span, lanes_to_search, query, kind, hit);
        kinds &= ~kind;
    };
    if ((kinds & cut_kind) != 0) {
        search(cut_kind,
               clip_to_own_frames(wave, paths, clip({past_last_hole(ray), ray.end}, ray, data.cut_zone.present)),
               active & ~skips_cut_object(data, ray));
    }
    if ((kinds & see_through_kind) != 0 && any(active & ray.has_passed())) {
        search(see_through_kind, {past_last_hole(ray), hit.distance}, active);
    }
    // A box that is cut open stands on the floor in the very plane of its bottom, and its inside must win that tie.
    const Float far =
        select(hit.instance != no_instance, hit.distance - 16.0f * same_surface(ray, hit.distance), ray.end);
    if (kinds != 0) search(kinds, {ray.start * 0.999f, far}, active);
    return hit;
}

// The shadow rays that meet something opaque. `near_cuts` loses those that no cut can matter to.
inline Mask surely_blocked(Wavefront& wave, const Ray& ray, Mask active, Mask& near_cuts) {
    const FrameData& data = wave.data;
    const Span whole{0.0f, ray.end};
    Mask blocked = Mask::of(false);
    if ((data.kinds & cut_kind) != 0 && data.knows_remains) {
        blocked = wave.rays.occluded_by_remains(ray, whole, active & ~ray.has(skips_object), near_cuts);
    } else if ((data.kinds & cut_kind) != 0) {
        blocked =
            wave.rays.occluded(ray, clip(whole, ray, data.cut_zone.solid), active & ~ray.has(skips_object), cut_kind);
    }
    if ((data.kinds & opaque_kind) != 0) blocked |= wave.rays.occluded(ray, whole, active & ~blocked, opaque_kind);
    return blocked;
}

// For the other shadow rays, the next surface that may or may not let light through.
inline Hit next_transparent_hit(Wavefront& wave, const Paths& shadow, Mask active, Mask near_cuts) {
    const Ray& ray = shadow.ray;
    const FrameData& data = wave.data;
    Hit hit = no_hit(ray.end);
    if ((data.kinds & cut_kind) != 0) {
        const Mask searched = active & near_cuts & ~skips_cut_object(data, ray);
        const Bounds& box = any(searched & ray.has(skips_object)) ? data.cut_zone.present : data.cut_zone.uncertain;
        wave.rays.intersect(ray, clip_to_own_frames(wave, shadow, clip({past_last_hole(ray), ray.end}, ray, box)),
                            searched, Query::closest, cut_kind, hit);
    }
    if ((data.kinds & see_through_kind) != 0) {
        wave.rays.intersect(ray, {past_last_hole(ray), hit.distance}, active, Query::closest, see_through_kind, hit);
    }
    return hit;
}

}  // namespace hoarfrost::HOARFROST_ISA
