#pragma once

#include "kernel/integrator/paths.h"
#include "kernel/kernel.h"

namespace hoarfrost::HOARFROST_ISA {

enum Slot : uint32_t {
    slot_light,
    slot_emission,
    slot_backdrop,  // and transparency
    slot_albedo,
    slot_normal,  // and coverage
    slot_catcher_glow,
    slot_catcher_shade,
    slot_unlit,
};

struct Sum {
    float r, g, b, w;

    float total() const { return r + g + b; }
    Sum operator+(const Sum& other) const { return {r + other.r, g + other.g, b + other.b, w + other.w}; }
    Sum operator*(float factor) const { return {r * factor, g * factor, b * factor, w * factor}; }
};

// The sums of one tile, small enough to stay in cache. Each pixel has two cells that take half of its samples each;
// their difference measures the noise.
class TileFilm {
public:
    void attach(const TileJob& job) {
        job_ = &job;
        frames_ = job.data->frames;
        int frame = 0;
        while (job.films[frame] == nullptr) ++frame;
        const Film& film = *job.films[frame];
        has_guides_ = !film.albedo.pixels.empty();
        has_hit_data_ = !film.central.pixels.empty() || !film.mattes.pixels.empty();
        first_pass_slot_ = 1 + (!film.unlit.pixels.empty()          ? slot_unlit
                                : !film.catcher_glow.pixels.empty() ? slot_catcher_shade
                                : has_guides_                       ? slot_normal
                                                                    : slot_backdrop);
        slots_ = first_pass_slot_ + static_cast<uint32_t>(film.layer_passes.size());
    }

    void clear() {
        const auto size = static_cast<size_t>(job_->sampling->tile_size);
        sums_.assign(size * size * 2 * slots_ * frames_, Sum{});
    }

    bool has_guides() const { return has_guides_; }
    bool has_hit_data() const { return has_hit_data_; }
    int layer_passes() const { return static_cast<int>(slots_ - first_pass_slot_); }
    Slot pass_slot(int pass) const { return static_cast<Slot>(first_pass_slot_ + pass); }

    // value(frame) gives what to add to that frame.
    template <class Value>
    HOARFROST_INLINE void add(const Ray& ray, UInt slot, Mask active, const Value& value) {
        const UInt place = (ray.cell * slots_ + slot) * frames_;
        // Lanes mostly share cells up to their first bounce, which is when most is added.
        const bool share_cells = is_uniform_by_fours(place);
        const UInts first(place);
        for (uint32_t frame = 0; frame < frames_; ++frame) {
            const Quad values = value(static_cast<int>(frame));
            const Mask finite = abs(values.x + values.y + values.z + values.w) < 1e30f;
            const auto address = [&](int lane) { return sums_.data() + frame + first[lane]; };
            if (share_cells) {
                add_quads_by_fours(values, active & finite, address);
            } else {
                add_quads(values, active & finite, address);
            }
        }
    }

    bool shows_object(int pixel) const {
        for (uint32_t frame = 0; frame < frames_; ++frame) {
            for (int cell = 2 * pixel; cell < 2 * pixel + 2; ++cell) {
                if (at(cell, slot_light, frame).total() + at(cell, slot_emission, frame).total() > 0) return true;
            }
        }
        return false;
    }

    // The squared standard error of a pixel in its worst frame, roughly in display units.
    float variance(int pixel, int samples) const {
        const float scale = 1 / static_cast<float>(samples);
        const float exposed = scale * job_->data->exposure;
        const float strictness = job_->sampling->strictness;
        // A shadow's noise is smoothed later, and shows less on a dark page.
        const vec3 page = job_->data->page;
        const float shadow_weight = std::clamp(0.2f * (page.r + page.g + page.b), 0.1f, 0.3f);
        float worst = 0;
        for (uint32_t frame = 0; frame < frames_; ++frame) {
            const Half a = half(2 * pixel, frame), b = half(2 * pixel + 1, frame);
            const float level = (a.light + b.light) * exposed;
            const float light = (a.light - b.light) * exposed;
            const float clear = (a.clear - b.clear) * scale;
            const float open = a.open + b.open;
            const float shadow = open > 0 ? (a.lit - b.lit - (a.lit + b.lit) / open * (a.open - b.open)) / open *
                                                (a.catcher + b.catcher) * scale
                                          : 0;
            // The slope of a square root, which stands for the display's curve, flattened above white.
            const float slope_squared = 0.25f / ((level + 0.02f) * (1 + level * level));
            const float error = (light * light * slope_squared + clear * clear) * strictness * strictness +
                                shadow_weight * shadow * shadow;
            if (error > worst) worst = error;
        }
        return worst;
    }

    // Puts a run of pixels from one row on the films. It only writes to them, so it never waits for their memory.
    void resolve(int first_pixel, size_t first_index, const int* pixel_samples, int count) const {
        for (uint32_t frame = 0; frame < frames_; ++frame) {
            Film* film = job_->films[frame];
            for (int i = 0; film != nullptr && i < count; ++i) {
                const int cell = 2 * (first_pixel + i);
                const size_t index = first_index + i;
                const auto samples = static_cast<float>(pixel_samples[i]);
                const float scale = 1 / samples;
                const auto mean = [&](Slot slot) {
                    return (at(cell, slot, frame) + at(cell + 1, slot, frame)) * scale;
                };
                const auto put = [&](Image& plane, const Sum& value) {
                    if (!plane.pixels.empty())
                        std::memcpy(static_cast<void*>(&plane.pixels[index]), &value, sizeof value);
                };
                const auto put_mean = [&](Image& plane, Slot slot) {
                    if (!plane.pixels.empty()) put(plane, mean(slot));
                };
                const Sum direct = mean(slot_emission) + mean(slot_backdrop);
                const Sum color = film->direct.pixels.empty() ? mean(slot_light) + direct : mean(slot_light);
                const float clear = at(cell, slot_backdrop, frame).w + at(cell + 1, slot_backdrop, frame).w;
                put(film->color, {color.r, color.g, color.b, 1 - clear / samples});
                put(film->direct, {direct.r, direct.g, direct.b, 0});
                put_mean(film->emission, slot_emission);
                put_mean(film->albedo, slot_albedo);
                put_mean(film->normal, slot_normal);
                put_mean(film->catcher_glow, slot_catcher_glow);
                put_mean(film->catcher_shade, slot_catcher_shade);
                put_mean(film->unlit, slot_unlit);
                for (int pass = 0; pass < layer_passes(); ++pass) {
                    if (!film->layer_passes[pass].pixels.empty())
                        film->layer_passes[pass].pixels[index] = mean(pass_slot(pass)).w;
                }
                if (!film->mattes.pixels.empty()) film->mattes.pixels[index].total_samples = samples;
            }
        }
    }

private:
    struct Half {
        float light, clear, lit, open, catcher;
    };

    const Sum& at(int cell, Slot slot, uint32_t frame) const { return sums_[(cell * slots_ + slot) * frames_ + frame]; }

    Half half(int cell, uint32_t frame) const {
        const auto grey = [&](Slot slot) { return at(cell, slot, frame).total() * (1 / 3.0f); };
        Half half{grey(slot_light) + grey(slot_emission) + grey(slot_backdrop), at(cell, slot_backdrop, frame).w};
        if (first_pass_slot_ > slot_catcher_shade) {
            const Sum& shade = at(cell, slot_catcher_shade, frame);
            half.lit = shade.r;
            half.open = shade.g;
            half.catcher = shade.w;
        }
        return half;
    }

    const TileJob* job_ = nullptr;
    std::vector<Sum> sums_;
    uint32_t frames_ = 0, first_pass_slot_ = 0, slots_ = 0;
    bool has_guides_ = false, has_hit_data_ = false;
};

}  // namespace hoarfrost::HOARFROST_ISA
