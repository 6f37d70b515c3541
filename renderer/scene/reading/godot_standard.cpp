#include "scene/reading/godot_standard.h"

#include <algorithm>

#include <fmt/format.h>

#include "scene/material_tables.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline scene::reading {
namespace {

// Godot saves only what differs from its defaults, so those are written out here. Where Godot 3 has another name for
// a property, it comes second.
class StandardReader {
public:
    StandardReader(const Node& pass, const std::function<Node(const Node&)>& converted, Node& material)
        : pass_(pass), converted_(converted), material_(material) {}

    void read() {
        read_albedo();
        read_finish();
        if (is_on("emission_enabled")) read_emission();
        if (is_on("normal_enabled")) {
            add_texture("normal_texture", "normal_texture");
            add("normal_scale", number("normal_scale", 1));
        }
        if (is_on("clearcoat_enabled")) {
            add("clearcoat", number("clearcoat", 1));
            add("clearcoat_roughness", number("clearcoat_roughness", 1 - number("clearcoat_gloss", 0.5f)));
        }
        add("unlit", number("shading_mode", 1) == 0 || is_on("flags_unshaded"));
        add("double_sided", number("cull_mode", number("params_cull_mode", 0)) != 0);
    }

private:
    Node scalar(const auto& value) const { return {Node::Kind::scalar, pass_.place, fmt::to_string(value)}; }
    void add(const char* key, const auto& value) { material_.add(key, scalar(value)); }
    bool is_on(const char* name) const { return pass_.find(name) != nullptr && pass_.find(name)->text == "true"; }

    float number(const std::string& name, float otherwise) const {
        if (const Node* property = pass_.find(name)) read_value(*property, Parameter(name, ""), otherwise);
        return otherwise;
    }

    bool add_texture(const char* key, const std::string& name) {
        const Node* property = pass_.find(name);
        if (property == nullptr) return false;
        Node texture = converted_(*property);
        if (texture.is_scalar()) {
            texture = wrapped("image", texture);
            for (const std::string part : {"scale", "offset"}) {
                const Node* vector = pass_.find("uv1_" + part);
                if (vector == nullptr || vector->items().size() != 3) continue;
                Node& pair = texture.add(part, {Node::Kind::list, vector->place});
                for (int axis = 0; axis < 2; ++axis) pair.append(vector->items()[axis]);
                if (is_on("uv1_triplanar")) texture.add(part + "_z", vector->items()[2]);
            }
            if (is_on("uv1_triplanar")) {
                texture.add("projection",
                            scalar(is_on("uv1_world_triplanar") || is_on("flags_world_triplanar") ? "world" : "mesh"));
                texture.add("sharpness", scalar(number("uv1_triplanar_sharpness", 1)));
            }
            // Godot's filters alternate: nearest, then linear.
            texture.add("nearest", scalar(std::fmod(number("texture_filter", 3), 2.0f) == 0));
            if (const Node* repeat = pass_.find("texture_repeat"); repeat != nullptr && repeat->text == "false")
                texture.add("wrap", scalar("clamp"));
            // Past alpha comes grey, for which red will do.
            const float channel = number(name + "_channel", 0);
            if (channel >= 1 && channel <= 3)
                texture.add("channel", scalar(choices(ColorChannel{})[static_cast<size_t>(channel)]));
        }
        material_.add(key, texture);
        return true;
    }

    void read_albedo() {
        constexpr float scissor = 2;
        const float old_mode = is_on("params_use_alpha_scissor") ? scissor : is_on("flags_transparent") ? 1 : 0;
        const float mode = number("transparency", old_mode);
        Node color = pass_.find("albedo_color") != nullptr ? *pass_.find("albedo_color") : scalar("#fff");
        if (mode == 0 && color.items().size() == 4) color.edit_items().pop_back();
        material_.add("color", converted_(color));
        add_texture("color_texture", "albedo_texture");
        add("alpha_mode", mode == 0 ? "opaque" : mode == scissor ? "mask" : "blend");
        if (mode != scissor) return;
        add("alpha_cutoff",
            number("alpha_scissor_threshold", number("params_alpha_scissor_threshold", old_mode == 0 ? 0.5f : 0.98f)));
    }

    void read_finish() {
        // Its reflectance is 0.16 times the square, and ours 0.04 times `specular`.
        const float specular = number("metallic_specular", 0.5f);
        add("specular", std::min(4 * specular * specular, 1.0f));
        if (add_texture("metallic_roughness_texture", "orm_texture")) return;
        add("metallic", number("metallic", 0));
        add("roughness", number("roughness", 1));
        add_texture("metallic_texture", "metallic_texture");
        add_texture("roughness_texture", "roughness_texture");
    }

    // By default the colour is added to the map, and is then nearly always black.
    void read_emission() {
        const bool mapped = add_texture("emission_texture", "emission_texture");
        const Node* color = pass_.find("emission");
        if (!mapped || number("emission_operator", 0) == 1)
            material_.add("emission", color != nullptr ? converted_(*color) : scalar("#000"));
        add("emission_strength", number("emission_energy_multiplier", number("emission_energy", 1)));
    }

    const Node& pass_;
    const std::function<Node(const Node&)>& converted_;
    Node& material_;
};

}  // namespace

void read_standard_material(const Node& pass, const std::function<Node(const Node&)>& converted, Node& material) {
    StandardReader(pass, converted, material).read();
}

}  // namespace hoarfrost::inline scene::reading
