#include "effects/shader/graph/sampling.h"

#include <algorithm>
#include <set>

namespace hoarfrost::gdshader {
namespace {

// A footprint is measured over this share of a beam, so that few samples straddle a seam in the coordinates.
constexpr float footprint_step = 1 / 16.0f;

Values mixed(Values a, const Values& b, Value share) {
    for (size_t i = 0; i < a.size(); ++i) a[i] = make(Op::mix, a[i], b[i], share);
    return a;
}

// One sampler's texels. Coordinates and sizes are floats throughout.
class TexelSource {
public:
    TexelSource(Graph& graph, const Sampler& sampler, const std::vector<uint32_t>& tables)
        : graph_(graph), sampler_(sampler), tables_(tables) {
        const ivec2 pixels(sampler.pixels.width, sampler.pixels.height);
        for (int axis = 0; axis < 2; ++axis) {
            whole_.push_back(sampler.texture ? graph.make(Op::texture_size, 0U, 0U, 0U, 4 * *sampler.texture + axis)
                                             : graph.of(static_cast<float>(pixels[axis])));
            size.push_back(make(Op::max, floor(whole_[axis] / static_cast<float>(sampler.slices[axis])), 1.0f));
        }
        size.push_back(graph.of(static_cast<float>(sampler.slices.x * sampler.slices.y)));
    }

    Values size;  // of a layer, and the number of layers

    bool is_plain_texture() const { return sampler_.texture && sampler_.shape == Sampler::Shape::flat; }
    Value area() const { return whole_[0] * whole_[1]; }
    Value last_level() const {
        return sampler_.has_mipmaps ? floor(make(Op::log2, make(Op::max, size[0], size[1])) + 1e-4f) : graph_.of(0.0f);
    }
    Value size_at(Value level, size_t axis) const {
        return make(Op::max, floor(size[axis] * make(Op::exp2, -level)), 1.0f);
    }

    Values in_footprint(Value u, Value v, Value footprint) const {
        Values color;
        for (uint32_t channel = 0; channel < 4; ++channel)
            color.push_back(graph_.make(Op::sample, u, v, footprint, 4 * sampler_.texture.value_or(0) + channel));
        return color;
    }

    // The kernel takes the level whose texels are a quarter to a half as wide as the footprint.
    Value footprint_of(Value level) const {
        return level.is_zero() ? level : make(Op::exp2, 2.0f * level + 3.0f) / area();
    }

    Values at_level(Value u, Value v, Value level) const {
        level = sampler_.has_mipmaps ? make(Op::clamp, level, 0.0f, 16.0f) : graph_.of(0.0f);
        const Value lower = floor(level);
        return mixed(in_footprint(u, v, footprint_of(lower)), in_footprint(u, v, footprint_of(lower + 1.0f)),
                     level - lower);
    }

    Values texel(Value x, Value y, Value layer, Value level) const {
        if (is_plain_texture())
            return in_footprint((x + 0.5f) / size_at(level, 0), (y + 0.5f) / size_at(level, 1), footprint_of(level));
        const auto columns = static_cast<float>(sampler_.slices.x);
        const Value row = floor((layer + 0.5f) / columns);
        x = x + (layer - row * columns) * size[0];
        y = y + row * size[1];
        if (sampler_.texture) return in_footprint((x + 0.5f) / whole_[0], (y + 0.5f) / whole_[1], graph_.of(0.0f));
        const Value index = make(Op::to_int, y * whole_[0] + x);
        Values color;
        for (const uint32_t table : tables_) {
            color.push_back(
                graph_.make(Op::look_up, graph_.tables()[table].size() == 1 ? graph_.of(0U) : index, 0U, 0U, table));
        }
        return color;
    }

    struct Neighbours {
        Value first, second, share;
    };

    Neighbours neighbours(Value coordinate, size_t axis) const {
        const Value count = size[axis], place = coordinate * count - (sampler_.is_nearest ? 0.0f : 0.5f),
                    first = floor(place);
        const auto wrapped = [&](Value index) {
            if (count.constant() == std::bit_cast<uint32_t>(1.0f)) return graph_.of(0.0f);
            if (sampler_.repeats && sampler_.shape != Sampler::Shape::cube)
                index = index - count * floor((index + 0.5f) / count);
            return make(Op::clamp, index, 0.0f, count - 1.0f);
        };
        return {wrapped(first), wrapped(first + 1.0f), sampler_.is_nearest ? graph_.of(0.0f) : place - first};
    }

    Values in_layer(Value u, Value v, Value layer) const {
        const Neighbours x = neighbours(u, 0), y = neighbours(v, 1);
        const Value level = graph_.of(0.0f);
        const auto row = [&](Value at) {
            return mixed(texel(x.first, at, layer, level), texel(x.second, at, layer, level), x.share);
        };
        return mixed(row(y.first), row(y.second), y.share);
    }

    Value nearest_layer(Value layer) const { return make(Op::clamp, make(Op::round, layer), 0.0f, size[2] - 1.0f); }

    // The faces are +X, -X, +Y, -Y, +Z and -Z, each seen from outside.
    Values in_cube(const Values& at) const {
        const Value x = at[0], y = at[1], z = at[2];
        const Value on_x = (abs(y) <= abs(x)) & (abs(z) <= abs(x)), on_y = abs(z) <= abs(y);
        const auto by_axis = [&](Operand for_x, Operand for_y, Operand for_z) {
            return select(on_x, for_x, select(on_y, for_y, for_z));
        };
        const Value major = by_axis(x, y, z), sign = major & sign_bit, scale = 0.5f / abs(major);
        const Value face = by_axis(0.0f, 2.0f, 4.0f) + ((major < 0.0f) & 1.0f);
        return in_layer(by_axis(-z ^ sign, x, x ^ sign) * scale + 0.5f, by_axis(-y, z ^ sign, -y) * scale + 0.5f,
                        nearest_layer(at.size() > 3 ? face + 6.0f * make(Op::round, at[3]) : face));
    }

    Values filtered(const Values& at) const {
        if (sampler_.shape == Sampler::Shape::cube) return in_cube(at);
        if (sampler_.shape != Sampler::Shape::volume) return in_layer(at[0], at[1], nearest_layer(at.back()));
        const Neighbours z = neighbours(at[2], 2);
        return mixed(in_layer(at[0], at[1], z.first), in_layer(at[0], at[1], z.second), z.share);
    }

    Values gathered(const LookUp& look) const {
        const Neighbours x = neighbours(look.at[0], 0), y = neighbours(look.at[1], 1);
        const auto corner = [&](Value column, Value row) {
            return texel(column, row, nearest_layer(look.at.back()), graph_.of(0.0f))[look.channel];
        };
        return {corner(x.first, y.second), corner(x.second, y.second), corner(x.second, y.first),
                corner(x.first, y.first)};
    }

private:
    Graph& graph_;
    const Sampler& sampler_;
    const std::vector<uint32_t>& tables_;
    Values whole_;
};

}  // namespace

Sampling::Sampling(Graph& graph, std::span<const Sampler> samplers) : graph_(graph), samplers_(samplers) {
    for (const Sampler& sampler : samplers) {
        std::vector<uint32_t>& own = tables_.emplace_back();
        for (int channel = 0; channel < 4; ++channel) {
            std::vector<uint32_t> entries;
            entries.reserve(sampler.pixels.pixels.size());
            for (const vec4& pixel : sampler.pixels.pixels) entries.push_back(std::bit_cast<uint32_t>(pixel[channel]));
            if (std::ranges::count(entries, entries[0]) == std::ssize(entries)) entries.resize(1);
            own.push_back(graph.add_table(std::move(entries)));
        }
    }
}

void Sampling::set_steps(const Values& pixel_right, const Values& pixel_down, Value beam) {
    const Value none = graph_.of(0.0f), step = beam * footprint_step;
    first_shift_ = graph_.add_shift({pixel_right[0], pixel_right[1], true});
    graph_.add_shift({pixel_down[0], pixel_down[1], true});
    graph_.add_shift({step, none, false});
    graph_.add_shift({none, step, false});
}

Value Sampling::derivative(Value value, int axis) const {
    return first_shift_ ? graph_.shifted(value, *first_shift_ + axis) - value : graph_.of(0.0f);
}

// The area that a ray's beam covers, in the look-up's coordinates.
Value Sampling::footprint(const LookUp& look) const {
    const auto change = [&](size_t coordinate, int axis) {
        return look.gradients ? look.gradients->at(axis)[coordinate] : derivative(look.at[coordinate], 2 + axis);
    };
    return abs(change(0, 0) * change(1, 1) - change(0, 1) * change(1, 0)) *
           (look.gradients ? 1 : 1 / (footprint_step * footprint_step));
}

Values Sampling::look_up_in(size_t number, const LookUp& look) const {
    const Sampler& sampler = samplers_[number];
    if (sampler.refusal) return Values(4, graph_.refused(*sampler.refusal));
    const TexelSource source(graph_, sampler, tables_[number]);
    const auto real = [](Value whole) { return make(Op::from_int, whole); };
    const auto whole = [](Value real_value) { return make(Op::to_int, real_value); };
    const auto own_level = [&] {
        return 0.5f * make(Op::log2, make(Op::max, footprint(look) * source.area(), 1e-12f));
    };
    Values color;
    switch (look.kind) {
        case LookUp::Kind::size:
            return {whole(source.size_at(real(look.at[0]), 0)), whole(source.size_at(real(look.at[0]), 1)),
                    whole(source.size[2])};
        case LookUp::Kind::levels:
            return {whole(source.last_level() + 1.0f)};
        case LookUp::Kind::level:
            return {make(Op::clamp, own_level(), 0.0f, source.last_level()), own_level()};
        case LookUp::Kind::texel:
            color = source.texel(real(look.at[0]), real(look.at[1]), source.nearest_layer(real(look.at.back())),
                                 real(look.level.value_or(graph_.of(0U))));
            break;
        case LookUp::Kind::gather:
            color = source.gathered(look);
            break;
        case LookUp::Kind::color:
            color = !source.is_plain_texture() ? source.filtered(look.at)
                    : look.level               ? source.at_level(look.at[0], look.at[1], *look.level)
                    : look.bias ? source.at_level(look.at[0], look.at[1], own_level() + *look.bias)
                                : source.in_footprint(
                                      look.at[0], look.at[1],
                                      sampler.is_nearest && !sampler.has_mipmaps ? graph_.of(0.0f) : footprint(look));
    }
    for (Value& channel : color) channel = sampler.is_whole ? whole(channel * 255.0f + 0.5f) : channel;
    return color;
}

Values Sampling::look_up(Value sampler, const LookUp& look) const {
    if (const std::optional<uint32_t> number = sampler.constant())
        return look_up_in(std::min<size_t>(*number, samplers_.size() - 1), look);
    // An array of samplers with an index that varies: all that it may be are read.
    std::set<uint32_t> numbers;
    for (Value rest = sampler;; rest.id = graph_.node(rest.id).operands[2]) {
        const Graph::Node& node = graph_.node(rest.id);
        if (node.op == Op::look_up)
            numbers.insert(graph_.tables()[node.detail].begin(), graph_.tables()[node.detail].end());
        if (node.op == Op::constant) numbers.insert(node.detail);
        if (node.op != Op::select) break;
        numbers.insert(graph_.node(node.operands[1]).detail);
    }
    Values picked(4, graph_.of(0U));
    for (const uint32_t number : numbers) {
        const Values own = look_up(graph_.of(number), look);
        for (size_t i = 0; i < own.size(); ++i)
            picked[i] = select(make(Op::int_equal, sampler, number), own[i], picked[i]);
    }
    return picked;
}

}  // namespace hoarfrost::gdshader
