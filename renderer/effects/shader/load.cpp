// From a scene's keys to a compiled shader.

#include <algorithm>

#include <fmt/format.h>

#include "effects/shader/language/refusals.h"
#include "effects/shader/language/spirv.h"
#include "effects/shader/shader.h"
#include "effects/shader/spirv/translator.h"
#include "scene/reading/godot_file.h"
#include "scene/reading/passes.h"
#include "scene/reading/values.h"

namespace hoarfrost::gdshader {
namespace {

using reading::Node;

const reading::Source& source_named(const Node& shader, reading::Documents& documents) {
    if (const Node* code = shader.find("code"); code != nullptr && code->is_scalar())
        return documents.add_excerpt(*code);
    const Node& path = shader.find("file") != nullptr ? *shader.find("file") : shader;
    if (!path.is_scalar()) throw reading::mismatch(path, "shader", "a file, or {code: TEXT}");
    const Path file = reading::read_input_path(path, "shader");
    documents.note_path(path, file);
    return documents.add_file(file, path.place);
}

bool is_on(const Node& map, const char* key) {
    bool value = false;
    if (const Node* node = map.find(key)) reading::read_value(*node, Parameter(key, ""), value);
    return value;
}

vec2 hinted_range(const Variable& uniform) {
    std::vector<std::string> arguments(1);
    const auto hint = uniform.hints.find("hint_range");
    for (const Token& token : hint != uniform.hints.end() ? hint->second : Tokens()) {
        if (token == ",") arguments.emplace_back();
        if (token == "-" || token.kind == Token::Kind::number) arguments.back() += token.text;
    }
    if (arguments.size() < 2) return {0, 1};
    return {std::strtof(arguments[0].c_str(), nullptr), std::strtof(arguments[1].c_str(), nullptr)};
}

// Finds each uniform's value: the scene's, or else what Godot saved with the material or in the project.
class GivenValues {
public:
    GivenValues(const Node& map, std::vector<Parameter> names, reading::Documents& documents) : documents_(documents) {
        if (const Node* saved = map.find("shader")->find("saved")) {
            for (const Node& item : saved->items()) values_[item.key] = {&item, true};
        }
        const Node* own = map.find("uniforms");
        if (own == nullptr || !own->is_map()) return;
        for (const Node& item : own->items()) {
            const Parameter* named = reading::uniform_named(item.key, names);
            if (named != nullptr)
                values_[std::string(named->name)] = {item.kind == Node::Kind::unset ? nullptr : &item};
        }
    }

    GivenValue of(const Variable& uniform) {
        const GivenValue given = values_[uniform.name.text];
        return given.node == nullptr && uniform.is_global ? GivenValue{project_value(uniform), true} : given;
    }

private:
    const Node* project_value(const Variable& uniform) {
        const SourceLocation& place = uniform.name.place;
        const Path project = resolve_resource("res://project.godot", place.source->folder);
        if (!project_.is_map() && is_file(project))
            project_ = reading::parse_godot_config(documents_.add_file(project, place));
        const Node* globals = project_.find("shader_globals");
        const Node* entry = globals != nullptr ? globals->find(uniform.name.text) : nullptr;
        for (size_t i = 0; entry != nullptr && i + 1 < entry->items().size(); i += 2) {
            const Node& value = entry->items()[i + 1];
            if (entry->items()[i].text == "value") return value.quoted && value.text.empty() ? nullptr : &value;
        }
        throw Diagnostic{
            place, fmt::format("no project.godot above the shader gives the global uniform '{}'", uniform.name.text),
            "give it a value under 'uniforms'"};
    }

    reading::Documents& documents_;
    std::map<std::string, GivenValue> values_;
    Node project_;
};

Uniforms read_uniforms(const Declarations& shader, const Module& module, GivenValues given,
                       reading::Documents& documents) {
    Graph graph(shader.start);
    const std::vector<Sampler> blank{{.pixels = Image(1, 1)}};
    Variables defaults = translate(module, Stage::defaults, {}, graph, Sampling(graph, blank));
    Uniforms uniforms;
    for (const Variable& uniform : shader.uniforms) {
        const auto member = module.members.find(glsl_name(uniform.name.text));
        // The compiler drops a sampler that nothing reads.
        if (member == module.members.end()) continue;
        const Type& type = module.types[member->second.type];
        if (uniform.is_sampler()) {
            read_samplers(uniform, given.of(uniform), type.size, shader, documents, uniforms);
            continue;
        }
        UniformValue& value = uniforms.values.emplace_back(UniformValue{uniform.name.text, type.scalar});
        for (const Value number : defaults[member->first]) value.bits.push_back(number.constant().value_or(0));
        documents.report.attempt([&] { read_uniform(uniform, given.of(uniform), documents.report, value); });
    }
    return uniforms;
}

std::string identity_of(const Declarations& shader, const Glsl& glsl, const Uniforms& uniforms, bool is_material) {
    const auto bytes_of = [](const auto& list) {
        return std::string_view(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(list[0]));
    };
    Hash hash(glsl.text, reading::hash_of_tokens(shader.modes), is_material);
    for (const UniformValue& value : uniforms.values)
        hash.add(bytes_of(value.bits), value.is_model_matrix, value.track.has_value());
    for (const Sampler& sampler : uniforms.samplers)
        hash.add(sampler.is_nearest, sampler.has_mipmaps, sampler.repeats, sampler.slices,
                 sampler.texture.value_or(~0U), sampler.pixels.width, bytes_of(sampler.pixels.pixels));
    for (const TextureSource& texture : uniforms.textures) hash.add(texture.is_color, texture.map);
    return hash.hex();
}

}  // namespace

void Shader::load(reading::Documents& documents, const Node& map, bool is_material) {
    const reading::Source& source = source_named(*map.entry("shader"), documents);
    const Tokens tokens = preprocess(source, documents);
    Declarations shader = read_declarations(tokens, source);
    refuse_untraceable(shader, {is_on(map, "standard_lighting"), is_on(map, "depth_test")});
    const Glsl glsl = to_glsl(shader);
    const Module module(to_spirv(glsl), glsl);
    for (const Variable& uniform : shader.uniforms) declared_.push_back({uniform.name.text, hinted_range(uniform)});
    uniforms_ = read_uniforms(shader, module, GivenValues(map, uniforms(), documents), documents);
    compiled_ = compile(shader, module, uniforms_, !is_material);
    if (const Node* time = documents.root.find("time"); time != nullptr && compiled_.read.contains(in_time))
        reading::read_track(*time, Parameter("time", ""), documents.report, time_);
    identity_ = identity_of(shader, glsl, uniforms_, is_material);

    adds_ = shader.mode("blend_add") != nullptr;
    traits = {.has_alpha = compiled_.has_alpha,
              .blends = compiled_.blends,
              .glows = compiled_.glows,
              .reshapes = compiled_.reshapes,
              .needs_shell = !compiled_.is_flush || compiled_.has_finish || (!compiled_.shows_front),
              .shows_front = compiled_.shows_front,
              .shows_back = compiled_.shows_back,
              .reads_tangents = compiled_.reads_tangents,
              .reads_model =
                  std::ranges::any_of(uniforms_.textures, [](const TextureSource& texture) { return !texture.file; })};
    makes_holes_ = (is_material || traits.needs_shell) && !compiled_.blends &&
                   !std::ranges::includes(compiled_.steering, compiled_.cutting);
}

}  // namespace hoarfrost::gdshader
