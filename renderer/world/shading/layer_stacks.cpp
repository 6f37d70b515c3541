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

namespace hoarfrost::inline world {
namespace {

// The index of the value, which is added if new.
template <class T>
uint32_t intern(T value, std::map<T, uint32_t>& indices, std::vector<T>& values) {
    const auto [entry, added] = indices.try_emplace(value, static_cast<uint32_t>(values.size()));
    if (added) values.push_back(std::move(value));
    return entry->second;
}

bool reads_model(const LayerSpec& layer) {
    const SurfaceEffect* effect = surface_effect_of(layer.get());
    return effect != nullptr && effect->traits.reads_model;
}

bool glows(const Surface& surface) {
    return max_component(surface.material.emission) > 0 || surface.material.unlit || !surface.overlays.empty() ||
           surface.has_lit_overlay;
}

// A shell's culled side, or a blended one, is a hole by the shader's own account.
void hand_to_shader(Surface& surface, int layer, const SurfaceEffect::Traits& traits, bool is_shell, bool keeps_model) {
    const bool is_one_sided = traits.shows_front != traits.shows_back;
    const bool has_holes = traits.has_alpha || (is_shell && is_one_sided);
    if (keeps_model) surface.model = std::make_shared<Material>(std::move(surface.material));
    surface.material = {.color = vec3(0),
                        .alpha_mode = traits.blends ? AlphaMode::blend
                                      : has_holes   ? AlphaMode::mask
                                                    : AlphaMode::opaque,
                        .double_sided = !is_one_sided};
    surface.shader = layer;
    surface.has_lit_overlay = traits.glows;
    surface.culls = is_one_sided && !is_shell && !traits.blends;
    surface.culls_front = !traits.shows_front;
}

// A shell that shows only its inside is an outline, and one that is seen through must not dim the light within.
unsigned tier_for(const SurfaceEffect::Traits& traits, bool is_shell) {
    if (!traits.shows_front) return is_shell ? outline_tier : inside_out_tier;
    return is_shell && traits.blends ? veil_tier : plain_tier;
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

// Of the first node of that name in the covered models, at rest, in the owner's space.
vec3 find_place(const SceneGraph& graph, const Covered& covered, const std::string& name) {
    const auto object_of = [&](int instance) { return graph.instances()[instance].object; };
    const auto holder = std::ranges::find_if(covered.instances, [&](int instance) {
        return !matching_nodes(*graph.objects()[object_of(instance)].model, name).empty();
    });
    const int index = object_of(holder != covered.instances.end() ? *holder : covered.instances[0]);
    const SceneObject& object = graph.objects()[index];
    const vec4 in_model = object.rest->to_model[find_nodes(object.spec->where, *object.model, name)[0]][3];
    if (index == covered.owner) return in_model;
    const ScenePose grown = graph.at(1, true);
    return glm::inverse(grown.to_world[covered.owner]) * grown.to_world[index] * in_model;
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

    template <class Spec, class... Options>
    uint64_t identity(const Spec& spec, Options... options) {
        const auto [entry, added] = identities.try_emplace(&spec);
        if (added) entry->second = identity_of(spec, options...);
        return entry->second;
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
    count_particles();
    plan_samples();
    const bool any_anchored =
        std::ranges::any_of(layers_, [](const UsedLayer& layer) { return layer.effect->is_anchored(); });
    if (any_anchored) {
        const ScenePose grown = graph.at(1, true);
        for (size_t i = 0; i < grown.to_world.size(); ++i) structure_.add(grown.to_world[i], grown.sizes[i]);
    }
    // Asks for every texture now, so that they are decoded together and a bad one is found before any rendering.
    for (const Recipe& recipe : recipes_) {
        std::vector<Surface> scratch;
        const LayerStack stack = flatten(recipe, 1, scratch);
        structure_.add(stack.kind);
        if (any_anchored) structure_.add(scratch[0].material.opacity, scratch[0].material.alpha_cutoff);
        for (const Cut& cut : stack.cuts) structure_.add(cut.opens);
        require_textures(scratch[0].model ? *scratch[0].model : scratch[0].material);
        for (const Surface& surface : scratch) has_unlit_ |= surface.material.unlit;
        const auto fades = [](const MaterialRef& laid) {
            return laid.spec->opacity.moves() || laid.spec->alpha_cutoff.moves();
        };
        invisible_.push_back(scratch[0].material.is_invisible() && recipe.player == nullptr &&
                             std::ranges::none_of(recipe.specs, fades));
    }
    for (UsedLayer& layer : layers_) {
        layer.effect->for_each_setting([&]<class T>(const Parameter& /*parameter*/, const T& value) {
            if constexpr (std::is_same_v<T, Place>) {
                if (!value.node.empty())
                    structure_.add(layer.covered.named_place = find_place(graph, layer.covered, value.node));
            }
        });
        layer.effect->request_textures(assets);
    }
}

void LayerStacks::count_particles() {
    int64_t count = 0;
    for (const UsedLayer& layer : layers_) {
        filters_highlights_ |= layer.effect->has_hot_edges();
        if ((count += layer.effect->particle_count()) <= max_particles) continue;
        throw InputError(
            fmt::format("{}: error: with this object's layers, the scene passes the limit of {} crystals, embers "
                        "and the like; ask for fewer, or put one layer on a group of the objects",
                        graph_.objects()[layer.covered.owner].spec->where, max_particles));
    }
    has_particles_ = count > 0;
}

void LayerStacks::plan_samples() {
    const ScenePose grown = graph_.at(1, true);
    std::vector<std::pair<Covered*, CoveredShape>> fitted;
    double triangles = 0;
    for (auto& [effect, pass, covered, kernel] : layers_) {
        if (!effect->is_fitted()) continue;
        fitted.emplace_back(&covered,
                            CoveredShape(graph_, grown, covered.owner, covered.instances, effect->shows_underside()));
        triangles += static_cast<double>(fitted.back().second.triangles());
    }

    std::map<uint64_t, const CoveredShape::Samples*> by_identity;
    for (auto& [covered, shape] : fitted) {
        // A detailed model among many plain ones keeps its share.
        const double share = std::max(1 / static_cast<double>(fitted.size()), shape.triangles() / triangles);
        const size_t by_area = std::clamp(static_cast<size_t>(share * sample_budget), fewest_samples, most_samples);
        structure_.add(shape.placement(), by_area);
        const CoveredShape::Samples*& samples = by_identity[shape.identity()];
        if (samples == nullptr) samples = &sampled_.emplace_back(SampledShape{std::move(shape), by_area}).samples;
        covered->samples = samples;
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
                  .catcher = spec.shadow_catcher ? &spec : nullptr,
                  .casts_shadows = spec.shadows};
    const Coating coating = graph_.coating_of(instance);
    if (coating.shader != nullptr) {
        recipe.shader = use_layer(*coating.shader, instance.object, instance_index, lookups);
        recipe.is_shell = instance.shell >= 0;
        recipe.catcher = nullptr;
        recipe.reads_model =
            reads_model(*coating.shader) ||
            std::ranges::any_of(coating.layers, [](const Coating::Laid& laid) { return reads_model(*laid.layer); });
    }
    const MaterialSpec* replacement = coating.replacement;
    if (replacement != nullptr) {
        if (!replacement->shader || !recipe.reads_model) recipe.own = nullptr;
        recipe.specs.push_back({replacement, lookups.identity(*replacement, false)});
    }
    if (replacement != nullptr || coating.shader != nullptr) recipe.attributes.colors = false;
    for (const Clip* clip : object.clips) {
        if (replacement != nullptr || !clip->materials.contains(instance.material)) continue;
        recipe.player = &object;
        const auto [known, added] = lookups.clips_transmit.try_emplace({clip, instance.material});
        if (added) known->second = ever_transmits(*recipe.own, clip->materials.at(instance.material));
        recipe.clip_transmits |= known->second;
    }
    for (const MaterialSpec* changes : coating.overrides)
        recipe.specs.push_back({changes, lookups.identity(*changes, true)});
    for (const auto& [layer, owner] : coating.layers) {
        StackBuilder::Entry entry{use_layer(*layer, owner, instance_index, lookups)};
        if (const MaterialSpec* material = (*layer)->material()) {
            for (const LayerSpec& inner : material->layers)
                entry.on_material.push_back(use_layer(inner, owner, instance_index, lookups));
        }
        recipe.entries.push_back(std::move(entry));
    }
    require_room(recipe, spec);
    return recipe;
}

void LayerStacks::require_room(const Recipe& recipe, const ObjectSpec& spec) const {
    std::map<const LayerType*, int> counts;
    int all = 0;
    const auto count = [&](int layer) {
        if (++counts[layers_[layer].effect->type] <= max_layers && ++all <= max_overlays) return;
        throw InputError(fmt::format("{}: error: a surface takes at most {} layers of each type, and {} in all",
                                     spec.where, max_layers, max_overlays));
    };
    for (const StackBuilder::Entry& entry : recipe.entries) {
        count(entry.layer);
        std::ranges::for_each(entry.on_material, count);
    }
}

int LayerStacks::use_layer(const LayerSpec& layer, int owner, int instance, Lookups& lookups) {
    const Effect& effect = effect_of(layer);
    const auto key = effect.is_fitted() || effect.is_anchored()
                         ? std::pair<uint64_t, int>(reinterpret_cast<uintptr_t>(&effect), owner)
                         : std::pair(lookups.identity(layer), -1);
    const auto [entry, added] = lookups.layers.try_emplace(key, static_cast<int>(layers_.size()));
    if (added) {
        const std::string_view pass = effect.type->pass;
        layers_.push_back({&effect, pass.empty() ? -1 : layer_pass_index(pass_named(pass)), {owner}});
    }
    layers_[entry->second].covered.instances.push_back(instance);
    return entry->second;
}

Surface LayerStacks::base_surface(const Recipe& recipe, double frame) const {
    Surface base{recipe.own != nullptr ? *recipe.own : Material(), recipe.attributes};
    if (const SceneObject* player = recipe.player) {
        const auto index = static_cast<int>(recipe.own - player->model->materials.data());
        const Playing now = graph_.playing(*player, frame).back();
        base.material = changed(base.material, index, now.clip, &Clip::materials, now.seconds);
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
    if (recipe.shader >= 0) hand_to_shader(base, recipe.shader, traits_of(recipe), recipe.is_shell, recipe.reads_model);
    return base;
}

const SurfaceEffect::Traits& LayerStacks::traits_of(const Recipe& recipe) const {
    return surface_effect_of(layers_[recipe.shader].effect)->traits;
}

LayerStack LayerStacks::flatten(const Recipe& recipe, double frame, std::vector<Surface>& surfaces) const {
    Surface base = base_surface(recipe, frame);
    LayerStack stack{.surface = static_cast<int>(surfaces.size())};
    const bool has_alpha = base.material.alpha_mode != AlphaMode::opaque;
    const auto may_be_glass = [](const MaterialRef& laid) { return laid.spec->transmission.moves(); };
    const bool transmits = recipe.shader < 0 && (base.material.transmission > 0 || recipe.clip_transmits ||
                                                 std::ranges::any_of(recipe.specs, may_be_glass));
    if (has_alpha || transmits) stack.kind = see_through_kind;
    if (recipe.shell != Shell::none && !base.material.double_sided && !transmits) {
        stack.tier = recipe.shell == Shell::outline ? outline_tier : inside_out_tier;
    }
    if (recipe.shader >= 0 && stack.tier == plain_tier) stack.tier = tier_for(traits_of(recipe), recipe.is_shell);
    if (!recipe.casts_shadows && stack.tier != outline_tier) stack.tier = veil_tier;
    surfaces.push_back(std::move(base));

    for (const StackBuilder::Entry& entry : recipe.entries) {
        const UsedLayer& layer = layers_[entry.layer];
        StackBuilder below(stack, surfaces, entry, layer.pass, frame, assets_);
        layer.effect->stack(below);
    }
    stack.surfaces_end = static_cast<int>(surfaces.size());
    stack.needs_any_hit = has_alpha || !stack.cuts.empty();
    stack.glows = std::any_of(surfaces.begin() + stack.surface, surfaces.end(), glows);
    return stack;
}

void LayerStacks::update_surfaces(double frame, FrameData& data) const {
    data.stacks.clear();
    data.surfaces.clear();
    for (const Recipe& recipe : recipes_) data.stacks.push_back(flatten(recipe, frame, data.surfaces));
    number_media(data);
    data.has_rough_glass = std::ranges::any_of(data.surfaces, [](const Surface& surface) {
        const Material& material = surface.material;
        return material.transmission > 0 &&
               (material.roughness > 0.1f || material.glossiness || !surface.overlays.empty());
    });
}

void LayerStacks::study_shapes(const RestScene& rest, std::string_view instruction_set) {
    tbb::parallel_for_each(sampled_,
                           [](SampledShape& sampled) { sampled.samples = sampled.shape.sample(sampled.by_area); });
    const ScenePose grown = graph_.at(1, true);
    tbb::parallel_for_each(layers_, [&](UsedLayer& layer) {
        layer.kernel = &layer.effect->kernel_for(instruction_set);
        if (!layer.effect->is_anchored()) return;
        Covered& covered = layer.covered;
        covered.plan = layer.effect->plan(RestShape(rest, covered.instances, grown.to_world[covered.owner]));
    });
}

void LayerStacks::update_layers(const PlacedBlock& block, FrameData& data) const {
    data.layers.resize(layers_.size());
    tbb::parallel_for(0, static_cast<int>(layers_.size()), [&](int i) {
        const auto& [effect, pass, covered, kernel] = layers_[i];
        data.layers[i] = {.kernel = kernel, .pass = pass};
        effect->prepare({block, covered, *kernel, i}, data.layers[i]);
    });
}

std::vector<LayerParticles> LayerStacks::particles(const PlacedBlock& block) const {
    std::vector<LayerParticles> all(layers_.size());
    tbb::parallel_for(0, static_cast<int>(layers_.size()), [&](int i) {
        const auto& [effect, pass, covered, kernel] = layers_[i];
        all[i] = {.host = covered.instances[0], .pass = pass};
        if (effect->particle_count() > 0) effect->add_particles({block, covered, *kernel, i}, all[i].particles);
    });
    return all;
}

}  // namespace hoarfrost::inline world
