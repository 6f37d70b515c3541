#pragma once

#include <utility>

#include "kernel/camera.h"
#include "kernel/integrator/rays.h"
#include "kernel/integrator/tile_film.h"
#include "kernel/sprite.h"

namespace hoarfrost::HOARFROST_ISA {

// What waits in a queue. At an any-hit stage, a LayerStack decides which surface a ray meets.
enum Stage : uint32_t { path_any_hit, path_surface, shadow_any_hit, emitter_any_hit, emitter_surface, stage_count };

// Memory that a thread keeps from tile to tile.
struct Workspace {
    // A type of this namespace, so that the library's code for it is this instruction set's own.
    struct Entry {
        uint32_t queue;
    };
    struct ListedQueue : Queue {
        bool listed = false;  // in `started`
    };
    std::vector<ListedQueue> queues;
    // Emptied queues hand their storage on, so that it follows the paths in flight and not the scene's materials.
    std::vector<Queue> spare;
    std::vector<Entry> full, started;
    MetSprites met_sprites;
};

// The paths of one tile. Rays are traced as soon as they are made; their hits are compacted into one queue for each
// stage and material, and a queue runs when it holds a full packet.
class Wavefront {
public:
    const TileJob& job;
    const FrameData& data;
    const Sampling& sampling;
    const int frames;
    Rays rays;
    TileFilm& film;

    Wavefront(const TileJob& tile, Workspace& workspace, TileFilm& sums)
        : job(tile),
          data(*tile.data),
          sampling(*tile.sampling),
          frames(data.frames),
          rays(data),
          film(sums),
          work_(workspace),
          beam_(2 * data.camera.half_size.y / static_cast<float>(sampling.size.y)) {
        // Every layer stack has a surface of its own, so there are never more layer stacks than surfaces.
        if (work_.queues.size() < data.surfaces.size() * stage_count)
            work_.queues.resize(data.surfaces.size() * stage_count);
    }

    void push(Stage stage, int index, const Paths& paths, Mask active) {
        push(static_cast<uint32_t>(index) * stage_count + stage, paths, active);
    }

    // Calls route(index, stack, lanes) for each layer stack that the packet has hit.
    template <class Route>
    HOARFROST_INLINE void dispatch(const Paths& paths, Mask active, const Route& route) {
        const UInts instances(paths.hit.instance);
        UInt stacks = 0U;
        for (Mask left = active; any(left);) {
            const uint32_t instance = instances[first_lane(left)];
            stacks = select(paths.hit.instance == instance, UInt(data.instances[instance].stack), stacks);
            left &= paths.hit.instance != instance;
        }
        while (any(active)) {
            const uint32_t next = data.instances[instances[first_lane(active)]].stack;
            const Mask same = active & (stacks == next);
            route(static_cast<int>(next), data.stacks[next], same);
            active &= ~same;
        }
    }

    // Calls run(stage, index, paths, active) for every full packet, or until nothing is left.
    template <class Run>
    void drain(bool completely, const Run& run) {
        Paths paths;
        const auto run_packet = [&](uint32_t id) {
            const Mask active = work_.queues[id].pop(paths);
            run(static_cast<Stage>(id % stage_count), static_cast<int>(id / stage_count), paths, active);
        };
        size_t next_started = 0;
        while (true) {
            if (!work_.full.empty()) {
                const uint32_t id = work_.full.back().queue;
                if (work_.queues[id].size() < 2 * lanes) work_.full.pop_back();
                if (work_.queues[id].size() >= lanes) run_packet(id);
            } else if (completely && next_started < work_.started.size()) {
                // Oldest first, so that the others have time to fill.
                const uint32_t id = work_.started[next_started++].queue;
                work_.queues[id].listed = false;
                if (work_.queues[id].size() > 0) run_packet(id);
                if (!work_.queues[id].listed) work_.spare.push_back(std::exchange<Queue>(work_.queues[id], {}));
            } else {
                break;
            }
        }
        if (completely) work_.started.clear();
    }

    // The width of a pixel's beam at a hit. It opens faster after a rough bounce, which needs no fine texture.
    HOARFROST_INLINE Float beam_width(const Paths& paths) const {
        const Float spread = data.camera.orthographic ? 0 : beam_;
        return mul_add(paths.hit.distance, select(paths.ray.has(rough_bounce), spread + 0.02f, spread),
                       paths.ray.width);
    }
    struct Place {
        UInt x, y;
    };
    // In the picture, of a pixel of the tile.
    HOARFROST_INLINE Place place_of(UInt pixel) const {
        return {(pixel & (sampling.tile_size - 1)) + job.corner.x,
                (pixel >> std::countr_zero(static_cast<unsigned>(sampling.tile_size))) + job.corner.y};
    }

    HOARFROST_INLINE Vec2 offset_in_pixel(const Sampler& sampler) const {
        return sample_filter(sampling.filter, sampler.in_pixel(sampling.run_bits, sampling.max_samples));
    }

    MetSprites& met_sprites() { return work_.met_sprites; }

    float first_beam_width() const { return data.camera.orthographic ? beam_ : 0; }

    // Adds radiance(frame) times the paths' weights to the picture. `glows` is where it comes from a surface.
    template <class Radiance>
    HOARFROST_INLINE void add_light(const Paths& paths, Mask active, Mask glows, const Radiance& radiance) {
        const Mask clamped = (paths.ray.bounces() > 1U) & Mask::of(sampling.clamp > 0);
        const bool clamps = any(active & clamped);
        const Mask caught = paths.ray.has(on_catcher), as_shade = caught & ~glows;
        const bool shades = any(active & as_shade);
        const UInt slot =
            select(caught, select(glows, UInt(slot_catcher_glow), UInt(slot_catcher_shade)), UInt(slot_light));
        const bool disperses = any(active & paths.ray.has(dispersed));
        const Vec3 spectral = disperses ? spectral_color(paths.ray) : Vec3(1.0f);
        film.add(paths.ray, slot, active, [&](int frame) {
            Vec3 light = paths.weights[frame] * radiance(frame);
            if (clamps)
                light *= select(clamped, min(sampling.clamp / data.exposure / max(max_component(light), 1e-20f), 1.0f),
                                1.0f);
            if (disperses) light *= spectral;
            if (shades) light = select(as_shade, Vec3(luminance(light), 0.0f, 0.0f), light);
            return with_w(light, 0.0f);
        });
    }

    // For the paths that have come through clear glass: the denoiser keeps only the detail that the albedo shows.
    template <class Albedo>
    HOARFROST_INLINE void add_late_albedo(const Paths& paths, Mask active, const Albedo& albedo) {
        active &= paths.ray.has(unguided | camera_path);
        if (!film.has_guides() || !any(active)) return;
        film.add(paths.ray, UInt(slot_albedo), active,
                 [&](int frame) { return with_w(paths.weights[frame] * albedo(frame), 0.0f); });
    }

    // Adds what a shadow catcher would get from the same rays if nothing stood in their way.
    void add_open_light(const Paths& paths, Mask active, const Vec3& radiance) {
        film.add(paths.ray, UInt(slot_catcher_shade), active,
                 [&](int frame) { return Quad{0.0f, luminance(paths.weights[frame] * radiance), 0.0f, 0.0f}; });
    }

private:
    // Three ramps that overlap as the eye's responses do, each with a mean of 1.
    [[gnu::noinline]] static Vec3 spectral_color(const Ray& ray) {
        const Float at = ray.wavelength();
        return select(ray.has(dispersed), saturate(Vec3(-at, 1.0f - abs(at), at)) * 3.0f, Vec3(1.0f));
    }

    void push(uint32_t id, const Paths& paths, Mask active) {
        auto& queue = work_.queues[id];
        if (!queue.has_storage() && !work_.spare.empty()) {
            static_cast<Queue&>(queue) = std::move(work_.spare.back());
            work_.spare.pop_back();
        }
        const int before = queue.size();
        queue.push(paths, active, frames);
        if (before < lanes && queue.size() >= lanes) work_.full.push_back({id});
        if (!queue.listed) work_.started.push_back({id});
        queue.listed = true;
    }

    Workspace& work_;
    float beam_;
};

}  // namespace hoarfrost::HOARFROST_ISA
