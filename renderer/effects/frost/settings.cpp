#include "effects/frost/frost.h"

namespace hoarfrost {

LayerType frost_type() {
    return {.section = {"frost", "a frost layer",
                        "Frost that grows over the surface below. A name or file alone stands for `preset`.", "preset"},
            .make = std::make_unique<Frost>,
            .pass = "frost",
            .telling_uniforms = {"frost_amount", "frost_scale", "rim_only", "ground_bias", "film_color", "film_opacity",
                                 "edge_glow_color"}};
}

std::vector<Setting> Frost::settings() {
    using P = Parameter;
    // clang-format off
    return {
        {&frost_amount, P("frost_amount", "The shader's own control: 0 is bare, 1 is the most.").shareable()},
        {&progress, P("progress", "Fitted to the object: 0 is untouched, 1 is fully frosted. Lengths left unset then scale with the object.").unit().shareable().instead_of("frost_amount").otherwise("unset")},
        {&origin, P("origin", "The point, in the pattern's space, that the frost spreads from.").otherwise("unset")},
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
    };
    // clang-format on
}

std::vector<const void*> Frost::telling_values() const {
    if (!progress.given) return {};
    return {&frost_scale, &ground_height};
}

}  // namespace hoarfrost
