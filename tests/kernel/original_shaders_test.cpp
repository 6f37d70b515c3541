// The two published shaders, unedited, against the tables that a graphics driver made of them.

#include "support/original_shaders.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "assets/library.h"
#include "effects/shader/interpreter.h"
#include "kernel/reference_table.h"
#include "scene/load.h"
#include "support/temp_folder.h"
#include "world/shading/surface_effect.h"

namespace hoarfrost::HOARFROST_ISA {
namespace {

using namespace gdshader;
using testing::original_shader;

// A material with a key for each row of a table, on a triangle whose corners all lie at the row's point.
class TabledShader {
public:
    // `uniforms` gives each as text with the names of columns in angle brackets.
    TabledShader(const std::string& code, const std::vector<Row>& rows, const std::string& fixed,
                 const std::map<std::string, std::string>& uniforms) {
        std::string keyed;
        for (const auto& [name, format] : uniforms) {
            keyed += name + ": {keys: {";
            for (size_t i = 0; i < rows.size(); ++i) keyed += fmt::format("{}: {}, ", i, filled(format, rows[i]));
            keyed += "}}, ";
        }
        folder_.write("original.gdshader", code);
        scene_ = parse_scene(
            "objects: [{shape: box, material: {shader: original.gdshader, uniforms: {" + keyed + fixed + "}}}]",
            folder_ / "scene.yaml");
    }

    void set(Attribute attribute, uint32_t row, const Quad& value) { attributes_[attribute].at(row) = value; }
    void set(Attribute attribute, const Vec3& value) { attributes_[attribute].fill(with_w(value, 0.0f)); }

    // `texel(texture, channel)` stands in for the samplers, in the order of their declarations.
    std::vector<Float> run(BoundProgram ShaderData::* which, double frame,
                           const std::function<Float(int, int)>& texel = {}) {
        const auto values =
            std::static_pointer_cast<const ShaderData>(surface_effect_of(scene_.objects[0].material->shader.get())
                                                           ->values_at({{&frame, 1}, 25, {}, {1, 1}, assets_}));
        const BoundProgram& bound = (*values).*which;
        const Program& program = *bound.program;
        std::vector<Float> registers(program.registers), outputs;
        for (size_t i = 0; i < bound.scalars.size(); ++i) registers[program.scalars[i]] = bound.scalars[i];
        for (const auto& [attribute, rows] : attributes_) {
            const uint16_t* target = &program.attribute_registers.at(size_t{attribute} * attribute_size);
            for (const Quad& row : rows) {
                for (const Float number : {row.x, row.y, row.z, row.w}) registers[*target++] = number;
            }
        }
        for (const Code* code : {&program.per_point, &program.per_point_and_frame}) {
            interpret(*code, *values->tables, registers.data(), [&](Op, const Step* step, const Step* end) {
                for (; step != end; ++step) registers[step->to] = texel(step->detail / 4, step->detail % 4);
            });
        }
        for (const uint16_t output : program.outputs) outputs.push_back(registers[output]);
        return outputs;
    }

private:
    static std::string filled(std::string format, const Row& row) {
        for (size_t at = 0; (at = format.find('<')) != std::string::npos;) {
            const size_t length = format.find('>', at) - at;
            format.replace(at, length + 1, row.cells.at(format.substr(at + 1, length - 1)));
        }
        return format;
    }

    testing::TempFolder folder_;
    AssetLibrary assets_;
    Scene scene_;
    std::map<Attribute, std::array<Quad, 3>> attributes_;
};

Vec3 color_at(const std::vector<Float>& outputs, Output first) {
    return {outputs[first], outputs[first + 1], outputs[first + 2]};
}

std::map<std::string, std::string> columns_named(std::initializer_list<std::string> numbers,
                                                 std::initializer_list<std::string> colors) {
    std::map<std::string, std::string> formats;
    for (const std::string& name : numbers) formats[name] = "<" + name + ">";
    for (const std::string& name : colors)
        formats[name] = fmt::format("{{linear: [<{0}_linear_r>, <{0}_linear_g>, <{0}_linear_b>]}}", name);
    return formats;
}

class OriginalShaders : public ::testing::Test {
protected:
    void SetUp() override {
        if (frost.empty() || dissolve.empty()) GTEST_SKIP() << "they are not in " HOARFROST_ORIGINAL_SHADERS;
    }

    const std::string frost = original_shader("frost"), dissolve = original_shader("dissolve");
};

TEST_F(OriginalShaders, FrostsHashIsExact) {
    const auto rows = read_table("frost_hash.csv");
    TabledShader shader(frost.substr(0, frost.find("void vertex")) +
                            "void vertex() { v_local = VERTEX; }\n"
                            "void fragment() { EMISSION.r = frost_hash(v_local); }",
                        rows, "", {});
    shader.set(ray_hit, 0, {0.0f, 0.0f, 1.0f, 1.0f});
    for (const Row& row : rows) {
        const Packet packet(rows, row);
        shader.set(mesh_position, packet.xyz(""));
        ASSERT_EQ(packet.own(shader.run(&ShaderData::glow, 0)[out_emission]), row["hash"]);
    }
}

TEST_F(OriginalShaders, FrostMatchesItsTable) {
    const auto rows = read_table("frost.csv");
    TabledShader shader(frost, rows, "",
                        columns_named({"frost_amount", "opacity", "frost_scale", "seed", "rim_only", "ground_bias",
                                       "ground_height", "film_opacity", "emission"},
                                      {"film_color", "frost_color", "edge_glow_color"}));
    shader.set(world_normal, {0.0f, 0.0f, 1.0f});
    for (const Row& row : rows) {
        const Packet packet(rows, row);
        const Float cosine = packet["n_dot_v"];
        shader.set(mesh_position, packet.xyz("local_"));
        shader.set(model_matrix, 1, {0.0f, 0.0f, 0.0f, packet["world_y"]});
        shader.set(ray_hit, 0, {sqrt(1.0f - cosine * cosine), 0.0f, cosine, 1.0f});
        const auto frame = static_cast<double>(&row - rows.data());
        SCOPED_TRACE(frame);
        const float alpha = packet.own(shader.run(&ShaderData::opacity, frame)[out_coverage]);
        ASSERT_EQ(alpha == 0, row["out_discarded"] == 1);
        if (alpha == 0) continue;
        const std::vector<Float> surface = shader.run(&ShaderData::surface, frame);
        ASSERT_NEAR(alpha, row["out_alpha"], 1e-3);
        ASSERT_NEAR(packet.own(surface[out_roughness]), row["out_roughness"], 1e-3);
        ASSERT_LT(packet.difference(color_at(surface, out_albedo), row.rgb("out_albedo")), 1e-3);
        ASSERT_LT(packet.difference(color_at(surface, out_emission), row.rgb("out_emission")), 1e-3);
    }
}

TEST_F(OriginalShaders, DissolveMatchesItsTable) {
    auto rows = read_table("dissolve.csv");
    for (Row& row : rows) row.cells["up"] = row["up"] == 1 ? "true" : "false";
    auto uniforms = columns_named({"offset", "up", "borderHeight", "waveAmplitude", "waveFrequency", "wavePhase",
                                   "emissionIntensity", "noiseInfluence"},
                                  {});
    uniforms["borderColor"] =
        "{linear: [<borderColor_linear_r>, <borderColor_linear_g>, <borderColor_linear_b>, <borderColor_a>]}";
    TabledShader shader(dissolve, rows,
                        "texture: {model: color}, blendTexture: {model: color}, noiseTexture: {model: color}",
                        uniforms);
    for (const Row& row : rows) {
        const Packet packet(rows, row);
        const auto texel = [&](int texture, int channel) {
            const std::string name = texture == 0 ? "base" : "blend";
            return packet[texture == 2 ? "noise_r" : channel == 3 ? name + "_a" : name + "_linear_" + "rgb"[channel]];
        };
        shader.set(mesh_position, packet.xyz("world_"));
        shader.set(ray_hit, 0, {0.0f, 0.0f, 1.0f, 2.0f * packet["front_facing"] - 1.0f});
        const auto frame = static_cast<double>(&row - rows.data());
        SCOPED_TRACE(frame);
        const std::vector<Float> surface = shader.run(&ShaderData::surface, frame, texel);
        ASSERT_EQ(packet.own(shader.run(&ShaderData::opacity, frame, texel)[out_coverage]), 1 - row["out_discarded"]);
        ASSERT_LT(packet.difference(color_at(surface, out_albedo), row.rgb("out_albedo")), 1e-5);
        ASSERT_LT(packet.difference(color_at(surface, out_emission), row.rgb("out_emission")), 1e-5);
    }
}

}  // namespace
}  // namespace hoarfrost::HOARFROST_ISA
