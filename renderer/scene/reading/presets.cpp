#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "platform/installation.h"
#include "scene/material_tables.h"
#include "scene/names.h"
#include "scene/reading/documents.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline scene::reading {
namespace {

bool is_material(const Form& form) { return form.field("layers") != nullptr; }

// The type of layer that the form is for, if it is for one.
std::string_view type_of(const Form& form) {
    return layer_form().field(form.section.id) != nullptr ? form.section.id : "";
}

// The entry that gives a layer its type.
const Node* type_entry(const Node& layer) {
    for (const LayerType* type : layer_types()) {
        if (const Node* found = layer.entry(type->section.id)) return found;
    }
    return nullptr;
}

// The part of a preset file that suits the form: a whole material, its layers, or its one layer of a type.
Node suitable_part(const Node& document, const Node& name, const Form& form) {
    const Node* own_type = type_entry(document);
    if (document.items().empty()) return document;
    if (is_material(form)) {
        if (own_type == nullptr || document.entry("shader") != nullptr) return document;
        throw Diagnostic{name.place, fmt::format("'{}' is a {} layer, not a material", name.text, own_type->key),
                         fmt::format("write 'layers: [{}: {}]'", own_type->key, name.text)};
    }
    const bool any_type = &form == &layer_form();
    std::vector<Node> items{document}, parts;
    if (const Node* listed = document.find("layers")) items.append_range(items_of(*listed));
    if (document.entry("shader") != nullptr) items[0].erase("layers");
    for (const Node& item : items) {
        const Node layer = long_form(item, layer_form());
        const Node* type = type_entry(layer);
        if (type == nullptr || (!any_type && !same_name(type->key, form.section.id))) continue;
        if (layer.items().size() > 1 && layer.entry("shader") == nullptr)
            throw Diagnostic{layer.place, "a layer's preset holds one key: the layer's type"};
        parts.push_back(any_type ? layer : *type);
    }
    if (parts.size() == 1) return parts.front();
    if (parts.empty()) throw Diagnostic{name.place, fmt::format("'{}' is not {}", name.text, form.section.noun)};
    if (!any_type) {
        throw Diagnostic{name.place, fmt::format("'{}' holds {} layers of that type", name.text, parts.size()),
                         "use it as a 'material', or as a layer by itself"};
    }
    Node later(Node::Kind::list, parts[1].place);
    later.edit_items().assign(parts.begin() + 1, parts.end());
    parts[0].add("next_pass", later);
    return parts[0];
}

}  // namespace

Node Documents::with_preset(const Node& map, const Form& form) {
    std::vector<std::string> chain;
    Node whole = with_preset(map, form, chain);
    const Node* shader = form.field("shader") != nullptr ? whole.find("shader") : nullptr;
    if (shader == nullptr || !shader->is_scalar() || !is_godot_resource(shader->text)) return whole;
    const Path file = read_input_path(*shader, "shader");
    note_path(*shader, file);
    Node saved = suitable_part(document(file, shader->place, shader_parameter.name), *shader, form);
    whole.erase("shader");
    return merged(std::move(saved), whole, form);
}

Node Documents::with_preset(const Node& map, const Form& form, std::vector<std::string>& chain) {
    const Node* name = form.field("preset") != nullptr ? map.find("preset") : nullptr;
    if (name == nullptr) return map;
    if (!name->is_scalar()) throw mismatch(*name, "preset", "a name or a file");
    if (chain.size() >= max_chain) {
        throw Diagnostic{name->place, fmt::format("presets build on each other past the limit of {}", max_chain)};
    }
    const Preset preset = find_preset(*name, form, chain);
    const Node content = long_form(preset.content, form);
    if (!content.is_map()) throw mismatch(content, name->text, form.section.noun);
    spend(content.items().size(), name->place);
    chain.push_back(preset.identity);
    Node own = map;
    own.erase("preset");
    Node base = with_preset(content, form, chain);
    base.erase("preset");
    return merged(std::move(base), own, form);
}

const Node* Documents::named_material(const std::string& name) {
    const Node* materials = root.find("materials");
    if (materials == nullptr || !materials->is_map()) return nullptr;
    if (&materials->items() != &indexed_materials_.items()) {
        indexed_materials_ = *materials;
        material_index_.clear();
        for (const Node& item : materials->items()) material_index_.emplace(normalized_key(item.key), &item);
        for (const Node& item : materials->items()) material_index_[item.key] = &item;
    }
    auto found = material_index_.find(name);
    if (found == material_index_.end()) found = material_index_.find(normalized_key(name));
    return found == material_index_.end() ? nullptr : found->second;
}

std::vector<const Documents::PresetFolder*> Documents::presets_near(const Source& source) {
    std::vector<const PresetFolder*> folders;
    const auto add = [&](const Path& parent) {
        const auto [entry, is_new] = preset_folders_.try_emplace(parent);
        // In order of name, so that the choice between "Ice" and "ice" does not depend on the file system.
        std::vector<Path> files = is_new ? list_folder(parent / "materials") : std::vector<Path>();
        // A material comes before the shader that it is named for.
        std::ranges::stable_sort(files, {}, is_shader_file);
        for (const Path& file : files) {
            if (is_preset_file(file)) entry->second[normalized_key(file.stem().string())].push_back(file);
        }
        if (!std::ranges::contains(folders, &entry->second)) folders.push_back(&entry->second);
    };
    for (const Source* near : {&scene_source(), source.is_setting ? &scene_source() : &source}) {
        add(near->folder);
        add(near->folder.parent_path());
    }
    static const Path installed = data_folder();
    add(installed);
    return folders;
}

// For suggestions, so it is read apart from the scene, where a mistake in it is not the scene's.
bool Documents::suits(const Path& file, const Form& form) const {
    try {
        Documents apart("{}", scene_file());
        suitable_part(apart.document(file, apart.root.place), apart.root, form);
        return true;
    } catch (const Diagnostic&) {
        return false;
    } catch (const InputError&) {
        return false;
    }
}

// A preset that is being read is passed over, so that one may build on its namesake further along the search.
Documents::Preset Documents::find_preset(const Node& name, const Form& form, const std::vector<std::string>& chain) {
    bool circular = false;
    const auto is_free = [&](const std::string& identity) {
        const bool in_use = std::ranges::contains(chain, identity);
        circular = circular || in_use;
        return !in_use;
    };
    const auto from_file = [&](const Path& file) {
        return Preset{file.string(), suitable_part(document(file, name.place, type_of(form)), name, form)};
    };
    const Node* named = is_material(form) ? named_material(name.text) : nullptr;
    if (named != nullptr && is_free(named->key)) return {named->key, *named};

    std::vector<std::string> known;
    if (is_preset_file(name.text) || name.text.ends_with(".tscn") ||
        name.text.find_first_of("/\\") != std::string::npos) {
        const Path file = read_input_path(name, "preset");
        note_path(name, file);
        if (is_free(file.string())) return from_file(file);
    } else {
        const std::vector<const PresetFolder*> folders = presets_near(*name.place.source);
        for (const PresetFolder* folder : folders) {
            const auto namesakes = folder->find(normalized_key(name.text));
            if (namesakes == folder->end()) continue;
            const auto file =
                std::ranges::find_if(namesakes->second, is_free, [](const Path& path) { return path.string(); });
            if (file != namesakes->second.end()) return from_file(*file);
        }
        for (const PresetFolder* folder : folders) {
            for (const auto& namesakes : *folder) {
                if (suits(namesakes.second.front(), form)) known.push_back(namesakes.second.front().stem().string());
            }
        }
    }
    if (circular) throw Diagnostic{name.place, fmt::format("the preset '{}' builds on itself", name.text)};
    if (is_material(form) && root.find("materials") != nullptr) {
        for (const Node& item : indexed_materials_.items()) known.push_back(item.key);
    }
    for (const LayerType* type : layer_types()) {
        if (&form == &layer_form() && !type->runs_source) known.emplace_back(type->section.id);
    }
    throw Diagnostic{
        name.place,
        fmt::format("there is no {} named '{}'", is_material(form) ? "material or preset" : "preset", name.text),
        suggestion(name.text, known)};
}

}  // namespace hoarfrost::inline scene::reading
