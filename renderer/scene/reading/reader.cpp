#include "scene/reading/reader.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "scene/names.h"
#include "scene/reading/checks.h"
#include "scene/reading/passes.h"
#include "scene/reading/values.h"
#include "scene/scene_tables.h"

namespace hoarfrost::inline scene::reading {
namespace {

// A plane's [x, z] as [x, 1, z], in a value or throughout a track.
void widen_pairs(Node& node) {
    if (node.is_list() && node.items().size() == 2) {
        node.edit_items().insert(node.edit_items().begin() + 1, Node(Node::Kind::scalar, node.place, "1"));
    } else if (node.is_map()) {
        for (Node& item : node.edit_items()) widen_pairs(item);
    }
}

void widen_plane_size(Node& object) {
    const Node* shape = object.find("shape");
    if (shape == nullptr || !same_name(shape->text, "plane")) return;
    for (Node& item : object.edit_items()) {
        if (same_name(item.key, "size")) widen_pairs(item);
    }
}

// Speaks of a lone value as 'background', not as the keys that it stands for.
void check_lone_background(const Node& node, const Parameter& parameter) {
    if (node.is_map() || node.is_null() || Path(node.text).has_extension()) return;
    if (node.is_scalar() && !nearest_name(node.text, choices(BackgroundSpec::Kind{})).empty()) return;
    try {
        Color color;
        read_value(node, parameter, color);
    } catch (Diagnostic& mistake) {
        if (mistake.hint.empty()) mistake.hint = "or write environment or transparent";
        throw;
    }
}

size_t count_values(const Node& node) {
    size_t count = 1;
    for (const Node& item : node.items()) count += count_values(item);
    return count;
}

// One `read` for each type of member. Each fills `out` or throws a Diagnostic.
class Reader {
public:
    Reader(Documents& documents, const Overrides& overrides)
        : documents_(documents), report_(documents.report), overrides_(overrides) {}

    Scene read_all() {
        scene_.file = documents_.scene_file();
        scene_.camera.where = documents_.root.place.where();
        read_fields(checked_keys(documents_.root, scene_form()), scene_form(), scene_);
        settle_outputs();
        scene_.sources = documents_.files();
        return std::move(scene_);
    }

private:
    const FrameList& frames() const {
        return overrides_.frames && !overrides_.frames->empty() ? *overrides_.frames : scene_.frames;
    }

    void settle_outputs() {
        const Field& field = *scene_form().field("output");
        const Node* written = documents_.root.find("output");
        if (written != nullptr && written->is_null()) report_.add(mismatch(*written, "output", "a path or a list"));
        if (scene_.outputs.empty()) {
            read(Node(Node::Kind::map, documents_.root.place), field.parameter, field.form().element(),
                 scene_.outputs.emplace_back());
        }
        if (!overrides_.outputs.empty()) {
            scene_.overridden_outputs = std::exchange(scene_.outputs, {});
            output_places_.clear();
        }
        for (const Path& path : overrides_.outputs) {
            const Node map = wrapped("path", Node(Node::Kind::scalar, {&documents_.add_option("-o", path.string())}));
            scene_.outputs.push_back({tidied(path)});
            output_places_.push_back(map.place);
            complete({report_, map, frames(), true}, scene_.outputs.back());
        }
        check_output_paths(documents_, scene_.outputs, output_places_, frames());
    }

    // The map without the entries that are unknown, repeated or outdone by a rival.
    Node checked_keys(const Node& map, const Form& form) {
        Node result = map;
        result.assign(Node(Node::Kind::map, map.place));
        for (const Node& item : map.items()) {
            if (form.field(item.key) == nullptr) {
                report_.add(unknown_key(item.key, item.key_place, form));
                continue;
            }
            const auto clash = std::ranges::find_if(result.items(), [&](const Node& earlier) {
                const bool both_set = earlier.kind != Node::Kind::unset && item.kind != Node::Kind::unset;
                return same_name(earlier.key, item.key) || (both_set && form.are_rivals(earlier.key, item.key));
            });
            if (clash == result.items().end()) {
                result.edit_items().push_back(item);
            } else if (!item.inherited) {
                report_.add({item.key_place,
                             same_name(clash->key, item.key)
                                 ? fmt::format("'{}' is given twice, once as '{}'", item.key, clash->key)
                                 : fmt::format("'{}' and '{}' cannot both be given", clash->key, item.key),
                             "remove one of them"});
            }
        }
        return result;
    }

    // A section in its long form, laid on its preset.
    Node section_map(const Node& node, const Parameter& parameter, const Form& form) {
        const Node map = long_form(node, form);
        if (!map.is_map())
            throw mismatch(node, parameter.name, fmt::format("a map that describes {}", form.section.noun));
        Node whole = map;
        report_.attempt([&] { whole = documents_.with_preset(map, form); });
        return checked_keys(whole, form);
    }

    template <class Spec>
    void read_fields(const Node& map, const Form& form, Spec& spec) {
        auto field = form.fields.begin();
        Table<Spec>::rows(
            [&](auto member, const Parameter& /*parameter*/) { read_field(map, *field++, spec, member); });
    }

    template <class Spec, class T>
    void read_field(const Node& map, const Field& field, Spec& spec, T Spec::* member) {
        read_entry(map, field, spec.*member);
    }

    template <class Spec, class T>
    void read_field(const Node& map, const Field& field, Spec& /*spec*/, Unkept<T> /*member*/) {
        T unkept;
        read_entry(map, field, unkept);
    }

    void read_field(const Node& map, const Field& /*field*/, MaterialSpec& spec, ShaderSpec MaterialSpec::* member) {
        if (map.find("shader") != nullptr) report_.attempt([&] { spec.*member = {shader_of(map, true)}; });
    }

    static void read_field(const Node& /*map*/, const Field& /*field*/, MaterialSpec& /*spec*/,
                           Unkept<ByName<Anything>> /*uniforms*/) {}

    template <class Spec>
    void read_field(const Node& map, const Field& field, Spec& spec, std::vector<LayerSpec> Spec::* member) {
        if (const Node* layers = map.find(field.parameter.name)) read_layers(*layers, map, spec.*member);
    }

    template <class T>
    void read_entry(const Node& map, const Field& field, T& out) {
        if (const Node* node = map.find(field.parameter.name)) {
            documents_.spend(1, node->place);
            report_.attempt([&] { read(*node, field.parameter, field.form(), out); });
        } else if (field.parameter.is_required) {
            report_.add({map.place, fmt::format("'{}' is missing", field.parameter.name)});
        }
    }

    template <class T>
    void read(const Node& node, const Parameter& parameter, const Form& form, T& out) {
        if constexpr (Tabled<T>) {
            read_section(node, parameter, form, out);
        } else if constexpr (std::is_enum_v<T>) {
            out = static_cast<T>(read_choice(node, parameter.name, form.choices));
        } else if constexpr (!std::is_same_v<T, Anything>) {
            read_value(node, parameter, out);
        }
    }

    template <class Spec>
    void read_section(const Node& node, const Parameter& parameter, const Form& form, Spec& out) {
        const size_t earlier_mistakes = report_.count();
        if constexpr (std::is_same_v<Spec, BackgroundSpec>) check_lone_background(node, parameter);
        Node map = section_map(node, parameter, form);
        if constexpr (std::is_same_v<Spec, ObjectSpec>) widen_plane_size(map);
        if constexpr (std::is_same_v<Spec, TextureSpec>) {
            const bool only_filters = in_override_ && map.items().size() == 1 && map.find("nearest") != nullptr;
            if (map.find("image") == nullptr && !only_filters) report_.add({map.place, "'image' is missing"});
        }
        read_fields(map, form, out);
        complete({report_, map, frames(), report_.count() == earlier_mistakes}, out);
        if constexpr (std::is_same_v<Spec, MaterialSpec>) {
            std::vector<LayerSpec> passes = out.layers;
            if (out.shader) passes.push_back(out.shader);
            if (report_.count() == earlier_mistakes) check_shader_keys(map, passes, report_);
            const Node own = long_form(node, form);
            if (const Node* preset = own.find("preset")) {
                out.name = is_preset_file(preset->text) ? Path(preset->text).stem().string() : preset->text;
            }
        }
        if constexpr (std::is_same_v<Spec, OutputSpec>) {
            const Node* path = map.find("path");
            output_places_.push_back(path != nullptr ? path->place : map.place);
            if (path != nullptr) return;
            out.path =
                std::filesystem::current_path() / "out" / (escape_pattern(scene_.file.stem().string()) + ".####.png");
            if (!out.named_after) out.named_after = scene_.file;
        }
    }

    void read(const Node& node, const Parameter& parameter, const Form& /*form*/, Path& out) {
        out = parameter.is_written ? read_path(node, parameter.name) : read_input_path(node, parameter.name);
        documents_.note_path(node, out);
        if (!parameter.is_written) documents_.note_input(out);
    }

    static void read(const Node& node, const Parameter& parameter, const Form& /*form*/, FrameList& out) {
        read_value(node, parameter, out);
    }

    template <class T>
    void read(const Node& node, const Parameter& parameter, const Form& /*form*/, Animated<T>& out) {
        documents_.spend(count_values(node) - 1, node.place);
        read_track(node, parameter, report_, out);
    }

    template <class T>
    void read(const Node& node, const Parameter& parameter, const Form& form, std::optional<T>& out) {
        if (std::is_same_v<T, ClipSpec> && !node.quoted && same_name(node.text, "false")) return;
        T value{};
        read(node, parameter, form, value);
        out = std::move(value);
    }

    template <class T>
    void read(const Node& node, const Parameter& parameter, const Form& form, std::vector<T>& out) {
        const std::vector<Node> items = items_of(node);
        documents_.spend(items.size(), node.place);
        out.reserve(items.size());
        for (const Node& item : items) {
            if (item.kind == Node::Kind::unset) continue;
            report_.attempt([&] {
                T value{};
                read(item, parameter, form.element(), value);
                out.push_back(std::move(value));
            });
        }
    }

    template <class Spec>
    void read(const Node& node, const Parameter& parameter, const Form& form, ByName<Spec>& out) {
        if (!node.is_map() && !node.is_null())
            throw mismatch(node, parameter.name, fmt::format("a map from names to {}", parameter.name));
        documents_.spend(node.items().size(), node.place);
        for (const Node& item : node.items()) {
            if (item.kind == Node::Kind::unset) continue;
            Spec& spec = out.emplace_back(item.key, Spec{}).second;
            in_override_ = std::is_same_v<Spec, MaterialSpec>;
            report_.attempt([&] { read(item, Parameter(item.key, ""), form.element(), spec); });
            in_override_ = false;
        }
    }

    void read(const Node& node, const Parameter& parameter, const Form& form, Blend& out) {
        auto material = std::make_shared<MaterialSpec>();
        in_blend_ = parameter.name;
        report_.attempt([&] { read(node, parameter, form, *material); });
        in_blend_ = {};
        out = material;
    }

    LayerSpec shader_of(const Node& map, bool is_material) {
        if (in_blend_.empty()) return read_shader(documents_, map, is_material);
        throw Diagnostic{map.entry("shader")->key_place, fmt::format("'{}' cannot carry a shader", in_blend_)};
    }

    // `outer` is the map that holds the list.
    void read_layers(const Node& list, const Node& outer, std::vector<LayerSpec>& out) {
        const std::vector<Node> items = items_of(list);
        documents_.spend(items.size() + 1, list.place);
        if (++layer_depth_ > max_chain)
            report_.stop({list.place, fmt::format("layers lie within each other past the limit of {}", max_chain)});
        for (const Node& item : items) {
            if (item.kind != Node::Kind::unset) report_.attempt([&] { read_passes(item, outer, out); });
        }
        --layer_depth_;
    }

    // A layer, and those of its `next_pass`.
    void read_passes(const Node& node, const Node& outer, std::vector<LayerSpec>& out) {
        const size_t earlier_mistakes = report_.count(), first = out.size();
        const Node own = section_map(node, Parameter("layers", ""), layer_form()), map = with_outer_keys(own, outer);
        in_override_ = false;
        for (const LayerType* type : layer_types()) {
            const Node* entry = map.entry(type->section.id);
            if (entry == nullptr) continue;
            if (out.size() > first)
                report_.add({entry->key_place, "a layer has one type", "start another layer with '- '"});
            out.push_back(type->runs_source ? shader_of(map, false) : built_in_layer(*type, *entry, map));
        }
        if (out.size() == first && report_.count() == earlier_mistakes) {
            throw Diagnostic{node.place, "this layer has no type", "as in '- frost: {progress: 0.5}'"};
        }
        if (const Node* later = map.find("next_pass")) read_layers(*later, map, out);
        if (report_.count() == earlier_mistakes) check_shader_keys(own, std::span(out).subspan(first), report_);
    }

    LayerSpec built_in_layer(const LayerType& type, const Node& entry, const Node& map) {
        if (!in_blend_.empty() && type.cuts) {
            throw Diagnostic{entry.key_place, fmt::format("'{}' cannot carry {}", in_blend_, type.section.noun)};
        }
        const Field& field = *layer_form().field(type.section.id);
        std::unique_ptr<Layer> layer = type.make();
        if (entry.kind != Node::Kind::unset) {
            report_.attempt(
                [&] { read(with_uniforms(entry, map, field.form()), field.parameter, field.form(), *layer); });
        }
        return layer;
    }

    void read(const Node& node, const Parameter& parameter, const Form& form, Layer& out) {
        const size_t earlier_mistakes = report_.count();
        const Node map = section_map(node, parameter, form);
        for (const Setting& setting : out.settings()) {
            std::visit([&](auto* value) { read_entry(map, *form.field(setting.parameter.name), *value); },
                       setting.value);
        }
        out.check({report_, map, frames(), report_.count() == earlier_mistakes});
    }

    void read(const Node& node, const Parameter& parameter, const Form& form, Place& out) {
        if (!node.is_scalar() || node.is_null() || (!node.quoted && to_number(node.text)))
            return read(node, parameter, form, static_cast<Animated<vec3>&>(out));
        out.node = node.text;
        out.given = true;
    }

    static void read(const Node& node, const Parameter& parameter, const Form& /*form*/, Choice& out) {
        out.index = read_choice(node, parameter.name, out.words);
    }

    Documents& documents_;
    Report& report_;
    const Overrides& overrides_;
    Scene scene_;
    std::vector<SourceLocation> output_places_;
    std::string_view in_blend_;  // the key of the layer's material that is being read
    bool in_override_ = false;
    size_t layer_depth_ = 0;
};

}  // namespace

Scene read_scene(Documents& documents, const Overrides& overrides) { return Reader(documents, overrides).read_all(); }

}  // namespace hoarfrost::inline scene::reading
