#include "effects/shader/compile.h"

#include <algorithm>

#include "effects/shader/spirv/translator.h"

namespace hoarfrost::gdshader {
namespace {

// In metres. A layer that lifts itself by no more is drawn on the surface itself.
constexpr float flush_lift = 0.005f;

bool is_one(Value value) { return value.constant() == std::bit_cast<uint32_t>(1.0f); }
bool all_zero(std::span<const Value> values) { return std::ranges::all_of(values, &Value::is_zero); }

// Joins the stages into one graph. A hit runs vertex() for its triangle's three corners, as far as fragment() needs
// that, so varyings take no memory and the graph shows all that they depend on.
class Linker {
public:
    Linker(const Declarations& shader, const Module& module, const Uniforms& uniforms)
        : shader_(shader), module_(module), graph_(shader.start), sampling_(graph_, uniforms.samplers) {
        for (const auto& [name, first, count] : {std::tuple("camera", in_camera, 12U),
                                                 {"half_size", in_half_size, 2},
                                                 {"shift", in_shift, 2},
                                                 {"viewport", in_viewport, 2},
                                                 {"orthographic", in_orthographic, 1},
                                                 {"time", in_time, 1}})
            shared_[name] = inputs(first, count);
        for (uint32_t column = 0; column < 4; ++column) {
            for (uint32_t row = 0; row < 3; ++row) shared_["model"].push_back(attribute(model_matrix, row, 4)[column]);
        }
        for (const auto& [name, numbers] : uniforms.sampler_numbers) {
            for (const uint32_t number : numbers) shared_[glsl_name(name)].push_back(graph_.of(number));
        }
        for (uint32_t i = 0; i < uniforms.values.size(); ++i)
            shared_[glsl_name(uniforms.values[i].name)] = uniform(uniforms.values[i], in_first_uniform + 4 * i);
    }

    Compiled link(bool is_layer) {
        const std::array<Variables, 3> corners{vertex_at(0), vertex_at(1), vertex_at(2)};
        Compiled result{
            .is_lit = shader_.mode("unshaded") == nullptr,
            .shows_front = shader_.mode("cull_front") == nullptr,
            .shows_back = shader_.mode("cull_front") != nullptr || shader_.mode("cull_disabled") != nullptr};
        const Values placed = study_vertex(corners[0], result);
        Variables fragment = fragment_at(corners);
        graph_.finish_shifts();
        Values outputs = study_fragment(fragment, is_layer, result);

        Values steering(outputs.begin() + std::min<ptrdiff_t>(out_metallic, std::ssize(outputs)), outputs.end()),
            all = outputs;
        for (const Values& more : {placed, fragment["metal"]}) {
            steering.append_range(more);
            all.append_range(more);
        }
        result.read = inputs_of(all);
        result.steering = inputs_of(steering);
        result.cutting = inputs_of(std::span(outputs).first(out_emission));
        const auto differs = [&](uint32_t input) { return input >= in_time && !result.steering.contains(input); };
        result.vertex = schedule(graph_, placed, differs);
        result.opacity = schedule(graph_, {outputs.begin(), outputs.begin() + out_emission}, differs);
        result.glow = schedule(graph_, {outputs.begin(), outputs.begin() + out_albedo}, differs);
        // A material's alpha has had its say by the time that it is shaded.
        if (!is_layer) outputs[out_coverage] = outputs[out_hides] = graph_.of(1.0f);
        result.surface = schedule(graph_, outputs, differs);
        result.reads_tangents =
            ((result.surface.attributes | result.opacity.attributes | result.vertex.attributes) >> mesh_tangent & 1) !=
            0;
        result.tables = graph_.tables();
        return result;
    }

private:
    Values inputs(uint32_t first, uint32_t count) {
        Values values;
        for (uint32_t i = 0; i < count; ++i) values.push_back(graph_.input(first + i));
        return values;
    }

    Values attribute(Attribute which, uint32_t row, uint32_t count) {
        return inputs(which * attribute_size + 4 * row, count);
    }

    Values uniform(const UniformValue& given, uint32_t first_input) {
        Values values;
        for (uint32_t i = 0; i < given.bits.size(); ++i) {
            Value value = given.track ? graph_.input(first_input + i) : graph_.of(given.bits[i]);
            if (given.track && given.scalar != Type::Scalar::real) value = make(Op::to_int, floor(value + 0.5f));
            if (given.is_model_matrix)
                value = i % 4 < 3 ? shared_["model"][i / 4 * 3 + i % 4] : graph_.of(i == 15 ? 1.0f : 0.0f);
            values.push_back(value);
        }
        return values;
    }

    Variables run(Stage stage, Variables given) {
        given.insert(shared_.begin(), shared_.end());
        return translate(module_, stage, given, graph_, sampling_);
    }

    Variables corner_inputs(uint32_t corner) {
        return {{"position", attribute(mesh_position, corner, 3)},
                {"normal", attribute(mesh_normal, corner, 3)},
                {"tangent", attribute(mesh_tangent, corner, 3)},
                {"handedness", {attribute(mesh_tangent, corner, 4)[3]}},
                {"uv", attribute(mesh_uv, corner, 2)},
                {"uv2", attribute(mesh_uv2, corner, 2)},
                {"color", attribute(mesh_color, corner, 4)},
                {"vertex_id", attribute(mesh_vertex_id, corner, 1)}};
    }

    Variables vertex_at(uint32_t corner) { return run(Stage::vertex, corner_inputs(corner)); }

    // Whether, given a normal and no transform, vertex() adds only a small constant.
    bool is_flush() {
        Variables probe = corner_inputs(0);
        probe["normal"].assign(3, graph_.of(std::numbers::inv_sqrt3_v<float>));
        for (int i = 0; i < 12; ++i) probe["model"].push_back(graph_.of(i % 4 == 0 ? 1.0f : 0.0f));
        Variables after = run(Stage::vertex, probe);
        vec3 lift(0);
        for (int axis = 0; axis < 3; ++axis) {
            const Value from = after["unmoved_vertex"][axis], to = after["moved_vertex"][axis];
            if (to.is(from)) continue;
            const Graph::Node& sum = graph_.node(to.id);
            const bool is_sum = (sum.op == Op::add || sum.op == Op::subtract) && sum.operands[0] == from.id;
            lift[axis] = std::bit_cast<float>(
                Value{&graph_, is_sum ? sum.operands[1] : to.id}.constant().value_or(Operand(infinity).bits));
        }
        return glm::length(lift) <= flush_lift * 1.001f;
    }

    // Returns the world position and normal, if it changes them.
    Values study_vertex(Variables vertex, Compiled& result) {
        if (!vertex["projects"][0].is_zero()) {
            const Token* use = shader_.use_of("PROJECTION_MATRIX");
            throw Diagnostic{
                use != nullptr ? use->place : shader_.start,
                "changing 'PROJECTION_MATRIX' places vertices on the screen, but rays need them in the world"};
        }
        const bool turns = !vertex["turns"][0].is_zero();
        result.reshapes = turns || !std::ranges::equal(vertex["unmoved_vertex"], vertex["moved_vertex"], &Value::is);
        if (!result.reshapes) return {};
        result.is_flush = !turns && is_flush();
        vertex["position"].append_range(vertex["normal"]);
        return vertex["position"];
    }

    Variables fragment_at(const std::array<Variables, 3>& corners) {
        const uint32_t hit = ray_hit * attribute_size + 4;
        const Value u = graph_.point_coordinate(hit, 0), v = graph_.point_coordinate(hit + 1, 1);
        Variables given{{"view", attribute(ray_hit, 0, 3)}, {"side", {attribute(ray_hit, 0, 4)[3]}}};
        const auto blend = [&](const std::string& name, const auto& at_corner) {
            const Values a = at_corner(0), b = at_corner(1), c = at_corner(2);
            for (size_t i = 0; i < a.size(); ++i) given[name].push_back(a[i] + (b[i] - a[i]) * u + (c[i] - a[i]) * v);
        };
        const auto pass_on = [&](const std::string& name) {
            blend(name, [&](size_t corner) { return corners.at(corner).at(name); });
        };
        blend("position", [&](uint32_t corner) { return attribute(world_position, corner, 3); });
        blend("normal", [&](uint32_t corner) { return attribute(world_normal, corner, 3); });
        for (const char* name : {"tangent", "binormal", "uv", "uv2", "color"}) pass_on(name);
        for (const Variable& varying : shader_.varyings) {
            const std::string name = passed_name(varying);
            const bool is_real = module_.types[module_.members.at(name).type].scalar == Type::Scalar::real;
            if (is_real && !varying.is_flat) pass_on(name);
            if (!is_real || varying.is_flat) given[name] = corners[0].at(name);
        }
        for (uint32_t axis = 0; axis < 3; ++axis) {
            const auto at = [&](uint32_t corner) { return attribute(world_position, corner, 3)[axis]; };
            given["edge_u"].push_back(at(1) - at(0));
            given["edge_v"].push_back(at(2) - at(0));
        }
        Variables pixel = run(Stage::pixel, given);
        sampling_.set_steps(pixel["pixel_right"], pixel["pixel_down"], graph_.input(hit + 2));
        return run(Stage::fragment, given);
    }

    // Returns the outputs, as far as any is used.
    Values study_fragment(Variables& fragment, bool is_layer, Compiled& result) {
        Values outputs;
        for (const char* name :
             {"coverage", "hides", "emission", "albedo", "metallic", "roughness", "reflectance", "normal", "clearcoat",
              "clearcoat_roughness", "anisotropy", "grain", "sheen", "backlight"}) {
            outputs.append_range(fragment[name]);
        }
        const auto clear = [&](Output first, size_t count) {
            std::fill_n(outputs.begin() + first, count, graph_.of(0U));
        };
        result.has_relief = !fragment["has_relief"][0].is_zero();
        if (!result.has_relief) clear(out_normal, 3);
        if (outputs[out_clearcoat].is_zero()) clear(out_clearcoat_roughness, 1);
        if (outputs[out_anisotropy].is_zero()) clear(out_grain, 3);
        result.has_finish = !all_zero(std::span(outputs).subspan(out_clearcoat));
        if (!result.has_finish) outputs.resize(out_clearcoat);
        result.glows = !all_zero(fragment["emission"]) && !outputs[out_coverage].is_zero();
        result.has_alpha = !is_one(outputs[out_coverage]) || !is_one(outputs[out_hides]);
        result.blends = !fragment["blends"][0].is_zero();

        // Only the camera sees through the culled side of a solid material, but nothing sees that side glow.
        const Value side = attribute(ray_hit, 0, 4)[3];
        const Value shows = result.shows_front == result.shows_back ? graph_.of(all_bits)
                            : result.shows_front                    ? 0.0f < side
                                                                    : side < 0.0f;
        for (size_t i = is_layer || result.blends ? out_coverage : out_emission; i < out_albedo; ++i)
            outputs[i] = outputs[i] & shows;
        return outputs;
    }

    std::set<uint32_t> inputs_of(std::span<const Value> values) const {
        std::set<uint32_t> found;
        for (const uint32_t id : graph_.needed_by(values)) {
            if (graph_.node(id).op == Op::input && graph_.node(id).detail >= in_time)
                found.insert(graph_.node(id).detail);
        }
        return found;
    }

    const Declarations& shader_;
    const Module& module_;
    Graph graph_;
    Sampling sampling_;
    Variables shared_;
};

}  // namespace

Compiled compile(const Declarations& shader, const Module& module, const Uniforms& uniforms, bool is_layer) {
    return Linker(shader, module, uniforms).link(is_layer);
}

}  // namespace hoarfrost::gdshader
