#pragma once

#include <span>

#include "kernel/data/frame_data.h"

namespace hoarfrost::inline world {

// The glow of an instance's shaders, which is known only by running them.
class ProbedGlow {
public:
    // It counts as a light only if it is somewhere well above `light_level`. A dimmer one makes no noise when BSDF
    // rays find it, and sampling it would cost a shadow ray at every hit.
    ProbedGlow(const FrameData& data, uint32_t instance, uint32_t triangles, float light_level, float cell_budget);
    ProbedGlow() = default;

    bool is_light() const { return is_light_; }
    // Of the side of a cell.
    float cell_size() const { return cell_size_; }
    // Adds to the radiance of cells that lie in order of triangle.
    void estimate(std::span<EmitterCell> cells) const;

private:
    GlowProbe probe(uint32_t triangle, vec2 barycentric, uint32_t turn) const;
    std::vector<float> luminances(const std::vector<GlowProbe>& probes) const;

    const FrameData* data_ = nullptr;
    uint32_t instance_ = 0;
    std::vector<const LayerData*> layers_;
    bool is_light_ = false, is_dense_ = false;
    float cell_size_ = infinity;
};

}  // namespace hoarfrost::inline world
