#pragma once

// Follows rays to their next hit, and gathers the light that they find on the way.

#include "kernel/integrator/medium.h"
#include "kernel/integrator/sprites.h"
#include "kernel/integrator/visibility.h"
#include "kernel/lights/environment.h"
#include "kernel/lights/lamps.h"

namespace hoarfrost::HOARFROST_ISA {

// The lamps between a ray's start and `end`, weighted against sampling them.
inline Vec3 lamps_along(const FrameData& data, const Ray& ray, Float end) {
    Vec3 light(0.0f);
    for (const LightData& lamp : data.lights) {
        if (!can_be_hit(lamp)) continue;
        const LightSample hit = hit_lamp(lamp, ray.origin, ray.direction);
        light += only((hit.distance > ray.start) & (hit.distance <= end),
                      hit.weight * (hit.pdf * mis_weight(ray.pdf, hit.pdf)));
    }
    return only((ray.bounces() > 0U) & ~ray.has(rough_bounce | refracted), light);
}

inline Vec3 sky_along(const FrameData& data, const Ray& ray, Mask active) {
    const SkyLight sky = look_at_sky(data.environment, ray.direction, active, ~ray.has(rough_bounce));
    const Float share =
        select(ray.has(rough_bounce | refracted), refracted_share(data.environment.glass_cap, sky.radiance), 1.0f);
    return sky.radiance * (share * mis_weight(ray.pdf, sky.pdf));
}

// For paths that have left the scene without being reflected.
inline void show_backdrop(Wavefront& wave, const Paths& paths, Mask active) {
    const FrameData& data = wave.data;
    if (data.environment_visible) {
        const Vec3 sky = look_at_sky(data.environment, paths.ray.direction, active, active).radiance;
        wave.film.add(paths.ray, UInt(slot_backdrop), active,
                      [&](int frame) { return with_w(paths.weights[frame] * sky, 0.0f); });
        return;
    }
    // Alpha has one channel, so the colour of tinted glass is laid on as if the backdrop shone through it.
    const auto lay_on = [&](Slot slot, float tint, float transparency) {
        wave.film.add(paths.ray, UInt(slot), active, [&](int frame) {
            const Float clear = min_component(paths.weights[frame]);
            return with_w((paths.weights[frame] - Vec3(clear)) * Vec3(data.page * tint), clear * transparency);
        });
    };
    const bool is_noisy = data.has_rough_glass && any(active & (paths.ray.bounces() > 0U));
    lay_on(slot_backdrop, is_noisy ? 0 : 1, 1);
    if (is_noisy) lay_on(slot_light, 1, 0);
}

inline void gather_along(Wavefront& wave, const Paths& paths, Mask active, Mask missed) {
    const FrameData& data = wave.data;
    const Ray& ray = paths.ray;
    const Mask backdrop = missed & (data.environment_visible ? ray.bounces() == 0U : ray.has(camera_path));
    if (any(backdrop)) show_backdrop(wave, paths, backdrop);
    wave.add_late_albedo(paths, missed, [](int /*frame*/) { return Vec3(1.0f); });

    const Mask open = active & ray.has(leaving_catcher) & ~ray.has_passed();
    const Mask escaped = missed & ~backdrop;
    const Vec3 sky = any(escaped | open) ? sky_along(data, ray, escaped | open) : Vec3(0.0f);
    Vec3 light = only(escaped, sky);
    if (!data.lights.empty()) light += lamps_along(data, ray, select(missed, far_away, paths.hit.distance));
    const Mask lit = active & (max_component(light) > 0.0f);
    if (any(lit)) wave.add_light(paths, lit, Mask::of(false), [&](int /*frame*/) { return light; });
    if (any(open)) {
        const Vec3 unblocked = sky + lamps_along(data, ray, far_away);
        wave.add_open_light(paths, open, unblocked);
    }
}

// Sprites nearer than `gathered` have been counted.
inline void trace(Wavefront& wave, Paths& paths, Mask active, Query query = Query::closest, Float gathered = 0.0f) {
    paths.hit = closest_hit(wave, paths, active, query);
    const Mask hit = paths.hit.instance != no_instance;
    if (!wave.data.sprites.empty()) gather_sprites(wave, paths, active, max(paths.ray.start, gathered));
    gather_along(wave, paths, active, active & ~hit);

    const Mask goes_on =
        ((paths.ray.bounces() < UInt(wave.sampling.bounces)) & ~paths.ray.has(on_catcher)) | paths.ray.has(camera_path);
    wave.dispatch(paths, hit, [&](int index, const LayerStack& stack, Mask same) {
        if (!stack.glows && stack.kind == opaque_kind) same &= goes_on;
        if (any(same))
            wave.push(stack.needs_any_hit ? path_any_hit : path_surface, stack.needs_any_hit ? index : stack.surface,
                      paths, same);
    });
}

// Moves rays past a hole, and returns those that may go on.
HOARFROST_INLINE Mask pass_hole(Ray& ray, const Hit& hit) {
    ray.start = hit.distance;
    ray.state = (ray.state & ~uint32_t{culling}) + UInt(one_pass);
    return ray.state < UInt(most_passes * one_pass);
}

// Camera rays that have met the culled side of a single-sided surface try again, ignoring all such.
inline Mask pass_culled(Wavefront& wave, const Surface& surface, const Paths& paths, const SurfaceInteraction& point,
                        Mask active) {
    const Mask culled = active & (surface.culls_front ? point.front : ~point.front) & (paths.ray.bounces() == 0U) &
                        ~paths.ray.has(culling);
    if (!surface.culls || !any(culled)) return active;
    Paths again;
    paths.copy_to(again, wave.frames);
    again.ray.state = again.ray.state | UInt(culling);
    trace(wave, again, culled, Query::camera, paths.hit.distance);
    return active & ~culled;
}

// Goes on to the next see-through surface of a shadow ray that no opaque one blocks.
inline void walk_shadow(Wavefront& wave, Paths& shadow, Mask active, Mask near_cuts = Mask::of(true)) {
    if (wave.data.kinds != opaque_kind) {
        shadow.hit = next_transparent_hit(wave, shadow, active, near_cuts);
        const Mask hit = shadow.hit.instance != no_instance;
        wave.dispatch(shadow, hit,
                      [&](int index, const LayerStack&, Mask same) { wave.push(shadow_any_hit, index, shadow, same); });
        active &= ~hit;
    }
    absorb(wave, shadow, active & (shadow.ray.end < 0.5f * far_away), shadow.ray.end, 0U);
    if (any(active))
        wave.add_light(shadow, active, shadow.ray.has(from_emitter), [](int /*frame*/) { return Vec3(1.0f); });
}

inline void trace_shadow(Wavefront& wave, Paths& shadow, Mask active) {
    Mask near_cuts = active;
    active &= ~surely_blocked(wave, shadow.ray, active, near_cuts);
    if (any(active)) walk_shadow(wave, shadow, active, near_cuts);
}

}  // namespace hoarfrost::HOARFROST_ISA
