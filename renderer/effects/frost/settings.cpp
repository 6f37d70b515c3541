#include <fmt/format.h>

#include "effects/frost/frost.h"

#include "scene/reading/checks.h"

namespace hoarfrost {

LayerType frost_type() {
    return {.section = {"frost", "a frost layer",
                        "Frost that grows over the surface below. A name or file alone stands for `preset`.", "preset"},
            .make = std::make_unique<Frost>,
            .pass = "frost",
            .original = 0x52f6f3b141eb05d0,
            .telling_uniforms = {"frost_amount", "frost_scale", "rim_only", "ground_bias", "film_color", "film_opacity",
                                 "edge_glow_color"}};
}

std::vector<Setting> Frost::settings() {
    using P = Parameter;
    // clang-format off
    return {
        {&frost_amount, P("frost_amount", "The shader's own control: 0 is bare, 1 is the most.").shareable()},
        {&progress, P("progress", "Fitted to the object: 0 is untouched, 1 is fully frosted. Lengths left unset then scale with the object.").unit().shareable().instead_of("frost_amount").otherwise("unset").extra()},
        {&origin, P("origin", "The point in the pattern's space, or the node or bone, that the frost spreads from.").otherwise("unset").extra()},
        {&opacity, P("opacity", "Scales the coverage.").at_least(0).shareable()},
        {&frost_scale, P("frost_scale", "Ferns in one unit of length.").positive()},
        {&seed, P("seed", "Picks another pattern.").whole()},
        {&rim_only, P("rim_only", "At 1, frost shows only towards the silhouette.").at_least(0).shareable()},
        {&ground_bias, P("ground_bias", "Makes low parts frost first.").shareable()},
        {&ground_height, P("ground_height", "The world height at which `ground_bias` levels off.").positive().shareable()},
        {&surface_offset, P("surface_offset", "Accepted, and changes nothing: layers cannot z-fight.").unseen()},
        {&film_color, P("film_color", "The thin ice between the ferns.")},
        {&film_opacity, P("film_opacity", "The coverage of that ice.").at_least(0).shareable()},
        {&frost_color, P("frost_color", "The ferns and grain.")},
        {&edge_glow_color, P("edge_glow_color", "The glow at the growing edge.").shareable()},
        {&emission, P("emission", "The strength of the glow.").at_least(0).shareable()},
        {&space, P("space", "`model` is the whole model in metres; `mesh` is the vertex coordinates that Godot sees, and the default for a `.tres`.")},
        {&pattern, P("pattern", "A `crust` has relief, turns any colour cold, and travels as one front. Its lengths are shares of the object's longest side.").extra()},
        {&direction, P("direction", "The way that a crust travels, in the world's axes as the object stands in frame 1, unless it has an `origin`.").otherwise("everywhere at once").extra()},
        {&raggedness, P("raggedness", "The depth of the bays in a crust's front.").within(0, 10).extra()},
        {&powder, P("powder", "How much of a crust is solid `frost_color`. Tops get the most.").unit().extra()},
        {&feathers, P("feathers", "The strength of the feathers drawn on a crust.").unit().extra()},
        {&cracks, P("cracks", "The strength of a crust's facets, and of the cracks that seem to lie within it.").unit().extra()},
        {&patchiness, P("patchiness", "How much of the surface a crust leaves bare.").unit().extra()},
        {&settling, P("settling", "At 1, a crust and its crystals lie only where they could fall from above.").unit().extra()},
        {&relief, P("relief", "The strength of a crust's bumps.").within(0, 4).extra()},
        {&roughness, P("roughness", "Of a crust and of crystals.").unit().extra()},
        {&crystals, P("crystals", "How many stand on an object of a cube's build. A slimmer one gets fewer.").within(0, max_particles).extra()},
        {&crystal_shape, P("crystal_shape", "Barbed blades, spikes or rounded lumps.").extra()},
        {&crystal_length, P("crystal_length", "Of a typical crystal, as a share of the object's longest side.").within(0, 0.2).extra()},
        {&crystal_edges, P("crystal_edges", "How strongly crystals prefer edges, and grow longer there.").unit().extra()},
        {&icicles, P("icicles", "At most this many hang from overhangs.").within(0, 10'000).extra()},
        {&icicle_length, P("icicle_length", "Of a typical icicle, as a share of the object's longest side.").within(0, 0.5).extra()},
        {&shards, P("shards", "At most this many large prisms of ice stand in clusters on the upper side.").within(0, 10'000).extra()},
        {&shard_length, P("shard_length", "Of a typical shard, as a share of the object's longest side.").within(0, 0.5).extra()},
        {&mist, P("mist", "How many puffs of cold air sink from a crust.").within(0, 500).extra()},
        {&motes, P("motes", "How many specks of ice drift from a crust.").within(0, 100'000).extra()},
        {&noise_loop, P("noise_loop", "Frames after which mist and motes are back where they began; 0 is never.").at_least(0).extra()},
        {&glints, P("glints", "Facets that flash in turn as the object or the camera moves.").within(0, 50'000).extra()},
    };
    // clang-format on
}

void Frost::check(const reading::Check& check) const {
    if (is_anchored() && seed.moves()) check.fail("seed", "the seed of a crust or of crystals takes no keys");
    if (is_crust() && ground_bias.ever([](float bias) { return bias != 0; })) {
        check.fail("ground_bias", "a crust has no 'ground_bias'",
                   "to frost low parts first, write 'direction: [0, 1, 0]'");
    }
    for (const auto& [key, used] :
         {std::pair("direction", direction.has_value()), {"mist", mist > 0}, {"motes", motes > 0}}) {
        if (used && !is_crust())
            check.fail(key, fmt::format("only a crust has '{}'", key),
                       "add 'pattern: crust', or start from 'preset: hoarfrost'");
    }
}

std::vector<const void*> Frost::telling_values() const {
    if (!progress.given) return {};
    return {&frost_scale, &ground_height};
}

}  // namespace hoarfrost
