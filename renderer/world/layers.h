#pragma once

#include <span>
#include <vector>

#include "world/cast.h"
#include "world/frame_data.h"

namespace hoarfrost {

// A point of a part, for a LayerProbe.
ProbePoint probe_point(const Part& part, uint32_t triangle, vec2 barycentric, bool mesh_space, int uv_set);

// What a layer's data is made from, for one block of frames.
struct LayerContext {
    const Cast& cast;
    const Moment& moment;
    const std::vector<Part>& parts;
    std::span<const double> frames;
    float fps;
    const LayerProbe& probe;
};

// The pieces that one layer covers, and the measures of them that `progress` is fitted to.
class LayerFit {
public:
    explicit LayerFit(int owner) : owner_(owner) {}

    void cover(int piece) { pieces_.push_back(piece); }

    FrostData frost(const FrostSpec& spec, const LayerContext& context);
    DissolveData dissolve(const DissolveSpec& spec, const TextureSlot& noise, const LayerContext& context);

private:
    struct Sample {
        int piece;
        uint32_t triangle;
        vec2 barycentric;
    };

    // A base shows through a cut that comes down from above.
    void measure(const Cast& cast, bool base_shows);
    vec3 pattern_size(const LayerContext& context, bool mesh_space) const;
    std::vector<ProbePoint> probe_points(const LayerContext& context, bool at_rest, bool mesh_space, int uv_set) const;

    int owner_;  // the actor that the layer was put on
    std::vector<int> pieces_;
    std::vector<Bounds> piece_bounds_;  // of each one's vertices in its model's space, without a shape's size
    std::vector<Bounds> mesh_bounds_;
    vec3 size_{0};                 // of them all, in the owner's space
    std::vector<Sample> samples_;  // evenly spread by area, then some at the extremes
};

}  // namespace hoarfrost
