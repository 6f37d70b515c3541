#include "world/shading/layer_stacks.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "assets/named.h"
#include "core/error.h"
#include "scene/digest.h"
#include "world/shading/materials.h"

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

bool ever_transmits(Material material, const Change<Material>& change) {
    for (const Channel& channel : change.channels) {
        for (const float seconds : channel.times) {
            change.apply(material, values_at(change.channels, seconds));
            if (material.transmission > 0) return true;
        }
    }
    return false;
}

// Each fitted layer takes the most samples until there are so many layers that they would pass the budget.
constexpr double sample_budget = 1 << 20;
constexpr size_t fewest_samples = 128, most_samples = 4096;

}  // namespace

struct LayerStacks::Lookups {
    // A fitted layer is one for each owner. Any other is one wherever it is used.
    std::map<std::pair<uint64_t, int>, int> layers;
    std::map<const void*, uint64_t> identities;
    std::map<std::pair<const Clip*, int>, bool> clips_transmit;
    // Of the object in hand, by the name of the model's material.
    int object = -1;
    std::map<std::string, std::vector<const MaterialSpec*>> overrides;

    template <class Spec, class... Options>
    uint64_t identity(const Spec& spec, Options... options) {
        const auto [entry, added] = identities.try_emplace(&spec);
        if (added) entry->second = identity_of(spec, options...);
        return entry->second;
    }

    void turn_to(int index, const SceneObject& next) {
        if (std::exchange(object, index) == index) return;
        overrides.clear();
        if (next.spec->materials.empty()) return;
        const std::vector<std::string> names = names_of(next.model->materials);
        for (const auto& [name, changes] : next.spec->materials) {
            overrides[names[find_by_name(next.spec->where, "material", name, names)]].push_back(&changes);
        }
    }
};

LayerStacks::LayerStacks(const SceneGraph& graph, AssetLibrary& assets) : graph_(graph), assets_(assets) {
    Lookups lookups;
    std::map<Recipe, uint32_t> recipe_indices;
    std::map<MatteName, uint32_t> matte_indices;
    for (int index = 0; index < static_cast<int>(graph.instances().size()); ++index) {
        Recipe recipe = recipe_for(index, lookups);
        const SceneObject& object = graph.objects()[graph.instances()[index].object];
        MatteName name{object.name, recipe.own != nullptr ? recipe.own->name : recipe.specs[0].spec->name};
        if (name.material.empty()) name.material = object.name;
        instance_mattes_.push_back(intern(name, matte_indices, matte_names_));
        instance_stacks_.push_back(intern(std::move(recipe), recipe_indices, recipes_));
        structure_.add(instance_stacks_.back());
    }
    plan_samples();
    // Asks for every texture now, so that they are decoded together and a bad one is found before any rendering.
    for (const Recipe& recipe : recipes_) {
        std::vector<Surface> scratch;
        flatten(recipe, 1, scratch);
        for (const TextureSlot* slot : scratch[0].material.slots()) {
            if (*slot && !slot->texture->mistake.empty()) throw InputError(slot->texture->mistake);
        }
        for (const Surface& surface : scratch) has_unlit_ |= surface.material.unlit;
        const auto fades = [](const MaterialRef& laid) {
            return laid.spec->opacity.moves() || laid.spec->alpha_cutoff.moves();
        };
        invisible_.push_back(scratch[0].material.is_invisible() && recipe.player == nullptr &&
                             std::ranges::none_of(recipe.specs, fades));
    }
    for (const auto& layer : dissolves_) {
        if (layer.spec->noise_texture) texture_slot(*layer.spec->noise_texture, TextureRole::data, 1, assets);
    }
}

void LayerStacks::plan_samples() {
    const ScenePose grown = graph_.at(1, true);
    std::vector<std::pair<LayerFit*, CoveredShape>> fitted;
    double triangles = 0;
    const auto add = [&](auto& layer, bool base_shows) {
        if (!is_fitted(*layer.spec)) return;
        fitted.emplace_back(&layer.fit, CoveredShape(graph_, grown, layer.fit.owner, layer.fit.instances, base_shows));
        triangles += static_cast<double>(fitted.back().second.triangles());
    };
    for (auto& layer : frosts_) add(layer, false);
    for (auto& layer : dissolves_) add(layer, !layer.spec->up);

    std::map<uint64_t, const CoveredShape::Samples*> by_identity;
    for (auto& [fit, shape] : fitted) {
        // A detailed model among many plain ones keeps its share.
        const double share = std::max(1 / static_cast<double>(fitted.size()), shape.triangles() / triangles);
        const size_t by_area = std::clamp(static_cast<size_t>(share * sample_budget), fewest_samples, most_samples);
        structure_.add(shape.placement(), by_area);
        const CoveredShape::Samples*& samples = by_identity[shape.identity()];
        if (samples == nullptr) samples = &sampled_.emplace_back(SampledShape{std::move(shape), by_area}).samples;
        fit->samples = samples;
    }
}

LayerStacks::Recipe LayerStacks::recipe_for(int instance_index, Lookups& lookups) {
    const Instance& instance = graph_.instances()[instance_index];
    const SceneObject& object = graph_.objects()[instance.object];
    const ObjectSpec& spec = *object.spec;
    Recipe recipe{.own = &object.model->materials[instance.material],
                  .attributes = attributes_of(*instance.primitive),
                  .normal_format = spec.normal_format,
                  .nearest = spec.nearest,
                  .shell = instance.primitive->shell,
                  .catcher = spec.shadow_catcher ? &spec : nullptr};
    if (object.material != nullptr) {
        recipe.own = nullptr;
        recipe.specs.push_back({object.material, lookups.identity(*object.material, false)});
        recipe.attributes.colors = false;
    } else if (object.clip != nullptr && object.clip->materials.contains(instance.material)) {
        recipe.player = &object;
        const auto [known, added] = lookups.clips_transmit.try_emplace({object.clip, instance.material});
        if (added) known->second = ever_transmits(*recipe.own, object.clip->materials.at(instance.material));
        recipe.clip_transmits = known->second;
    }
    lookups.turn_to(instance.object, object);
    for (const MaterialSpec* changes : lookups.overrides[object.model->materials[instance.material].name]) {
        recipe.specs.push_back({changes, lookups.identity(*changes, true)});
    }
    for (const MaterialRef& material : recipe.specs) {
        stack_layers(material.spec->layers, instance.object, instance_index, lookups, recipe.entries);
    }
    for (int owner = instance.object; owner >= 0; owner = graph_.objects()[owner].parent) {
        stack_layers(graph_.objects()[owner].spec->layers, owner, instance_index, lookups, recipe.entries);
    }

    size_t frosts = 0, dissolves = 0;
    for (const StackEntry& entry : recipe.entries) {
        frosts += entry.frost >= 0 ? 1 : entry.blend_frosts.size();
        dissolves += entry.dissolve >= 0 ? 1 : 0;
    }
    if (std::max(frosts, dissolves) > max_layers) {
        throw InputError(
            fmt::format("{}: error: a surface takes at most {} layers of each type", spec.where, max_layers));
    }
    return recipe;
}

void LayerStacks::stack_layers(const std::vector<LayerSpec>& layers, int owner, int instance, Lookups& lookups,
                               std::vector<StackEntry>& entries) {
    const auto use = [&]<class Spec>(const LayerSpec& layer, std::vector<Layer<Spec>>& list) {
        const Spec& spec = std::get<Spec>(layer);
        const auto key = is_fitted(spec) ? std::pair<uint64_t, int>(reinterpret_cast<uintptr_t>(&spec), owner)
                                         : std::pair(lookups.identity(layer), -1);
        const auto [entry, added] = lookups.layers.try_emplace(key, static_cast<int>(list.size()));
        if (added) list.push_back({&spec, {owner}});
        list[entry->second].fit.instances.push_back(instance);
        return entry->second;
    };
    for (const LayerSpec& layer : layers) {
        if (std::holds_alternative<FrostSpec>(layer)) {
            entries.push_back({.frost = use(layer, frosts_)});
            continue;
        }
        const auto& dissolve = std::get<DissolveSpec>(layer);
        StackEntry entry{.dissolve = use(layer, dissolves_)};
        if (dissolve.blend_texture) {
            for (const LayerSpec& inner : dissolve.blend_texture->layers) {
                entry.blend_frosts.push_back(use(inner, frosts_));
            }
        }
        entries.push_back(std::move(entry));
    }
}

LayerStack LayerStacks::flatten(const Recipe& recipe, double frame, std::vector<Surface>& surfaces) const {
    Surface base{recipe.own != nullptr ? *recipe.own : Material(), recipe.attributes};
    if (const SceneObject* player = recipe.player) {
        const auto index = static_cast<int>(recipe.own - player->model->materials.data());
        base.material =
            changed(base.material, index, player->clip, &Clip::materials, graph_.clip_seconds(*player, frame));
    }
    for (const MaterialRef& laid : recipe.specs)
        base.material = with_overrides(base.material, *laid.spec, frame, assets_);
    if (recipe.normal_format) base.material.directx_normals = recipe.normal_format == NormalFormat::directx;
    if (recipe.nearest) {
        for (TextureSlot* slot : base.material.slots()) slot->nearest = recipe.nearest;
    }
    if (const ObjectSpec* catcher = recipe.catcher) {
        if (catcher->shape == Shape::plane || (catcher->mesh && catcher->size.given)) {
            base.fade_scale = vec3(1, 0, 1) / glm::max(catcher->size.at(frame), 1e-18f);
        }
        base.role = Surface::Role::catcher;
        if (recipe.specs.empty()) base.material = {.color = vec3(0.2f), .roughness = 1, .specular = 0};
    }
    base.culls = !base.material.double_sided && base.material.transmission == 0;

    LayerStack stack{.surface = static_cast<int>(surfaces.size())};
    const bool has_alpha = base.material.alpha_mode != AlphaMode::opaque;
    const auto may_be_glass = [](const MaterialRef& laid) { return laid.spec->transmission.moves(); };
    const bool transmits =
        base.material.transmission > 0 || recipe.clip_transmits || std::ranges::any_of(recipe.specs, may_be_glass);
    if (has_alpha || transmits) stack.kind = see_through_kind;
    if (recipe.shell != Shell::none && !base.material.double_sided && !transmits) {
        stack.tier = recipe.shell == Shell::outline ? outline_tier : inside_out_tier;
    }
    surfaces.push_back(std::move(base));

    Attributes uncolored = recipe.attributes;
    uncolored.colors = false;
    const auto add = [&](const Material& material, Surface::Role role, const std::vector<int>& frosts = {}) {
        surfaces.push_back({material, uncolored, role, false, frosts});
        return static_cast<int>(surfaces.size()) - 1;
    };
    // Each layer acts on all the surfaces that the ones below it have made.
    for (const StackEntry& entry : recipe.entries) {
        const std::span below(surfaces.begin() + stack.surface, surfaces.end());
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
        bool has_holes = !spec.blend_texture || spec.border_may_be_clear();
        if (spec.blend_texture) {
            Material blend = with_overrides({}, *spec.blend_texture, frame, assets_);
            scale_uvs(blend, spec.blend_uv_scale.at(frame));
            has_holes = has_holes || blend.alpha_mode != AlphaMode::opaque;
            if (blend.transmission > 0 || spec.blend_texture->transmission.moves()) stack.kind = see_through_kind;
            cut.blend = add(blend, Surface::Role::plain, entry.blend_frosts);
        }
        if (has_holes) {
            cut.inside = add(inside, Surface::Role::inside);
            cut.inside_border = add(border, Surface::Role::inside_border);
            if (stack.kind == opaque_kind) stack.kind = dissolving_kind;
        }
        stack.cuts.push_back(cut);
    }
    stack.needs_any_hit = has_alpha || !stack.cuts.empty();
    stack.glows = std::any_of(surfaces.begin() + stack.surface, surfaces.end(), glows);
    return stack;
}

void LayerStacks::update_surfaces(double frame, FrameData& data) const {
    data.stacks.clear();
    data.surfaces.clear();
    for (const Recipe& recipe : recipes_) data.stacks.push_back(flatten(recipe, frame, data.surfaces));
    number_media(data);
    data.has_frosted_glass = std::ranges::any_of(data.surfaces, [](const Surface& surface) {
        const Material& material = surface.material;
        return material.transmission > 0 &&
               (material.roughness > 0.1f || material.glossiness || !surface.frosts.empty());
    });
}

void LayerStacks::update_layers(const LayerContext& context, FrameData& data) {
    tbb::parallel_for_each(sampled_, [](SampledShape& sampled) {
        if (sampled.samples.points.empty()) sampled.samples = sampled.shape.sample(sampled.by_area);
    });
    data.frosts.resize(frosts_.size());
    data.dissolves.assign(dissolves_.size(), {});
    for (size_t i = 0; i < dissolves_.size(); ++i) {
        if (const auto& noise = dissolves_[i].spec->noise_texture) {
            data.dissolves[i].noise_texture = texture_slot(*noise, TextureRole::data, context.frames[0], assets_);
            data.dissolves[i].noise_texture.nearest = noise->nearest.value_or(false);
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
