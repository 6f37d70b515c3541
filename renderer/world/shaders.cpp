#include "world/shaders.h"

#include <algorithm>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "core/error.h"
#include "studio/named.h"
#include "world/materials.h"

namespace hoarfrost {
namespace {

// The index of the value, which is added if new.
template <class T>
uint32_t intern(T value, std::map<T, uint32_t>& indices, std::vector<T>& values) {
    const auto [entry, added] = indices.try_emplace(value, static_cast<uint32_t>(values.size()));
    if (added) values.push_back(std::move(value));
    return entry->second;
}

Attributes attributes_of(const Primitive& primitive) {
    return {!primitive.vertices.normals.empty(),
            !primitive.vertices.tangents.empty(),
            {!primitive.uvs[0].empty(), !primitive.uvs[1].empty()},
            !primitive.colors.empty()};
}

bool glows(const Surface& surface) {
    return max_component(surface.material.emission) > 0 || surface.material.unlit || !surface.frosts.empty();
}

bool may_be_glass(const MaterialSpec* spec) { return spec->transmission.moves(); }

bool may_be_clear(const Animated<Color>& color) {
    return color.at(1).alpha < 1 ||
           std::ranges::any_of(color.keys, [](const auto& key) { return key.value.alpha < 1; });
}

}  // namespace

Shaders::Shaders(const Cast& cast, AssetLibrary& assets) : cast_(cast), assets_(assets) {
    LayerIndices layer_indices;
    std::map<Recipe, uint32_t> recipe_indices;
    std::map<MatteName, uint32_t> matte_indices;
    for (int index = 0; index < static_cast<int>(cast.pieces().size()); ++index) {
        Recipe recipe = recipe_for(index, layer_indices);
        const Actor& actor = cast.actors()[cast.pieces()[index].actor];
        MatteName name{actor.name, recipe.own != nullptr ? recipe.own->name : recipe.specs[0]->name};
        if (name.material.empty()) name.material = actor.name;
        piece_mattes_.push_back(intern(name, matte_indices, matte_names_));
        piece_shaders_.push_back(intern(std::move(recipe), recipe_indices, recipes_));
    }
    // Reads every texture now, so that a bad one is found before anything is rendered.
    FrameData scratch;
    update_surfaces(1, scratch);
    for (const auto& layer : dissolves_) {
        if (layer.spec->noise_texture) assets.texture(layer.spec->noise_texture->image, TextureRole::data);
    }
}

Shaders::Recipe Shaders::recipe_for(int piece_index, LayerIndices& indices) {
    const Piece& piece = cast_.pieces()[piece_index];
    const Actor& actor = cast_.actors()[piece.actor];
    const ObjectSpec& spec = *actor.spec;
    Recipe recipe{.own = &actor.model->materials[piece.material],
                  .attributes = attributes_of(*piece.primitive),
                  .normal_format = spec.normal_format,
                  .catcher = spec.shadow_catcher};
    if (spec.material) {
        recipe.own = nullptr;
        recipe.specs.push_back(&*spec.material);
        recipe.attributes.colors = false;
    }
    for (const auto& [name, changes] : spec.materials) {
        const std::vector<std::string> names = names_of(actor.model->materials);
        if (names[find_by_name(spec.where, "material", name, names)] == names[piece.material])
            recipe.specs.push_back(&changes);
    }
    for (const MaterialSpec* material : recipe.specs)
        stack_layers(material->layers, piece.actor, piece_index, indices, recipe.stack);
    for (int owner = piece.actor; owner >= 0; owner = cast_.actors()[owner].parent) {
        stack_layers(cast_.actors()[owner].spec->layers, owner, piece_index, indices, recipe.stack);
    }

    size_t frosts = 0, dissolves = 0;
    for (const StackEntry& entry : recipe.stack) {
        frosts += entry.frost >= 0 ? 1 : entry.blend_frosts.size();
        dissolves += entry.dissolve >= 0 ? 1 : 0;
    }
    if (std::max(frosts, dissolves) > max_layers) {
        throw InputError(
            fmt::format("{}: error: a surface takes at most {} layers of each type", spec.where, max_layers));
    }
    return recipe;
}

void Shaders::stack_layers(const std::vector<LayerSpec>& layers, int owner, int piece, LayerIndices& indices,
                           std::vector<StackEntry>& stack) {
    const auto use = [&](const auto* spec, auto& list) {
        const auto [entry, added] = indices.try_emplace({spec, owner}, static_cast<int>(list.size()));
        if (added) list.push_back({spec, LayerFit(owner)});
        list[entry->second].fit.cover(piece);
        return entry->second;
    };
    for (const LayerSpec& layer : layers) {
        if (const auto* frost = std::get_if<FrostSpec>(&layer)) {
            stack.push_back({.frost = use(frost, frosts_)});
            continue;
        }
        const auto& dissolve = std::get<DissolveSpec>(layer);
        StackEntry entry{.dissolve = use(&dissolve, dissolves_)};
        if (dissolve.blend_texture) {
            for (const LayerSpec& inner : dissolve.blend_texture->layers) {
                entry.blend_frosts.push_back(use(&std::get<FrostSpec>(inner), frosts_));
            }
        }
        stack.push_back(std::move(entry));
    }
}

Shader Shaders::flatten(const Recipe& recipe, double frame, std::vector<Surface>& surfaces) const {
    Surface base{recipe.own != nullptr ? *recipe.own : Material(), recipe.attributes};
    for (const MaterialSpec* spec : recipe.specs) base.material = with_overrides(base.material, *spec, frame, assets_);
    if (recipe.normal_format) base.material.directx_normals = recipe.normal_format == NormalFormat::directx;
    if (recipe.catcher) {
        base.role = Surface::Role::catcher;
        if (recipe.specs.empty()) base.material = {.color = vec3(0.2f), .roughness = 1, .specular = 0};
    }
    base.culls = !base.material.double_sided && base.material.transmission == 0;

    Shader shader{.surface = static_cast<int>(surfaces.size())};
    const bool has_alpha = base.material.alpha_mode != AlphaMode::opaque;
    if (has_alpha || base.material.transmission > 0 || std::ranges::any_of(recipe.specs, may_be_glass)) {
        shader.kind = see_through_parts;
    }
    surfaces.push_back(std::move(base));

    Attributes uncolored = recipe.attributes;
    uncolored.colors = false;
    const auto add = [&](const Material& material, Surface::Role role, const std::vector<int>& frosts = {}) {
        surfaces.push_back({material, uncolored, role, false, frosts});
        return static_cast<int>(surfaces.size()) - 1;
    };
    // Each layer acts on all the surfaces that the ones below it have made.
    for (const StackEntry& entry : recipe.stack) {
        const std::span below(surfaces.begin() + shader.surface, surfaces.end());
        if (entry.frost >= 0) {
            for (Surface& surface : below) surface.frosts.push_back(entry.frost);
            continue;
        }
        const DissolveSpec& spec = *dissolves_[entry.dissolve].spec;
        for (Surface& surface : below) scale_uvs(surface.material, spec.texture_uv_scale.at(frame));
        const Color border_color = spec.border_color.at(frame);
        const Material inside{.color = border_color.rgb, .roughness = 1, .specular = 0};
        Material border = inside;
        border.emission = border_color.rgb * spec.emission_intensity.at(frame);

        Cut cut{entry.dissolve};
        if (border_color.alpha >= 1) cut.border = add(border, Surface::Role::border);
        bool has_holes = !spec.blend_texture || may_be_clear(spec.border_color);
        if (spec.blend_texture) {
            Material blend = with_overrides({}, *spec.blend_texture, frame, assets_);
            scale_uvs(blend, spec.blend_uv_scale.at(frame));
            has_holes = has_holes || blend.alpha_mode != AlphaMode::opaque;
            cut.blend = add(blend, Surface::Role::plain, entry.blend_frosts);
        }
        if (has_holes) {
            cut.inside = add(inside, Surface::Role::inside);
            cut.inside_border = add(border, Surface::Role::inside_border);
            if (shader.kind == opaque_parts) shader.kind = dissolving_parts;
        }
        shader.cuts.push_back(cut);
    }
    shader.gated = has_alpha || !shader.cuts.empty();
    shader.glows = std::any_of(surfaces.begin() + shader.surface, surfaces.end(), glows);
    return shader;
}

void Shaders::update_surfaces(double frame, FrameData& data) const {
    data.shaders.clear();
    data.surfaces.clear();
    for (const Recipe& recipe : recipes_) data.shaders.push_back(flatten(recipe, frame, data.surfaces));
}

void Shaders::update_layers(const LayerContext& context, FrameData& data) {
    data.frosts.resize(frosts_.size());
    data.dissolves.assign(dissolves_.size(), {});
    for (size_t i = 0; i < dissolves_.size(); ++i) {
        if (const auto& noise = dissolves_[i].spec->noise_texture) {
            data.dissolves[i].noise_texture = texture_slot(*noise, TextureRole::data, context.frames[0], assets_);
        }
    }
    tbb::parallel_for(size_t{0}, frosts_.size() + dissolves_.size(), [&](size_t i) {
        if (i < frosts_.size()) {
            data.frosts[i] = frosts_[i].fit.frost(*frosts_[i].spec, context);
            return;
        }
        i -= frosts_.size();
        data.dissolves[i] = dissolves_[i].fit.dissolve(*dissolves_[i].spec, data.dissolves[i].noise_texture, context);
    });
}

}  // namespace hoarfrost
