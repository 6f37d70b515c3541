#pragma once

#include <algorithm>

#include "effects/loop_clock.h"
#include "world/shading/effect.h"

namespace hoarfrost {

struct Frost : Effect {
    Animated<float> frost_amount{0.75f};
    Animated<float> progress{0};  // when given, replaces frost_amount
    Place origin;                 // when given, the point in the pattern's space that frost spreads from
    Animated<float> opacity{1};
    Animated<float> frost_scale{12};
    Animated<float> seed{1};  // whole numbers
    Animated<float> rim_only{0};
    Animated<float> ground_bias{0};
    Animated<float> ground_height{2};
    Animated<float> surface_offset{0.002f};
    Animated<Color> film_color{Color::srgb(0.6f, 0.78f, 0.95f)};
    Animated<float> film_opacity{0.12f};
    Animated<Color> frost_color{Color::srgb(0.85f, 0.94f, 1)};
    Animated<Color> edge_glow_color{Color::srgb(0.55f, 0.85f, 1)};
    Animated<float> emission{0.6f};
    Choice space{{"model", "mesh"}};

    Choice pattern{{"shader", "crust"}};
    std::optional<vec3> direction;
    float raggedness = 0.3f, powder = 0.3f, feathers = 1, cracks = 0, patchiness = 0, settling = 0, relief = 0.5f,
          roughness = 0.45f;

    int crystals = 0;
    Choice crystal_shape{{"feather", "needle", "clump"}};
    float crystal_length = 0.015f, crystal_edges = 0.7f;
    int icicles = 0;
    float icicle_length = 0.08f;
    int shards = 0;
    float shard_length = 0.08f;
    int glints = 0, mist = 0, motes = 0;
    int noise_loop = 0;

    std::vector<Setting> settings() override;
    void check(const reading::Check& check) const override;
    std::vector<const void*> telling_values() const override;
    bool is_fitted() const override { return !is_crust() && (progress.given || origin.given); }
    bool is_anchored() const override { return is_crust() || particle_count() > 0; }
    int particle_count() const override { return crystals + icicles + shards + glints + mist + motes; }
    int memory(float fps) const override { return mist + motes > 0 ? clock(fps).lifetime() + 1 : 0; }
    std::optional<uint64_t> state_at(double frame, float fps) const override;
    bool makes_holes() const override { return crystals + icicles + shards > 0; }
    std::shared_ptr<const void> plan(const RestShape& shape) const override;
    void prepare(const LayerContext& context, LayerData& data) const override;
    void add_particles(const LayerContext& context, Particles& particles) const override;

    bool is_crust() const { return pattern == "crust"; }
    float amount_at(double frame) const {
        return std::clamp((progress.given ? progress : frost_amount).at(frame), 0.0f, 1.0f);
    }
    // Of mist and motes.
    LoopClock clock(float fps) const { return {std::min(1.5f * fps, 1000.0f), noise_loop}; }
};

}  // namespace hoarfrost
