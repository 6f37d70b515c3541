#include "godot/coats.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "godot/keyframes.h"
#include "scene/layer.h"
#include "scene/load.h"
#include "scene/reading/godot_standard.h"
#include "scene/reading/shader_tokens.h"

namespace hoarfrost::inline godot {
namespace {

SceneData standard_keys(const SceneData& properties) {
    reading::Node material(reading::Node::Kind::map, {});
    reading::read_standard_material(to_node(properties), std::identity(), material);
    return to_data(material);
}

}  // namespace

bool Coats::convert(SceneData& object, const std::string& node) {
    node_ = node;
    convert_layers(object);
    if (object.contains("material")) return convert_material(object["material"]);
    bool has_any = false;
    for (SceneData& material : object["materials"]) {
        const bool is_kept = convert_material(material);
        if (!is_kept) material = {{"name", "left_out"}, {"alpha_mode", "mask"}, {"opacity", 0}};
        has_any |= is_kept;
    }
    return has_any;
}

bool Coats::convert_material(SceneData& material) {
    convert_layers(material);
    SceneData own = material, keys{{"name", material["name"]}};
    own.erase("name");
    own.erase("layers");
    SceneData layers = material.value("layers", SceneData::array());
    const std::optional<SceneData> built_in = as_built_in(own);
    if (own.contains("standard")) {
        keys.update(standard_keys(own["standard"]));
    } else if (built_in && built_in->contains("dissolve")) {
        keys["color"] = "#fff";
        if (own["uniforms"].contains("texture")) keys["color_texture"] = own["uniforms"]["texture"];
        layers.insert(layers.begin(), *built_in);
    } else if (can_run(own)) {
        keys.update(own);
    } else {
        return false;
    }
    if (!layers.empty()) keys["layers"] = layers;
    material = keys;
    return true;
}

void Coats::convert_layers(SceneData& owner) {
    SceneData kept = SceneData::array();
    for (SceneData pass : owner.value("layers", kept)) {
        const std::optional<SceneData> built_in = as_built_in(pass);
        if (built_in || can_run(pass)) kept.push_back(built_in.value_or(pass));
    }
    owner["layers"] = kept;
    if (kept.empty()) owner.erase("layers");
}

std::optional<SceneData> Coats::as_built_in(const SceneData& pass) {
    if (!pass.contains("shader")) return {};
    const auto [hash, is_new] = source_hashes_.try_emplace(pass["shader"]);
    try {
        if (is_new)
            hash->second =
                reading::hash_of_tokens(reading::shader_tokens({.text = read_file(recording_.files / hash->first)}));
    } catch (const reading::Diagnostic&) {
        return {};  // running it will say what is wrong
    }
    for (const LayerType* type : layer_types()) {
        if (type->original == 0 || type->original != hash->second) continue;
        const reading::Form& form = reading::layer_form().field(type->section.id)->form();
        SceneData keys = SceneData::object();
        const SceneData uniforms = pass.value("uniforms", keys);
        for (const auto& [name, value] : uniforms.items()) {
            if (const reading::Field* field = form.field(name)) keys[std::string(field->parameter.name)] = value;
        }
        if (form.field("space") != nullptr) keys["space"] = "mesh";
        return SceneData{{type->section.id, keys}};
    }
    return {};
}

bool Coats::can_run(SceneData& pass) {
    std::string identity = pass["shader"];
    const SceneData uniforms = pass.value("uniforms", SceneData::object());
    for (const auto& [name, value] : uniforms.items()) identity += " " + name;
    const auto [entry, is_new] = verdicts_.try_emplace(identity);
    Verdict& verdict = entry->second;
    if (is_new) verdict.refusal = refusal_of(pass);
    if (verdict.refusal.empty()) return true;
    for (const SceneData& consent : {SceneData{{"standard_lighting", true}}, SceneData{{"depth_test", true}},
                                     SceneData{{"standard_lighting", true}, {"depth_test", true}}}) {
        if (!is_new || verdict.consent) break;
        SceneData with = pass;
        with.update(consent);
        if (refusal_of(with).empty()) verdict.consent = consent;
    }
    const std::string line = fmt::format("{}: {}", node_, verdict.refusal);
    if (recording_.left_out.empty() || recording_.left_out.back() != line) recording_.left_out.push_back(line);
    if (verdict.consent) pass.update(*verdict.consent);
    return verdict.consent.has_value();
}

// The first line of the message, from the name of the shader's file on.
std::string Coats::refusal_of(const SceneData& pass) const {
    const SceneData material = guises_of({{1, 1, pass}}, reading::layer_form(), 1)[0].keys;
    try {
        parse_scene(to_yaml({{"objects", {{"shape", "box"}, {"material", material}}}}),
                    recording_.files / "scene.yaml");
        return "";
    } catch (const InputError& error) {
        const std::string text = error.what(), line = text.substr(0, text.find('\n')), mark = " error:";
        const size_t at = std::min(line.find(mark), line.size());
        return Path(line.substr(0, at)).filename().string() + line.substr(std::min(at + mark.size(), line.size()));
    }
}

}  // namespace hoarfrost::inline godot
