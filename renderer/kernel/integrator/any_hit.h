#pragma once

// Alpha and dissolve: what a ray meets, in each frame of the block. Where frames disagree the path splits, and each
// branch carries the weights of its own frames. Passing a hole uses up no bounce.

#include "kernel/integrator/trace.h"
#include "kernel/layers/dissolve.h"
#include "kernel/material.h"

namespace hoarfrost::HOARFROST_ISA {

inline constexpr auto hole = static_cast<uint32_t>(Cut::hole);

// A dissolve's region at some points, reusing whatever a frame has in common with the one before.
class CutRegions {
public:
    CutRegions(const DissolveData& layer, const SurfaceInteraction& point) : layer_(layer), point_(point) {}

    HOARFROST_INLINE UInt at(int frame, Mask wanted) {
        const DissolveFrame& now = layer_.frames[frame];
        const DissolveFrame& before = layer_.frames[frame > 0 ? frame - 1 : 0];
        if (frame == 0 || now.wave_amplitude != before.wave_amplitude || now.wavelengths != before.wavelengths) {
            height_ = wavy_height(now, point_.position);
        }
        const auto region = [&](Float noise) {
            return dissolve_region(now, dissolves_at(layer_, now, height_, noise));
        };
        // Far from the front, no value of the noise could change the answer.
        const UInt without_noise = region(0.0f);
        if (!any(wanted & (without_noise != region(layer_.noise_peak())))) return without_noise;
        if (noise_frame_ == nullptr || noise_frame_->noise_scroll != now.noise_scroll) find_noise(now);
        return region(noise_);
    }

private:
    void find_noise(const DissolveFrame& now) {
        if (layer_.noise_texture) {
            noise_ = texture_noise(layer_, now, point_.texture_point(layer_.noise_texture.uv_set).uv);
        } else {
            if (noise_frame_ == nullptr) position_ = point_.pattern_position(false);
            noise_ = built_in_noise(layer_, now, position_);
        }
        noise_frame_ = &now;
    }

    const DissolveData& layer_;
    const SurfaceInteraction& point_;
    const DissolveFrame* noise_frame_ = nullptr;
    Float height_, noise_;
    Vec3 position_;
};

// The surface that each frame shows, or `hole`.
struct VisibleSurfaces {
    UInt surfaces[max_block];

    VisibleSurfaces(const Wavefront& wave, const LayerStack& stack, const Paths& paths, const SurfaceInteraction& point,
                    Mask active, Mask inside) {
        for (int frame = 0; frame < wave.frames; ++frame) {
            surfaces[frame] = select(active & (max_component(paths.weights[frame]) > 0.0f), UInt(stack.surface), gone);
        }
        for (const Cut& cut : stack.cuts) {
            UInt blend = cut.blend;
            if (cut.blend != Cut::hole && cut.inside != Cut::hole) {
                blend = select(base_alpha(wave.data.surfaces[cut.blend].material, point) < 0.9999f, UInt(hole), blend);
            }
            const Mask within = inside & Mask::of(cut.inside != Cut::hole);
            CutRegions regions(wave.data.dissolves[cut.dissolve], point);
            for (int frame = 0; frame < wave.frames; ++frame) {
                const Mask solid = surfaces[frame] < gone;
                const UInt region = regions.at(frame, solid);
                const Mask on_border = region == UInt(region_border);
                UInt next =
                    select(on_border, UInt(cut.border), select(region == UInt(region_blend), blend, surfaces[frame]));
                next =
                    select(within & (next != hole), select(on_border, UInt(cut.inside_border), UInt(cut.inside)), next);
                surfaces[frame] = select(solid, next, surfaces[frame]);
            }
        }
    }

    HOARFROST_INLINE Mask in_any_frame(uint32_t surface, int frames) const {
        Mask found = Mask::of(false);
        for (int frame = 0; frame < frames; ++frame) found |= surfaces[frame] == surface;
        return found;
    }

    // Gives `branch` the weights of the frames that show this surface, and returns the lanes that have any.
    HOARFROST_INLINE Mask keep(uint32_t surface, const Paths& paths, Float alpha, Paths& branch, int frames) const {
        const Mask found = in_any_frame(surface, frames);
        if (!any(found)) return found;
        for (int frame = 0; frame < frames; ++frame) {
            branch.weights[frame] = paths.weights[frame] * only(surfaces[frame] == surface, alpha);
        }
        return found;
    }

    template <class Visit>
    HOARFROST_INLINE void for_each_surface(const LayerStack& stack, const Paths& paths, Float alpha, Paths& branch,
                                           int frames, const Visit& visit) const {
        const auto offer = [&](int surface) {
            if (surface == Cut::hole) return;
            const Mask found = keep(surface, paths, alpha, branch, frames);
            if (any(found)) visit(surface, found);
        };
        offer(stack.surface);
        for (const Cut& cut : stack.cuts) {
            for (const int surface : {cut.border, cut.blend, cut.inside, cut.inside_border}) offer(surface);
        }
    }

    static constexpr uint32_t gone = hole - 1;  // the path does not belong to this frame
};

HOARFROST_INLINE Mask ignores(const Ray& ray, const SurfaceInteraction& point) {
    const Mask may = ray.has(skips_object);
    return any(may) ? may & (point.triangles.field(&KernelInstance::object) == ray.ignored) : may;
}

// Two-sided cut-outs are leaves and the like, which have no inside.
inline bool encloses(const FrameData& data, const LayerStack& stack) {
    const Material& material = data.surfaces[stack.surface].material;
    if (material.alpha_mode != AlphaMode::opaque && material.double_sided) return false;
    for (const Cut& cut : stack.cuts) {
        if (cut.inside != Cut::hole) return true;
    }
    return false;
}

// 1 where the rays go into this mesh through a dissolved face, and -1 where they come out of it through one.
inline Float crossing(Wavefront& wave, const Paths& faces, Mask active, UInt mesh_id) {
    Float steps = 0.0f;
    wave.dispatch(faces, active, [&](int /*index*/, const LayerStack& stack, Mask same) {
        if (!encloses(wave.data, stack)) return;
        // The other lanes may lack this layer stack's vertex arrays.
        Hit hit = faces.hit;
        hit.instance = select(same, hit.instance, UInts(hit.instance)[first_lane(same)]);
        hit.triangle = select(same, hit.triangle, 0U);
        const SurfaceInteraction point(wave.data, wave.data.surfaces[stack.surface].attributes, hit,
                                       faces.ray.direction, 0.0f);
        same &= point.triangles.field(&KernelInstance::mesh_id) == mesh_id;
        const Mask dissolved =
            VisibleSurfaces(wave, stack, faces, point, same, Mask::of(false)).in_any_frame(hole, wave.frames);
        steps += only(dissolved, select(point.front, Float(1.0f), -1.0f));
    });
    return steps;
}

// The rays that have gone into the mesh that they hit more often than out of it. Few rays meet a back face, so it is
// cheaper to walk theirs again than to keep count on all.
inline Mask came_through_front(Wavefront& wave, const Paths& paths, const SurfaceInteraction& point, Mask active) {
    if (!any(active)) return active;
    Paths faces;
    paths.copy_to(faces, wave.frames);
    const Ray& ray = faces.ray;
    const Query query = any(active & (ray.bounces() > 0U)) ? Query::closest : Query::camera;
    faces.ray.state = 0U;
    Span span{0.0f, paths.hit.distance - 16.0f * same_surface(ray, paths.hit.distance)};
    Float depth = 0.0f;
    for (uint32_t passes = 0; passes < most_passes && any(active); ++passes) {
        faces.hit = no_hit(0.0f);
        wave.rays.intersect(ray, span, active, query, see_through_kind | dissolving_kind, faces.hit);
        active = faces.hit.instance != no_instance;
        depth = max(depth + crossing(wave, faces, active, point.triangles.field(&KernelInstance::mesh_id)), 0.0f);
        span.near = faces.hit.distance + same_surface(ray, faces.hit.distance);
    }
    return depth > 0.0f;
}

// Most paths either stop or pass, by chance. Strong camera rays do both, since noise in alpha cannot be denoised.
inline Float share_that_stops(const Wavefront& wave, const Material& material, const Paths& paths,
                              const SurfaceInteraction& point) {
    const Float alpha = coverage(material, point);
    if (material.alpha_mode != AlphaMode::blend) return alpha;
    const Ray& ray = paths.ray;
    const Float random =
        ray.sampler
            .pair((ray.state >> std::countr_zero(uint32_t{one_pass}) << 7) + ray.bounces() + first_alpha_dimension)
            .x;
    const Mask splits = (ray.bounces() == 0U) & (min(alpha, 1.0f - alpha) * paths.strongest(wave.frames) > 0.05f);
    return select(splits, alpha, only(random < alpha, 1.0f));
}

inline void any_hit_paths(Wavefront& wave, const LayerStack& stack, const Paths& paths, Mask active) {
    const Surface& base = wave.data.surfaces[stack.surface];
    const Ray& ray = paths.ray;
    const SurfaceInteraction point(wave.data, base.attributes, paths.hit, ray.direction, 0.0f);
    const Mask inside = encloses(wave.data, stack)
                            ? came_through_front(wave, paths, point, active & ~point.front & ~ignores(ray, point))
                            : Mask::of(false);
    active = inside | pass_culled(wave, base, paths, point, active & ~inside);

    const Float alpha = only(active & ~ignores(ray, point), share_that_stops(wave, base.material, paths, point));
    const VisibleSurfaces visible(wave, stack, paths, point, alpha > 0.0f, inside);
    Paths branch;
    branch.ray = ray;
    branch.hit = paths.hit;
    visible.for_each_surface(stack, paths, alpha, branch, wave.frames,
                             [&](int surface, Mask found) { wave.push(path_surface, surface, branch, found); });

    active &= (alpha < 1.0f) | visible.in_any_frame(hole, wave.frames);
    if (!any(active)) return;
    for (int frame = 0; frame < wave.frames; ++frame) {
        branch.weights[frame] = paths.weights[frame] * select(visible.surfaces[frame] == hole, 1.0f, 1.0f - alpha);
    }
    // A hole in glass lets a path out of it, but not in.
    absorb(wave, branch, active, paths.hit.distance, 0U);
    branch.ray.media = media_beyond(ray.media, medium_left(base, point), point.front);
    const Mask passing = active & pass_hole(branch.ray, paths.hit);
    trace(wave, branch, passing, any(passing & (ray.bounces() > 0U)) ? Query::closest : Query::camera);
}

inline void any_hit_shadows(Wavefront& wave, const LayerStack& stack, Paths& shadow, Mask active) {
    const Surface& base = wave.data.surfaces[stack.surface];
    const Material& material = base.material;
    Ray& ray = shadow.ray;
    const SurfaceInteraction point(wave.data, base.attributes, shadow.hit, ray.direction, 0.0f);
    const Float alpha = only(~ignores(ray, point), coverage(material, point));
    const VisibleSurfaces visible(wave, stack, shadow, point, active & (alpha > 0.0f), Mask::of(false));

    // Frames in which the face is a hole must not enter its medium, so there they go on by themselves.
    Paths open;
    Mask parts_ways = Mask::of(false);
    if (wave.data.has_tinted_media && !stack.cuts.empty()) {
        shadow.copy_to(open, wave.frames);
        parts_ways = active & visible.keep(hole, shadow, 1.0f, open, wave.frames);
    }
    Mask met_glass = Mask::of(false);
    UInt medium = 0U;
    Vec3 kept[max_block];
    for (int frame = 0; frame < wave.frames; ++frame) {
        kept[frame] = Vec3(select(visible.surfaces[frame] == hole, only(~parts_ways, 1.0f), 1.0f - alpha));
    }
    const auto pass_glass = [&](int index) {
        if (index == Cut::hole || wave.data.surfaces[index].material.transmission == 0) return;
        const Surface& glass = wave.data.surfaces[index];
        const Mask shows = visible.in_any_frame(index, wave.frames);
        const Vec3 through = straight_transmittance(glass.material, point, ray.direction) * (alpha * ray.pdf);
        met_glass |= shows & (max_component(through) > 0.0f);
        medium = select(shows, UInt(glass.medium), medium);
        for (int frame = 0; frame < wave.frames; ++frame)
            kept[frame] += only(visible.surfaces[frame] == UInt(index), through);
    };
    pass_glass(stack.surface);
    for (const Cut& cut : stack.cuts) pass_glass(cut.blend);
    for (int frame = 0; frame < wave.frames; ++frame) shadow.weights[frame] *= kept[frame];
    ray.pdf = select(met_glass, 1.0f, ray.pdf);

    const auto go_on = [&](Paths& rays, Mask wanted, UInt crossed) {
        absorb(wave, rays, wanted, rays.hit.distance, select(point.front, UInt(0U), crossed));
        rays.ray.media =
            media_beyond(rays.ray.media, select(crossed == 0U, medium_left(base, point), crossed), point.front);
        wanted &= (rays.strongest(wave.frames) > 0.0f) & pass_hole(rays.ray, rays.hit);
        if (any(wanted)) walk_shadow(wave, rays, wanted);
    };
    go_on(shadow, active, medium);
    if (any(parts_ways)) go_on(open, parts_ways, 0U);
}

inline void any_hit_emitters(Wavefront& wave, const LayerStack& stack, Paths& samples, Mask active) {
    const Surface& base = wave.data.surfaces[stack.surface];
    const SurfaceInteraction point(wave.data, base.attributes, samples.hit, samples.ray.direction, 0.0f);
    const Float alpha = only(~ignores(samples.ray, point), coverage(base.material, point));

    Paths branch;
    branch.ray = samples.ray;
    branch.hit = samples.hit;
    VisibleSurfaces(wave, stack, samples, point, active & (alpha > 0.0f), Mask::of(false))
        .for_each_surface(stack, samples, alpha, branch, wave.frames, [&](int surface, Mask found) {
            if (emits(wave.data.surfaces[surface].material)) wave.push(emitter_surface, surface, branch, found);
        });
}

}  // namespace hoarfrost::HOARFROST_ISA
