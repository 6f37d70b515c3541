#include "scene/reading/documents.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"
#include "scene/reading/values.h"
#include "scene/reading/yaml.h"

namespace hoarfrost::inline scene::reading {
namespace {

// With links in the folder followed, so that ".." leads where it does for any other program.
Path settled(const Path& file) {
    const Path absolute = std::filesystem::current_path() / file;
    return real_path(absolute.parent_path()) / absolute.filename();
}

void check_size(const Path& file, size_t bytes) {
    if (bytes <= max_scene_bytes) return;
    throw InputError(fmt::format("{}: larger than the limit of {} MB for a scene, preset or .tres file", file.string(),
                                 max_scene_bytes / 1'000'000));
}

}  // namespace

std::string read_scene_text(const Path& file) {
    std::string text = read_file(file, max_scene_bytes + 1);
    check_size(file, text.size());
    return text;
}

Documents::Documents(std::string yaml, const Path& file) : files_{settled(file)} {
    check_size(file, yaml.size());
    std::vector<Path> chain{scene_file()};
    std::set<Path> included;
    root = with_includes(parse_map(add_source(file.string(), std::move(yaml), scene_file().parent_path())), chain,
                         included);
    apply_own_settings(*this);
}

Source& Documents::add_source(std::string name, std::string text, Path folder) {
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    return sources_.emplace_back(Source{std::move(name), std::move(text), std::move(folder), false, sources_.size()});
}

Source& Documents::add_option(std::string_view flag, const std::string& text) {
    Source& source = add_source(fmt::format("{} {}", flag, text), text, std::filesystem::current_path());
    source.is_setting = true;
    return source;
}

Source& Documents::add_file(const Path& file, const SourceLocation& named_at) {
    Source*& source = sources_by_file_[file];
    if (source != nullptr) return *source;
    try {
        source = &add_source(display_path(file), read_scene_text(file), settled(file).parent_path());
        files_.push_back(file);
        return *source;
    } catch (const InputError& error) {
        throw Diagnostic{named_at, error.what()};
    }
}

const Source& Documents::add_excerpt(const Node& text) {
    const SourceLocation& place = text.place;
    spend(static_cast<size_t>(place.line) / 100, place);
    const bool is_block = place.rest_of_line().starts_with('|');
    const std::string lines(static_cast<size_t>(place.line) + (is_block ? 1 : 0), '\n');
    return add_source(place.source->name, lines + text.text, place.source->folder);
}

const Source& Documents::add_generated(const Source& origin, std::string text) {
    return add_source(origin.name + " (generated code)", std::move(text), origin.folder);
}

Node Documents::parse_map(Source& source) {
    if (source.text.starts_with("[gd_scene")) {
        report.stop(
            {{&source},
             "this is a Godot scene",
             "bring it over with 'hoarfrost import SCENE.tscn -o FOLDER', or save its material as a .tres file"});
    }
    Node node = parse_yaml(source, report);
    if (node.is_map()) return node;
    report.stop({node.place, node.is_null() ? "the file is empty" : "the file must be a YAML map of 'key: value' lines",
                 "the smallest scene is 'objects: [{mesh: model.glb}]'"});
}

const Node& Documents::document(const Path& file, const SourceLocation& named_at, std::string_view type) {
    const std::pair key(file, is_godot_resource(file) ? type : "");
    if (const auto found = documents_.find(key); found != documents_.end()) return found->second;
    Node node(Node::Kind::map, named_at);
    report.attempt([&] {
        node = is_shader_file(file)      ? wrapped("shader", Node(Node::Kind::scalar, named_at, file.string()))
               : is_godot_resource(file) ? read_godot_material(*this, file, named_at, type)
                                         : parse_map(add_file(file, named_at));
    });
    return documents_[key] = node;
}

Node Documents::with_includes(Node map, std::vector<Path>& chain, std::set<Path>& included) {
    const Node* names = map.entry("include");
    if (names == nullptr) return map;
    Node base(Node::Kind::map, map.place);
    for (const Node& name : items_of(*names)) {
        report.attempt([&] {
            const Path file = settled(read_input_path(name, "include"));
            if (std::ranges::contains(chain, file)) {
                throw Diagnostic{name.place, fmt::format("'{}' includes itself by way of this line", name.text)};
            }
            if (chain.size() > max_chain) {
                throw Diagnostic{name.place, fmt::format("includes nest deeper than the limit of {}", max_chain)};
            }
            // A file that two others include brings its objects once.
            if (!included.insert(file).second) return;
            const Node& content = document(file, name.place);
            chain.push_back(file);
            const Node whole = with_includes(content, chain, included);
            base = merged(std::move(base), whole, scene_form());
            chain.pop_back();
        });
    }
    map.erase("include");
    return merged(std::move(base), map, scene_form());
}

void Documents::spend(size_t values, const SourceLocation& place) {
    spent_ += values;
    if (spent_ <= max_scene_values) return;
    report.stop({place, fmt::format("with includes and presets written out, the scene passes the limit of {} values",
                                    max_scene_values)});
}

void Documents::note_path(const Node& node, const Path& file) {
    if (node.place.source != &scene_source()) paths_[{node.place.source, node.place.offset}] = file;
}

const Path* Documents::noted_path(const Node& node) const {
    const auto found = paths_.find({node.place.source, node.place.offset});
    // A short form's extra values stand at the same place as its path.
    const bool same = found != paths_.end() && node.text.ends_with(found->second.filename().string());
    return same ? &found->second : nullptr;
}

}  // namespace hoarfrost::inline scene::reading
