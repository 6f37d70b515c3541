#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scene/layer.h"
#include "scene/names.h"
#include "scene/reading/documents.h"
#include "scene/reading/godot_file.h"
#include "scene/reading/godot_standard.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline scene::reading {
namespace {

Node scalar(const SourceLocation& place, std::string text) { return {Node::Kind::scalar, place, std::move(text)}; }

// "shader_parameter/" in Godot 4, "shader_param/" in Godot 3.
std::string uniform_name(const Node& property) {
    return property.key.starts_with("shader_param") ? property.key.substr(property.key.find('/') + 1) : "";
}

// Such as "this or that".
std::string known_shaders() {
    std::vector<std::string_view> names;
    for (const LayerType* type : layer_types()) {
        if (!type->telling_uniforms.empty()) names.push_back(type->section.id);
    }
    return fmt::format("{}", fmt::join(names, " or "));
}

class MaterialReader {
public:
    MaterialReader(Documents& documents, Node& material, size_t& passes, const Source& source)
        : documents_(documents),
          material_(material),
          passes_(passes),
          source_(source),
          file_(parse_godot_file(source)) {}

    void read() {
        if (!file_.resource.is_map()) throw Diagnostic{{&source_}, "this Godot file has no [resource] section"};
        read_pass(file_.resource);
    }

private:
    void read_pass(const Node& pass) {
        if (++passes_ > max_chain) {
            throw Diagnostic{pass.place, fmt::format("'next_pass' goes on past the limit of {} passes", max_chain)};
        }
        if (pass.text == "ShaderMaterial") {
            read_shader_pass(pass);
        } else if (pass.text == "StandardMaterial3D" || pass.text == "ORMMaterial3D" ||
                   pass.text == "SpatialMaterial") {
            read_standard_pass(pass);
        } else {
            throw Diagnostic{pass.place, fmt::format("this is a Godot '{}', not a ShaderMaterial", pass.text)};
        }
        const Node* next = pass.find("next_pass");
        if (next == nullptr) return;
        if (next->text == "SubResource") return read_pass(file_.referred_to(*next));
        const Path other = read_input_path(scalar(next->place, external_path(*next).string()), "next_pass");
        MaterialReader(documents_, material_, passes_, documents_.add_file(other, next->place)).read();
    }

    void read_standard_pass(const Node& pass) {
        if (passes_ > 1)
            return documents_.report.warn(pass.place, "left out a standard material that is not the first pass");
        read_standard_material(
            pass, [&](const Node& property) { return converted(property); }, material_);
    }

    // The type that has most of the saved uniforms and a telling one among them. If none were saved, the type whose
    // telling uniforms the source declares or, with no source, that the shader is named for.
    const Field* layer_type(const Node& pass) const {
        std::vector<std::string> saved;
        for (const Node& item : pass.items()) {
            if (!uniform_name(item).empty()) saved.push_back(uniform_name(item));
        }
        const Node* shader = pass.find("shader");
        const Path file = shader != nullptr && shader->text == "ExtResource" ? external_path(*shader) : Path();
        const std::string source =
            saved.empty() && is_file(file) ? normalized_key(documents_.add_file(file, shader->place).text) : "";
        for (const LayerType* known : layer_types()) {
            const std::string_view name = known->section.id;
            const std::vector<const char*>& telling = known->telling_uniforms;
            const Field* type = layer_form().field(name);
            const auto is_known = [&](const std::string& uniform) { return type->form().field(uniform) != nullptr; };
            const auto is_saved = [&](const char* uniform) {
                return std::ranges::any_of(saved, [&](const std::string& own) { return same_name(own, uniform); });
            };
            const auto is_declared = [&](const char* uniform) {
                return source.find(normalized_key(uniform)) != std::string::npos;
            };
            if (!saved.empty() ? 2 * std::ranges::count_if(saved, is_known) > std::ssize(saved) &&
                                     std::ranges::any_of(telling, is_saved)
                : source.empty() ? normalized_key(file.filename().string()).find(name) != std::string::npos
                                 : std::ranges::count_if(telling, is_declared) > 2) {
                return type;
            }
        }
        return nullptr;
    }

    void read_shader_pass(const Node& pass) {
        const Field* type = layer_type(pass);
        if (type == nullptr)
            return documents_.report.warn(pass.place, "left out a shader that is not " + known_shaders());
        const Form& form = type->form();
        Node layer(Node::Kind::map, pass.place);
        for (const Node& property : pass.items()) {
            const std::string name = uniform_name(property);
            if (name.empty() || property.is_null() || same_name(name, "global_transform")) continue;
            if (name == "texture" || name == "albedoTexture") {
                use_as_color_texture(converted(property));
            } else if (form.field(name) == nullptr) {
                documents_.report.warn(property.key_place,
                                       fmt::format("{} has no '{}'; left out", form.section.noun, name));
            } else if (const Node value = converted(property);
                       value.kind == Node::Kind::unusable && same_name(name, "noise_texture")) {
                documents_.report.warn(property.place,
                                       "Godot generates this noise; using the built-in noise, whose pattern differs");
            } else {
                layer.add(name, value);
            }
        }
        if (form.field("space") != nullptr && layer.entry("space") == nullptr)
            layer.add("space", scalar(pass.place, "mesh"));
        material_.edit_items().front().add("", wrapped(std::string(type->parameter.name), layer));
    }

    void use_as_color_texture(const Node& texture) {
        if (passes_ > 1 || material_.entry("color_texture") != nullptr) return;
        material_.add("color_texture", texture);
        material_.add("color", scalar(texture.place, "#fff"));
    }

    Path external_path(const Node& reference) const {
        const Node* path = file_.referred_to(reference).find("path");
        return resolve_resource(path != nullptr ? path->text : "", source_.folder);
    }

    Node converted(const Node& property) const {
        Node value = property;
        if (!property.is_list()) return value;
        value.text.clear();
        if (property.text == "Color") {
            // As linear, because Godot's sRGB channels may pass 1.
            for (size_t i = 0; i < std::min<size_t>(3, value.items().size()); ++i) {
                float channel = 0;
                read_value(value.items()[i], Parameter(property.key, ""), channel);
                value.edit_items()[i].text = fmt::format("{}", srgb_to_linear(channel));
            }
            return wrapped("linear", value);
        }
        if (!property.text.ends_with("Resource")) return value;
        const Path file = property.text == "ExtResource" ? external_path(property) : Path();
        if (!file.empty() && file.extension() != ".tres" && file.extension() != ".res") {
            value.assign(scalar(property.place, file.string()));
        } else {
            value.assign({Node::Kind::unusable, property.place,
                          "only Godot can generate this texture; save it as an image, or override it in the scene"});
        }
        return value;
    }

    Documents& documents_;
    Node& material_;  // its first entry is `layers`
    size_t& passes_;
    const Source& source_;
    GodotFile file_;
};

}  // namespace

Node read_godot_material(Documents& documents, const Path& file, const SourceLocation& named_at) {
    const Source& source = documents.add_file(file, named_at);
    Node material = wrapped("layers", Node(Node::Kind::list, {&source}));
    size_t passes = 0;
    MaterialReader(documents, material, passes, source).read();
    if (material.items().size() == 1 && material.items().front().items().empty()) {
        throw Diagnostic{named_at, fmt::format("{} holds no {} shader", source.name, known_shaders())};
    }
    return material;
}

}  // namespace hoarfrost::inline scene::reading
