#pragma once

#include "effects/shader/graph/graph.h"
#include "image/image.h"

namespace hoarfrost::gdshader {

// A sampler uniform, and what it reads.
struct Sampler {
    enum class Shape { flat, array, volume, cube };

    Shape shape = Shape::flat;
    bool is_nearest = false, has_mipmaps = true, repeats = true, is_whole = false;

    // One of these three. A plain colour is an image of one pixel.
    std::optional<reading::Diagnostic> refusal;
    std::optional<uint32_t> texture;  // among the kernel's
    Image pixels;

    ivec2 slices{1};  // the texture's layers or faces lie side by side, in rows
};

struct LookUp {
    enum class Kind { color, texel, gather, size, level, levels };

    Kind kind = Kind::color;
    Values at;
    std::optional<Value> level, bias;
    std::optional<std::array<Values, 2>> gradients;
    uint32_t channel = 0;  // to gather
};

// Textures and derivatives, as operations of a graph.
class Sampling {
public:
    Sampling(Graph& graph, std::span<const Sampler> samplers);

    // Gives it a surface to step over, which vertex() lacks. `beam` is a ray's width, in barycentric coordinates.
    void set_steps(const Values& pixel_right, const Values& pixel_down, Value beam);

    Value derivative(Value value, int axis) const;
    // `sampler` is a number among the samplers, or a choice between such numbers.
    Values look_up(Value sampler, const LookUp& look) const;

private:
    Value footprint(const LookUp& look) const;
    Values look_up_in(size_t number, const LookUp& look) const;

    Graph& graph_;
    std::span<const Sampler> samplers_;
    std::vector<std::vector<uint32_t>> tables_;  // of each sampler's pixels, by channel
    std::optional<size_t> first_shift_;
};

}  // namespace hoarfrost::gdshader
