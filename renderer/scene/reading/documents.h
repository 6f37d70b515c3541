#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "scene/reading/form.h"

namespace hoarfrost::inline scene::reading {

// The texts that make up one scene: its file, includes, presets and settings. Nodes point into it.
class Documents {
public:
    Report report;
    Node root;  // the scene, with its includes merged in

    Documents(std::string yaml, const Path& file);
    Documents(const Documents&) = delete;
    Documents& operator=(const Documents&) = delete;
    ~Documents() = default;

    const Path& scene_file() const { return files_.front(); }
    const Source& scene_source() const { return sources_.front(); }
    const std::vector<Path>& files() const { return files_; }

    // A command-line option, whose paths start from the working folder.
    Source& add_option(std::string_view flag, const std::string& text);
    Source& add_file(const Path& file, const SourceLocation& named_at);

    // Text that lies within a file, such as a shader's, as a source of its own whose lines keep their numbers.
    const Source& add_excerpt(const Node& text);
    // Text that stands for a part of a file, and is shown in its place.
    const Source& add_generated(const Source& origin, std::string text);

    // A section's map laid on the preset that it names, if any. Throws a Diagnostic.
    Node with_preset(const Node& map, const Form& form);

    // Counts work against the scene's limit, so that presets cannot multiply it without end.
    void spend(size_t values, const SourceLocation& place);

    // The files that scalars turned out to name.
    void note_path(const Node& node, const Path& file);
    const Path* noted_path(const Node& node) const;
    const std::set<Path>& inputs() const { return inputs_; }
    void note_input(const Path& file) { inputs_.insert(file); }

private:
    struct Preset {
        std::string identity;
        Node content;
    };

    using PresetFolder = std::map<std::string, std::vector<Path>>;  // by folded stem

    Source& add_source(std::string name, std::string text, Path folder);
    Node parse_map(Source& source);
    // `type` is as for read_godot_material.
    const Node& document(const Path& file, const SourceLocation& named_at, std::string_view type = {});
    Node with_includes(Node map, std::vector<Path>& chain, std::set<Path>& included);
    Node with_preset(const Node& map, const Form& form, std::vector<std::string>& chain);
    Preset find_preset(const Node& name, const Form& form, const std::vector<std::string>& chain);
    bool suits(const Path& file, const Form& form) const;
    const Node* named_material(const std::string& name);
    std::vector<const PresetFolder*> presets_near(const Source& source);

    std::deque<Source> sources_;
    std::vector<Path> files_;
    std::map<std::pair<Path, std::string_view>, Node> documents_;
    std::map<Path, Source*> sources_by_file_;
    std::map<std::pair<const Source*, int>, Path> paths_;
    std::map<Path, PresetFolder> preset_folders_;
    std::set<Path> inputs_;
    Node indexed_materials_;
    std::map<std::string, const Node*> material_index_;
    size_t spent_ = 0;
};

// A scene, preset or .tres file. Throws InputError.
std::string read_scene_text(const Path& file);

// A Godot material or shader as the map of a material. `type` is that of the layer that it is given to, if any.
Node read_godot_material(Documents& documents, const Path& file, const SourceLocation& named_at, std::string_view type);

// A Godot texture resource, with the gradient or curves that it is made from in place of their references.
Node read_godot_texture(Documents& documents, const Path& file, const SourceLocation& named_at);

// Applies one "dotted.path=value" to the documents' root.
void apply_setting(Documents& documents, const std::string& setting);
// Those under the scene's key `set`.
void apply_own_settings(Documents& documents);

}  // namespace hoarfrost::inline scene::reading
