#include "scene/reading/form.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scene/names.h"
#include "scene/reading/values.h"
#include "scene/scene_tables.h"

namespace hoarfrost::inline scene::reading {
namespace {

using Kind = Form::Kind;

template <class T>
const Form& form_of();

template <class T>
struct Tag {};

// The value as YAML, for those that have a default worth telling.
template <class T>
std::string initial_text(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
        return fmt::format("{}", value);
    } else if constexpr (std::is_enum_v<T>) {
        return choices(value)[static_cast<size_t>(value)];
    } else {
        return "";
    }
}

template <int size, class T>
std::string initial_text(const glm::vec<size, T>& value) {
    return fmt::format("[{}]", fmt::join(&value.x, &value.x + size, ", "));
}

std::string initial_text(const Color& color) {
    const auto encoded = [&](int channel) { return std::round(1000 * linear_to_srgb(color.rgb[channel])) / 1000; };
    return initial_text(vec3(encoded(0), encoded(1), encoded(2)));
}

std::string initial_text(const FrameList& frames) { return format_frames(frames); }

template <class T>
std::string initial_text(const Animated<T>& track) {
    return initial_text(track.constant);
}

template <class Spec, class T>
Field make_field(T Spec::* member, const Parameter& parameter) {
    static const Spec defaults{};
    return {parameter, form_of<T>, initial_text(defaults.*member)};
}

template <class T>
Field make_field(Unkept<T> /*member*/, const Parameter& parameter) {
    return {parameter, form_of<T>};
}

Form describe(Tag<Anything> /*tag*/) { return {Kind::anything}; }
Form describe(Tag<ShaderSpec> /*tag*/) { return {Kind::anything}; }
Form describe(Tag<float> /*tag*/) { return {Kind::number}; }
Form describe(Tag<int> /*tag*/) { return {Kind::whole_number}; }
Form describe(Tag<bool> /*tag*/) { return {Kind::boolean}; }
Form describe(Tag<std::string> /*tag*/) { return {Kind::text}; }
Form describe(Tag<Path> /*tag*/) { return {Kind::file}; }
Form describe(Tag<FrameList> /*tag*/) { return {Kind::frames}; }
Form describe(Tag<uint64_t> /*tag*/) { return {Kind::byte_size}; }
Form describe(Tag<Color> /*tag*/) { return {Kind::color}; }

template <class Spec>
Form describe(Tag<ByName<Spec>> /*tag*/) {
    return {.kind = Kind::by_name, .element = form_of<Spec>};
}

template <class T>
    requires std::is_enum_v<T>
Form describe(Tag<T> /*tag*/) {
    return {.kind = Kind::choice, .choices = choices(T{})};
}

template <int size, class T>
Form describe(Tag<glm::vec<size, T>> /*tag*/) {
    return {.kind = Kind::vector, .components = size, .element = form_of<T>};
}

template <class T>
Form describe(Tag<std::vector<T>> /*tag*/) {
    return {.kind = Kind::list, .element = form_of<T>};
}

template <class T>
Form describe(Tag<std::optional<T>> /*tag*/) {
    return form_of<T>();
}

template <class T>
Form describe(Tag<Animated<T>> /*tag*/) {
    Form form = form_of<T>();
    form.animated = true;
    return form;
}

template <Tabled Spec>
Form describe(Tag<Spec> /*tag*/) {
    Form form{.kind = Kind::section, .section = Table<Spec>::section};
    Table<Spec>::rows(
        [&](auto member, const Parameter& parameter) { form.fields.push_back(make_field(member, parameter)); });
    return form;
}

Form describe(Tag<Place> /*tag*/) {
    Form form = form_of<Animated<vec3>>();
    form.takes_name = true;
    return form;
}

Form describe(Tag<Blend> /*tag*/) {
    Form form = form_of<MaterialSpec>();
    form.section = {"blend", "a material",
                    "A colour, a texture or a material, whose layers may cover it but not cut it. "
                    "A colour or a texture is matte.",
                    "preset", true};
    return form;
}

// For the forms that no C++ type stands for.
FormGetter kept(Form form) {
    return [kept = std::make_shared<Form>(std::move(form))]() -> const Form& { return *kept; };
}

Form describe(const LayerType& type) {
    Form form{.kind = Kind::section, .section = type.section};
    form.fields.push_back(make_field(Unkept<Anything>{}, preset_parameter));
    type.make()->for_each_setting([&]<class T>(const Parameter& parameter, const T& value) {
        if constexpr (std::is_same_v<T, Choice>) {
            form.fields.push_back(
                {parameter, kept({.kind = Kind::choice, .choices = value.words}), value.words[value.index]});
        } else {
            form.fields.push_back({parameter, form_of<T>, initial_text(value)});
        }
    });
    return form;
}

Form describe(Tag<LayerSpec> /*tag*/) {
    Form form{.kind = Kind::section,
              .section = {"layer", "a layer",
                          "One effect, under the key of its type. A type or a preset may stand alone.", "preset"}};
    form.fields.push_back(make_field(Unkept<Anything>{}, preset_parameter));
    for (const LayerType* type : layer_types()) {
        if (!type->runs_source)
            form.fields.push_back({Parameter(type->section.id, type->section.doc), kept(describe(*type))});
    }
    const auto add = [&](auto member, const Parameter& parameter) {
        form.fields.push_back(make_field(member, parameter));
    };
    add(Unkept<Anything>{}, shader_parameter);
    shader_rows(add);
    add(Unkept<Anything>{}, Parameter("next_pass", "Layers that come with this one, and lie over it."));
    return form;
}

template <class T>
const Form& form_of() {
    static const Form form = describe(Tag<T>{});
    return form;
}

}  // namespace

const Field* Form::field(std::string_view name) const {
    for (const Field& candidate : fields) {
        if (same_name(candidate.parameter.name, name)) return &candidate;
    }
    return nullptr;
}

std::vector<std::string> Form::field_names() const {
    std::vector<std::string> names;
    names.reserve(fields.size());
    for (const Field& each : fields) names.emplace_back(each.parameter.name);
    return names;
}

bool Form::are_rivals(std::string_view first, std::string_view second) const {
    const auto excludes = [](const Field& one, const Field& other) {
        return std::ranges::contains(one.parameter.rivals, other.parameter.name);
    };
    const Field* a = field(first);
    const Field* b = field(second);
    return a != nullptr && b != nullptr && (excludes(*a, *b) || excludes(*b, *a));
}

Diagnostic unknown_key(const std::string& key, const SourceLocation& place, const Form& form) {
    Diagnostic mistake{place, fmt::format("{} has no parameter '{}'", form.section.noun, key),
                       suggestion(key, form.field_names())};
    std::vector<std::string_view> owners;
    for (const Field& field : form.fields) {
        if (field.form().field(key) != nullptr) owners.push_back(field.parameter.name);
    }
    if (!owners.empty()) mistake.hint = fmt::format("it belongs under '{}'", fmt::join(owners, "' or '"));
    for (const LayerType* type : layer_types()) {
        for (const auto& [expected, hint] : type->hints) {
            if (form.section.id == type->section.id && same_name(key, expected)) mistake.hint = hint;
        }
    }
    if (key.contains(':')) mistake.hint = "a key needs a space after its ':'";
    if (to_number(key)) mistake.hint = "decimals take a point, as in 0.5, and frames go under 'keys'";
    return mistake;
}

const Form& scene_form() { return form_of<Scene>(); }
const Form& layer_form() { return form_of<LayerSpec>(); }

}  // namespace hoarfrost::inline scene::reading
