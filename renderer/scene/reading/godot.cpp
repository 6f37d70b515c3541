#include <algorithm>

#include <fmt/format.h>

#include "scene/layer.h"
#include "scene/names.h"
#include "scene/reading/godot_resource.h"
#include "scene/reading/godot_standard.h"
#include "scene/reading/shader_tokens.h"
#include "scene/reading/values.h"
#include "scene/reading/visual_shader.h"

namespace hoarfrost::inline scene::reading {
namespace {

Node scalar(const SourceLocation& place, std::string text) { return {Node::Kind::scalar, place, std::move(text)}; }

// A ShaderMaterial's values, by uniform. They are under "shader_parameter/" in Godot 4, and "shader_param/" in 3.
Node saved_values(const Node& pass) {
    Node values(Node::Kind::map, pass.place);
    for (const Node& item : pass.items()) {
        if (item.key.starts_with("shader_param")) values.add(item.key.substr(item.key.find('/') + 1), item);
    }
    return values;
}

// A colour or a texture as a scene would write it.
Node converted(const GodotResource& pass, const Node& property) {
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
    const Path file = pass.file_of(property);
    if (is_image_file(file)) {
        value.assign(scalar(property.place, file.string()));
    } else {
        value.assign({Node::Kind::unusable, property.place,
                      "only Godot can generate this texture; save it as an image, or override it in the scene"});
    }
    return value;
}

// What a pass runs.
struct PassSource {
    Node shader;  // the value of the key `shader`, with a `file` or with `code`
    Path file;
    const Source* text = nullptr;  // null if it is missing
};

// Whether the type has most of the saved uniforms and a telling one among them. If none were saved, whether the source
// declares its telling uniforms or, with no source, is named for it.
bool resembles(const LayerType& type, const Node& saved, const PassSource& source) {
    if (type.telling_uniforms.empty()) return false;
    if (!saved.items().empty()) {
        const Form& form = layer_form().field(type.section.id)->form();
        const auto is_known = [&](const Node& item) { return form.field(item.key) != nullptr; };
        const auto is_saved = [&](const char* uniform) { return saved.entry(uniform) != nullptr; };
        return 2 * std::ranges::count_if(saved.items(), is_known) > std::ssize(saved.items()) &&
               std::ranges::any_of(type.telling_uniforms, is_saved);
    }
    const std::string text =
        normalized_key(source.text != nullptr ? source.text->text : source.file.filename().string());
    const auto holds = [&](std::string_view name) { return text.contains(normalized_key(name)); };
    return source.text != nullptr ? std::ranges::count_if(type.telling_uniforms, holds) > 2 : holds(type.section.id);
}

class MaterialReader {
public:
    MaterialReader(Documents& documents, std::string_view wanted, const SourceLocation& start)
        : documents_(documents), wanted_(wanted), material_(wrapped("layers", Node(Node::Kind::list, start))) {}

    Node read(GodotResource pass) {
        if (pass.type() == "Shader" || pass.type() == "VisualShader") {
            material_.add("shader", source_in(pass).shader);
            return material_;
        }
        for (size_t count = 0; count < max_passes; ++count, is_first_ = false) {
            read_pass(pass);
            const Node* next = pass.node().find("next_pass");
            if (next == nullptr) return material_;
            pass = pass.follow(*next);
        }
        throw Diagnostic{pass.node().place, fmt::format("'next_pass' goes on past the limit of {} passes", max_passes)};
    }

private:
    void read_pass(const GodotResource& pass) {
        const std::string& type = pass.type();
        if (type == "ShaderMaterial") return read_shader_pass(pass);
        if (type != "StandardMaterial3D" && type != "ORMMaterial3D" && type != "SpatialMaterial") {
            throw Diagnostic{pass.node().place, fmt::format("this is a Godot '{}', not a material or a shader", type)};
        }
        if (!is_first_)
            return documents_.report.warn(pass.node().place, "left out a standard material that is not the first pass");
        read_standard_material(pass.node(), [&](const Node& property) { return converted(pass, property); }, material_);
    }

    PassSource source_in(const GodotResource& shader) {
        Node value(Node::Kind::map, shader.node().place);
        if (shader.type() == "VisualShader") value = read_visual_shader(documents_, shader);
        if (const Node* code = shader.node().find("code")) value.add("code", *code);
        if (value.find("code") == nullptr) throw Diagnostic{value.place, "this shader has no code"};
        return {value, {}, &documents_.add_excerpt(*value.find("code"))};
    }

    PassSource source_of(const GodotResource& pass) {
        const Node* reference = pass.node().find("shader");
        if (reference == nullptr) return {};
        const Path file = pass.file_of(*reference);
        if (file.empty() || (is_file(file) && !is_shader_file(file))) return source_in(pass.follow(*reference));
        return {wrapped("file", scalar(reference->place, file.string())), file,
                is_file(file) ? &documents_.add_file(file, reference->place) : nullptr};
    }

    // The type that stands in for the source, if one does.
    const LayerType* built_in_type(const Node& saved, const PassSource& source) const {
        if (wanted_ == "shader") return nullptr;
        const uint64_t hash = source.text != nullptr ? hash_of_tokens(shader_tokens(*source.text)) : 0;
        for (const LayerType* type : layer_types()) {
            const bool may_differ = source.text == nullptr || wanted_ == type->section.id;
            if ((hash != 0 && hash == type->original) || (may_differ && resembles(*type, saved, source))) return type;
        }
        return nullptr;
    }

    void read_shader_pass(const GodotResource& pass) {
        const Node saved = saved_values(pass.node());
        PassSource source = source_of(pass);
        if (const LayerType* type = built_in_type(saved, source)) return add_built_in(*type, pass, saved);
        if (!source.shader.is_map()) {
            // As in Godot, one such pass among others adds nothing.
            if (!is_first_ || pass.node().find("next_pass") != nullptr) return;
            throw Diagnostic{pass.node().place, "this material has no shader"};
        }
        const Node* defaults = source.shader.find("saved");
        Node values = defaults != nullptr ? *defaults : Node(Node::Kind::map, saved.place);
        for (const Node& item : saved.items()) {
            if (!item.is_null()) values.append(pass.resolved(item));
        }
        source.shader.erase("saved");
        source.shader.add("saved", values);
        source.shader.place = source.shader.key_place = pass.node().place;
        if (!is_first_) return add_layer("shader", source.shader);
        material_.add("shader", source.shader);
    }

    void add_layer(std::string_view type, const Node& value) {
        material_.edit_items().front().add("", wrapped(std::string(type), value));
    }

    void add_built_in(const LayerType& type, const GodotResource& pass, const Node& saved) {
        const Form& form = layer_form().field(type.section.id)->form();
        Node layer(Node::Kind::map, saved.place);
        for (const Node& property : saved.items()) {
            const std::string& name = property.key;
            if (property.is_null() || same_name(name, "global_transform")) continue;
            if (name == "texture" || name == "albedoTexture") {
                use_as_color_texture(converted(pass, property));
            } else if (form.field(name) == nullptr) {
                documents_.report.warn(property.key_place,
                                       fmt::format("{} has no '{}'; left out", form.section.noun, name));
            } else if (const Node value = converted(pass, property);
                       value.kind == Node::Kind::unusable && same_name(name, "noise_texture")) {
                documents_.report.warn(property.place,
                                       "Godot generates this noise; using the built-in noise, whose pattern differs");
            } else {
                layer.add(name, value);
            }
        }
        if (form.field("space") != nullptr && layer.entry("space") == nullptr)
            layer.add("space", scalar(saved.place, "mesh"));
        add_layer(type.section.id, layer);
    }

    void use_as_color_texture(const Node& texture) {
        if (!is_first_ || material_.entry("color_texture") != nullptr) return;
        material_.add("color_texture", texture);
        material_.add("color", scalar(texture.place, "#fff"));
    }

    Documents& documents_;
    std::string_view wanted_;
    Node material_;  // its first entry is `layers`
    bool is_first_ = true;
};

}  // namespace

Node read_godot_material(Documents& documents, const Path& file, const SourceLocation& named_at,
                         std::string_view type) {
    const GodotResource resource(documents, file, named_at);
    return MaterialReader(documents, type, {resource.node().place.source}).read(resource);
}

}  // namespace hoarfrost::inline scene::reading
