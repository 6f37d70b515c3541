#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/frames.h"
#include "scene/reading/form.h"
#include "scene/reading/values.h"
#include "scene/schema.h"

namespace hoarfrost {
namespace {

using reading::Field;
using reading::Form;
using Kind = Form::Kind;

constexpr std::string_view introduction = R"md(# Scene reference

A scene is a YAML file. Y is up, space is right-handed, lengths are metres and angles are degrees.

```yaml
frames: 1-60
objects:
  - mesh: crate.glb
    layers:
      - frost: {progress: {keys: {1: 0, 60: 1}, ease: in_out}}
```

For completion in an editor, start the file with `# yaml-language-server: $schema=PATH/scene.schema.json`.
This page and [the schema](scene.schema.json) are made from the tables in `renderer/scene/*_tables.h`;
`HOARFROST_UPDATE_DOCS=1 ctest --test-dir build -R scene` writes both again.

## Values

| Value | How to write it |
|---|---|
| Key, choice | Case, `_` and `-` do not matter: `borderHeight` is `border_height`. An unknown key is an error |
| Colour | `"#rgb"`, `"#rrggbb"`, `"#rrggbbaa"` or `[r, g, b]` from 0 to 1, all sRGB; `{linear: [r, g, b]}` may pass 1. A fourth number is alpha. Quote the `#`, which otherwise starts a comment |
| Switch | `true`, `yes` or `on`; `false`, `no` or `off` |
| Path | Relative to the file that names it; `\` reads as `/` |
| Frames | `7`, `1-60`, `1..60`, `1-60x2`, `1,5,10-20`, `-10--1`. `1-60:2` is refused, because farm tools disagree on it |
| Frame number | `####` (a digit each), `%04d` or `$F4` in an output's file name. Of several, the longest counts. Folder names are literal |
| List | A single item needs no brackets |
| `null` | The default, even where a preset or an included file sets the key |

Anchors, aliases and `<<` merges work.

## Keyframes

A value marked ◆ in the tables takes keys:

```yaml
rotation:
  keys:
    1: [0, 0, 0]
    30.5: {value: [0, 90, 0], ease: step}   # a key's own ease leads to the next key
    61: [0, 360, 0]
  ease: in_out
  repeat: loop
```

| Key | Values |
|---|---|
| `keys` | Frames, which may be fractional or negative, and their values. Colours blend in linear light |
| `ease` | `linear` (default), `step`, `in`, `out`, `in_out`, or `[x1, y1, x2, y2]` as in CSS's `cubic-bezier` |
| `repeat` | Before the first key and after the last: `hold` (default), `loop` or `ping_pong`. A loop starts again on its last key's frame |

## Presets

A material or layer starts from its `preset`, and its other keys override the preset's.

```yaml
materials:
  worn_gold: {preset: gold, roughness: 0.4}
objects:
  - shape: torus
    material: worn_gold
    layers:
      - frost: {preset: shipped/frost.tres, progress: 0.5}
      - dissolve: ember
```

A name is sought in the scene's `materials`, then as `NAME.yaml` in a `materials/` folder beside the scene or in its
parent folder, then among the built-in presets. A preset file holds a material's keys or, for a layer, the one key
`frost` or `dissolve`. Of two keys that exclude each other, such as `progress` and `frost_amount`, an override of either
replaces the other.

A `.tres` file is a Godot 3 or 4 material:

| In the file | Here |
|---|---|
| Shader parameters | A frost or dissolve layer, if most are that shader's and one is a name that others are unlikely to have. Unknown ones are left out with a warning. With none saved, the source decides or, if it is missing, its name |
| `res://` | The folder that holds `project.godot`, here and in any path of a scene or of `turntable` |
| `next_pass` | Further layers. Used as a `material`, the file gives all its layers, over its first pass |
| A standard, ORM or spatial material | Its albedo, metallic, roughness, specular, emission, normal map, clearcoat, transparency, culling, unshaded mode, filter, UV scale and offset, and triplanar mapping. An emission map that is added to a colour replaces it |
| A generated noise texture | The built-in noise, with a warning |
| Any other generated texture | An error, unless the scene overrides it |

## Includes and `--set`

`include` lays the scene on other files, in order. `objects` and `lights` append, maps merge, and otherwise the including
file wins. A file that is included twice counts once.

`--set KEY=VALUE` changes the merged scene, and reaches into presets and short forms. Its paths start from the working folder.

| Example | Effect |
|---|---|
| `--set render.samples=16` | Creates `render` if it is missing |
| `--set objects.1.layers.0.frost.seed=7` | Items count from 0; one past the last adds an item |
| `--set objects.crate.position.1=0.5` | Picks an object by `name`, and one component of a vector |
| `--set camera.fov=null` | Goes back to the default |

)md";

std::string limits_table() {
    return fmt::format(R"md(## Limits

| What | Limit |
|---|---|
| Picture | {} pixels a side |
| Samples, bounces | {}, {} |
| Frames | {} in a list, numbered within {} of 0 |
| Other numbers | Finite, and within {:.0f} of 0 |
| Layers on one surface | 4 frost and 4 dissolve |
| Scene, preset or `.tres` file | {} MB |
| Values, with aliases, includes and presets written out | {} |
| Nesting of lists and maps | {} |
| Includes or presets that build on each other | {} |
| Mistakes listed in one run | {}; bad YAML syntax ends the list early |
)md",
                       max_image_side, max_samples, max_bounces, max_frame_count, max_frame_number, max_magnitude,
                       max_scene_bytes / 1'000'000, max_scene_values, max_nesting, max_chain, max_mistakes);
}

class PageWriter {
public:
    std::string write() {
        std::string page(introduction);
        // Describing a section may add others to the list.
        for (size_t done = 0; done < sections_.size();) page += section(*sections_[done++]);
        return page + limits_table();
    }

private:
    std::string link(const Form& form) {
        const auto same = [&](const Form* other) { return other->section.id == form.section.id; };
        if (std::ranges::none_of(sections_, same)) sections_.push_back(&form);
        return fmt::format("[{0}](#{0})", form.section.id);
    }

    std::string type(const Form& form, const Parameter& parameter) {
        switch (form.kind) {
            case Kind::anything:
                return parameter.name == "global_transform" ? "anything" : "name or path";
            case Kind::number:
                return parameter.is_whole ? "whole number" : "number";
            case Kind::whole_number:
                return "whole number";
            case Kind::boolean:
                return "switch";
            case Kind::text:
                return "text";
            case Kind::file:
                return "path";
            case Kind::frames:
                return "frames";
            case Kind::byte_size:
                return "size";
            case Kind::color:
                return "colour";
            case Kind::choice:
                return fmt::format("`{}`", fmt::join(form.choices, "`, `"));
            case Kind::vector:
                return fmt::format("{}{} numbers", parameter.takes_one_number ? "1 or " : "", form.components);
            case Kind::section:
                return link(form);
            case Kind::list:
                return "list of " + type(form.element(), parameter);
            case Kind::by_name:
                return "map of " + type(form.element(), parameter);
        }
        return "";
    }

    std::string row(const Field& field) {
        const Parameter& parameter = field.parameter;
        std::string value = type(field.form(), parameter);
        if (const std::string range = reading::range_text(parameter); !range.empty()) value += ", " + range;
        if (field.form().animated) value += " ◆";
        std::string initial(parameter.unless_set);
        if (initial.empty() && !field.initial.empty()) initial = fmt::format("`{}`", field.initial);
        std::string doc(parameter.doc);
        if (!parameter.when_true.empty()) doc += fmt::format(" `true` is {}.", parameter.when_true);
        const auto& [rival, other_rival] = parameter.rivals;
        if (!rival.empty())
            doc += fmt::format(" Not with `{}{}{}`.", rival, other_rival.empty() ? "" : "` or `", other_rival);
        return fmt::format("| `{}` | {} | {} | {} |\n", parameter.name, value, initial, doc);
    }

    std::string section(const Form& form) {
        std::string text = fmt::format("## {}\n\n{}\n\n", form.section.id, form.section.doc);
        if (form.section.id == "blend") return text + "A material has the keys under [material](#material).\n\n";
        text += "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
        for (const Field& field : form.fields) text += row(field);
        return text + "\n";
    }

    std::vector<const Form*> sections_{&reading::scene_form()};
};

}  // namespace

std::string reference_page() { return PageWriter().write(); }

}  // namespace hoarfrost
