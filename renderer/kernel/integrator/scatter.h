#pragma once

// The two ways on from a surface, weighted against each other: towards a light, and along the BSDF.

#include "kernel/bsdf/overlay_mix.h"
#include "kernel/integrator/light_draw.h"
#include "kernel/integrator/trace.h"
#include "kernel/lights/emitters.h"

namespace hoarfrost::HOARFROST_ISA {

// A reflection sampled with a lower density than this counts as rough.
inline constexpr float rough_pdf = 20;
// Shadow rays that bring less than this share of a lit surface's radiance are thinned out by roulette.
inline constexpr float faint_light = 0.04f;
// The same for an oversampled sky, where other rays make up for the lost one.
inline constexpr float faint_extra_light = 0.08f;
// Samples of glowing meshes cost several times as much.
inline constexpr float faint_emitter = 0.2f;
// Paths are thinned out once their weight falls below this.
inline constexpr float faint_first_bounce = 0.05f;
inline constexpr float faint_later_bounce = 0.1f;
// This many lamps get a shadow ray each; more share them.
inline constexpr size_t lamp_rays = 3;

class Scatter {
public:
    Scatter(Wavefront& wave, const Paths& paths, Mask active, const SurfaceInteraction& point, const Vec3& bulge,
            const OverlayMix& bsdf, const Surface& surface)
        : wave_(wave),
          paths_(paths),
          point_(point),
          bsdf_(bsdf),
          active_(active),
          bulge_(bulge),
          offset_(point.facing * point.clearance()),
          roulette_(paths.ray.random(draw_roulette)) {
        const bool chooses =
            bsdf.base().has_glass() || wave.data.lights.size() > lamp_rays || !wave.data.emitters.cells.empty();
        choice_ = chooses ? paths.ray.random(draw_choice) : Vec2{0.0f, 0.0f};
        next_.ray = paths.ray;
        next_.ray.state = (paths.ray.state & (one_pass - 1)) + 1U;
        next_.ray.start = 0.0f;
        media_beyond_ =
            surface.medium == 0 ? paths.ray.media : media_beyond(paths.ray.media, surface.medium, point.front);
        trapped_ = Mask::of(surface.medium != 0 && bsdf.base().has_glass()) & ~point.front;
        disperses_ = Mask::of(surface.medium != 0) & disperses(surface, paths.ray);
        next_.ray.width = wave.beam_width(paths);
    }

    void sample_lights(const LightDraw& draw) {
        const FrameData& data = wave_.data;
        const Vec2& random = draw.random;
        sky_share_ = select(draw.oversampled, Float(1.0f / (1 << LightDraw::oversampling_bits)), 1.0f);
        for (int i = 0; i < draw.sky_count; ++i) {
            LightSample sky = draw.skies[i].sample(data.environment);
            const Float refracts = refracted_share(data.environment.glass_cap, sky.weight * sky.pdf);
            sky.weight *= i == 0 ? sky_share_ : only(draw.oversampled, sky_share_);
            connect_distant(sky, refracts, select(draw.oversampled, Float(faint_extra_light), faint_light));
        }
        for (size_t first = 0; first < lamp_rays && first < data.lights.size(); ++first) {
            connect_distant(
                sample_lamps(data.lights, first, lamp_rays, point_.position, bsdf_.base().normal(), random, choice_.x),
                0.0f, faint_light);
        }
        if (!data.emitters.cells.empty())
            connect_emitter(sample_emitter(data.emitters, point_.position, choice_.x, random));
    }

    void sample_bsdf() {
        const Ray& ray = paths_.ray;
        const Vec2 random = ray.random(draw_scatter);
        if (!bsdf_.base().has_glass()) return follow(bsdf_.sample(random, choice_.y), active_, 1.0f);
        // What shows the page through glass goes both ways, since noise in alpha cannot be denoised.
        const Mask splits = ray.has(camera_path) & (paths_.strongest(wave_.frames) > faint_later_bounce);
        const BsdfSample first = bsdf_.sample(random, select(splits, 0.0f, choice_.y));
        const Mask both = active_ & splits & (first.reflectance > 0.0f) & (first.reflectance < 1.0f);
        follow(first, active_, select(both, first.reflectance, 1.0f));
        if (any(both)) follow(bsdf_.sample(random, 1.0f), both, 1.0f - first.reflectance);
    }

private:
    void follow(const BsdfSample& scattered, Mask wanted, Float share) {
        const Ray& ray = paths_.ray;
        const OverlayMix::BsdfEvals responses = bsdf_.evaluate(scattered.direction);
        const Float faint = select(ray.bounces() == 0U, Float(faint_first_bounce), faint_later_bounce);
        const Mask alive = weigh(responses, Vec3(share / responses.pdf), faint, roulette_.x) & wanted &
                           scattered.valid & (responses.pdf > 0.0f);
        if (!any(alive)) return;

        Ray& next = next_.ray;
        next.origin = point_.position + select(scattered.crosses, -offset_, offset_);
        next.direction = scattered.direction;
        next.end = infinity;
        next.pdf = responses.pdf * sky_share_;
        cross_if(scattered.crosses);
        next.set(camera_path, ray.has(camera_path) & scattered.passes);
        const Mask rough = responses.pdf < rough_pdf, bent = scattered.passes | (trapped_ & rough);
        next.set(rough_bounce, (bent & ray.has(rough_bounce)) | (~bent & rough));
        next.set(refracted, bent);
        trace(wave_, next_, alive);
    }

    // Sets the next weights, and returns the lanes that survive a roulette on those below `faint`. It moves `random`
    // on, so that the survivors of several roulettes are stratified.
    HOARFROST_INLINE Mask weigh(const OverlayMix::BsdfEvals& responses, const Vec3& factor, Float faint,
                                Float& random) {
        for (int frame = 0; frame < wave_.frames; ++frame) {
            next_.weights[frame] = paths_.weights[frame] * bsdf_.blend(responses, frame) * factor;
        }
        const Float survival = min(next_.strongest(wave_.frames) / faint, 1.0f);
        const Float gain = 1.0f / survival;
        for (int frame = 0; frame < wave_.frames; ++frame) next_.weights[frame] *= gain;
        const Mask survives = random < survival;
        random = fract(random - only(survival > 0.0f, survival));
        return active_ & survives;
    }

    HOARFROST_INLINE Mask passes(const Vec3& direction) const {
        return Mask::of(bsdf_.base().has_glass()) & (dot(direction, bsdf_.base().normal()) < 0.0f);
    }

    HOARFROST_INLINE void cross_if(Mask crosses) {
        next_.ray.media = select(crosses, media_beyond_, paths_.ray.media);
        next_.ray.set(dispersed, paths_.ray.has(dispersed) | (crosses & disperses_));
    }

    // Grazing light leaves from the curved surface, or a coarse mesh would shadow itself in steps.
    HOARFROST_INLINE void aim(const LightSample& light, Mask through) {
        if (bsdf_.base().is_translucent()) through = dot(light.direction, bsdf_.base().normal()) < 0.0f;
        const Float grazing = 1.0f - smoothstep(0.1f, 0.4f, dot(light.direction, point_.facing));
        next_.ray.origin = point_.position + select(through, -offset_, mul_add(bulge_, grazing, offset_));
        next_.ray.direction = light.direction;
        next_.ray.end = light.distance;
        cross_if(through);
    }

    // `refracts` is the share of this light that refracted paths carry through glass.
    void connect_distant(const LightSample& light, Float refracts, Float faint) {
        const OverlayMix::BsdfEvals responses = bsdf_.evaluate(light.direction);
        const Float mis = mis_weight(light.pdf, responses.pdf * sky_share_);
        const Mask through = passes(light.direction);
        const Float share = select(through & paths_.ray.has(rough_bounce), refracts, 1.0f);
        const Mask alive = weigh(responses, light.weight * (mis * share), faint * wave_.data.light_level, roulette_.y);
        if (!any(alive)) return;
        aim(light, through);
        next_.ray.pdf = only(~(through | trapped_) & (responses.pdf < rough_pdf), (1.0f - refracts) / max(mis, 0.1f));
        const Mask open = alive & paths_.ray.has(leaving_catcher);
        if (any(open)) wave_.add_open_light(next_, open, Vec3(1.0f));
        trace_shadow(wave_, next_, alive);
    }

    void connect_emitter(const EmitterSample& sample) {
        const LightSample& light = sample.light;
        const OverlayMix::BsdfEvals responses = bsdf_.evaluate(light.direction);
        // On a catcher the glow stands alone, often against a dark page.
        const Float faint =
            select(paths_.ray.has(on_catcher), Float(0.05f * faint_emitter), faint_emitter) * wave_.data.light_level;
        const Float mis = mis_weight(light.pdf, responses.pdf * sky_share_);
        const Mask alive = weigh(responses, light.weight * mis, faint / sample.likely_radiance, roulette_.y);
        const Mask through = passes(light.direction);
        aim(light, through);
        // As for distant light, but the radiance, and so the share that refracts, is not known yet.
        next_.ray.pdf = only(~(through | trapped_) & (responses.pdf < rough_pdf), 1.0f / max(mis, 0.1f));
        next_.ray.set(refracted, through);
        next_.hit = sample.hit;
        wave_.dispatch(next_, alive, [&](int index, const LayerStack& stack, Mask same) {
            if (stack.tier != plain_tier) {
                // Rough reflections pass this shell, so the sample carries their share too.
                const Mask alone =
                    same & (responses.pdf < rough_pdf) & ((wave_.rays.masks_of(next_.ray, 1) & stack.tier) == 0U);
                for (int frame = 0; frame < wave_.frames; ++frame)
                    next_.weights[frame] *= select(alone, 1.0f / max(mis, 0.01f), 1.0f);
            }
            wave_.push(stack.needs_any_hit ? emitter_any_hit : emitter_surface,
                       stack.needs_any_hit ? index : stack.surface, next_, same);
        });
    }

    Wavefront& wave_;
    const Paths& paths_;
    const SurfaceInteraction& point_;
    const OverlayMix& bsdf_;
    Mask active_, disperses_;
    // At the inner side of solid glass. Most straight rays from there would truly be reflected again, and light
    // sampling at the next face does their work, so its reflections are followed as if they refracted.
    Mask trapped_;
    Vec3 bulge_, offset_;
    Vec2 roulette_, choice_;
    UInt media_beyond_;
    Paths next_;
    Float sky_share_ = 1.0f;  // of each of its samples; the BSDF's density counts for that much against any light's
};

}  // namespace hoarfrost::HOARFROST_ISA
