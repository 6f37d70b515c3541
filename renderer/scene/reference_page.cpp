#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/frames.h"
#include "reference_introduction.md.h"
#include "scene/reading/form.h"
#include "scene/reading/values.h"
#include "scene/schema.h"

namespace hoarfrost::inline scene {
namespace {

using reading::Field;
using reading::Form;
using Kind = Form::Kind;

std::string limits_table() {
    return fmt::format(
        R"md(## Limits

| What | Limit |
|---|---|
| Picture | {} pixels a side |
| Samples, bounces | {}, {} |
| Frames | {} in a list, numbered within {} of 0 |
| Other numbers | Finite, and within {:.0f} of 0 |
| Layers on one surface | {} of each type, and {} in all |
| Crystals, embers and the like, of all layers together | {} |
| Text in an overlay | {} bytes |
| Models in a catalogue or a reel | {} |
| Scene, preset or `.tres` file | {} MB |
| Values, with aliases, includes and presets written out | {} |
| Nesting of lists and maps | {} |
| Includes or presets that build on each other | {} |
| Passes of a Godot material | {} |
| Tokens in a shader, with macros, includes and calls written out | {}, each of at most {} characters |
| Numbers in one of its arrays or structs, or in its uniforms | {} |
| Its samplers | {} |
| Its operations on single numbers, with short loops unrolled | {} |
| Its loops, at one point of a surface | {} turns and {} operations in all |
| Pixels of a noise texture in a `.tres` file | {} |
| Frames of an import | {} |
| Mistakes listed in one run | {}; bad YAML syntax ends the list early |
)md",
        max_image_side, max_samples, max_bounces, max_frame_count, max_frame_number, max_magnitude, max_layers,
        max_layers_in_all, max_particles, max_text_bytes, max_models, max_scene_bytes / 1'000'000, max_scene_values,
        max_nesting, max_chain, max_passes, max_shader_tokens, max_shader_word, max_shader_numbers, max_shader_samplers,
        max_shader_operations, max_shader_turns, max_shader_work, max_noise_pixels, max_imported_frames, max_mistakes);
}

class PageWriter {
public:
    std::string write() {
        std::string page = reference_introduction_md;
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
                if (parameter.name == "uniforms") return "values ◆";
                if (parameter.name == "set") return "values";
                if (parameter.name == "next_pass") return "list of [layer](#layer)";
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
        if (field.form().takes_name) value += ", or a name";
        std::string initial(parameter.unless_set);
        if (initial.empty() && !field.initial.empty()) initial = fmt::format("`{}`", field.initial);
        std::string doc(parameter.doc);
        if (!parameter.when_true.empty()) doc += fmt::format(" `true` is {}.", parameter.when_true);
        const auto& [rival, other_rival] = parameter.rivals;
        if (!rival.empty())
            doc += fmt::format(" Not with `{}{}{}`.", rival, other_rival.empty() ? "" : "` or `", other_rival);
        return fmt::format("| `{}`{} | {} | {} | {} |\n", parameter.name, parameter.is_extra ? " †" : "", value,
                           initial, doc);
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

}  // namespace hoarfrost::inline scene
