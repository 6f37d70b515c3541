#include "effects/shader/shader.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"

namespace hoarfrost {
namespace gdshader {
namespace {

TextureSlot slot_for(const TextureSource& source, AssetLibrary& assets) {
    if (!source.file) return {};
    const Wrap wrap = source.repeats ? Wrap::repeat : Wrap::clamp;
    return {.texture = assets.texture(source.file->image.value_or(Path()),
                                      source.is_color ? TextureRole::color : TextureRole::data),
            .wrap_u = wrap,
            .wrap_v = wrap,
            .nearest = source.is_nearest};
}

}  // namespace

void refuse_endless(const Loop& loop) {
    throw InputError(fmt::format("{}: error: this loop does not end within the limit of {} turns and {} operations",
                                 loop.where, max_shader_turns, max_shader_work));
}

// Godot's clock starts again after an hour.
float Shader::time_at(double frame, float fps) const {
    return time_.given ? time_.at(frame) : static_cast<float>(std::fmod(frame / fps, 3600));
}

std::vector<Setting> Shader::settings() {
    std::vector<Setting> all{{&identity_, {"source", ""}}};
    for (uint32_t i = 0; i < uniforms_.values.size(); ++i) {
        UniformValue& value = uniforms_.values[i];
        const uint32_t first = in_first_uniform + 4 * i;
        const bool steers = compiled_.steering.lower_bound(first) != compiled_.steering.lower_bound(first + 4);
        const Parameter parameter(value.name, "");
        if (value.track)
            std::visit([&](auto& track) { all.push_back({&track, steers ? parameter : parameter.shareable()}); },
                       *value.track);
    }
    if (time_.given) all.push_back({&time_, Parameter("time", "").shareable()});
    for (TextureSource& texture : uniforms_.textures) all.push_back({&texture.file, {"texture", ""}});
    return all;
}

std::vector<Parameter> Shader::uniforms() const {
    std::vector<Parameter> parameters;
    parameters.reserve(declared_.size());
    for (const auto& [name, range] : declared_) parameters.push_back(Parameter(name, "").within(range.x, range.y));
    return parameters;
}

std::optional<uint64_t> Shader::state_at(double frame, float fps) const {
    return compiled_.read.contains(in_time) ? std::optional(Hash(time_at(frame, fps)).value()) : std::nullopt;
}

void Shader::request_textures(AssetLibrary& assets) const {
    for (const TextureSource& source : uniforms_.textures) slot_for(source, assets);
}

// In the order of UniformInput.
std::vector<float> Shader::uniform_inputs(const Moment& moment, double frame) const {
    std::vector<float> inputs;
    const auto add = [&](const auto&... vectors) {
        (inputs.insert(inputs.end(), &vectors.x, &vectors.x + vectors.length()), ...);
    };
    const CameraData& camera = moment.camera;
    add(camera.right, camera.up, -camera.forward, camera.position, camera.half_size, camera.shift, vec2(moment.size),
        vec2(camera.orthographic ? 1 : 0, time_at(frame, moment.fps)));
    for (const UniformValue& value : uniforms_.values) add(value.track ? value_at(*value.track, frame) : vec4(0));
    return inputs;
}

BoundProgram Shader::bound(const Program& program, const Moment& moment) const {
    BoundProgram result{&program};
    std::vector<float> registers(program.registers);
    for (const auto& [to, bits] : program.constants) registers[to] = std::bit_cast<float>(bits);
    for (const double frame : moment.frames) {
        const std::vector<float> inputs = uniform_inputs(moment, frame);
        for (const auto& [to, input] : program.uniform_inputs) registers[to] = inputs[input - first_uniform_input];
        baseline::run_shader_code(program.per_uniform, compiled_.tables, registers.data(), program.registers);
        for (const uint16_t scalar : program.scalars) result.scalars.push_back(registers[scalar]);
    }
    return result;
}

std::shared_ptr<const void> Shader::values_at(const Moment& moment) const {
    ShaderData data{bound(compiled_.vertex, moment),
                    bound(compiled_.opacity, moment),
                    bound(compiled_.glow, moment),
                    bound(compiled_.surface, moment),
                    &compiled_.tables,
                    {},
                    compiled_.is_lit,
                    compiled_.has_relief,
                    compiled_.has_finish};
    for (const TextureSource& source : uniforms_.textures)
        data.textures.push_back({slot_for(source, moment.assets), source.map});
    return std::make_shared<ShaderData>(std::move(data));
}

void Shader::prepare(const LayerContext& context, LayerData& data) const {
    const PlacedBlock& block = context.block;
    data.values = values_at({block.frames, block.fps, block.data.camera, block.size, block.assets});
    // So high that its light passes glass as straight shadow rays, which are quieter than caustics.
    if (compiled_.glows) data.glow = 1e4f;
    // Up to white, an unshaded colour is paint and not a lamp.
    if (!compiled_.is_lit && !adds_) data.glow_floor = 1;
}

}  // namespace gdshader

LayerType shader_type() {
    return {.section = {"shader", "a shader"}, .make = std::make_unique<gdshader::Shader>, .runs_source = true};
}

}  // namespace hoarfrost
