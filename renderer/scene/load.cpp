#include "scene/load.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"
#include "scene/reading/reader.h"
#include "scene/reading/yaml.h"

namespace hoarfrost::inline scene {
namespace {

std::string leading_comments(const std::string& yaml) {
    size_t end = 0;
    while (yaml[end] == '#' && yaml.find('\n', end) != std::string::npos) end = yaml.find('\n', end) + 1;
    return yaml.substr(0, end);
}

}  // namespace

Scene load_scene(const Path& file, const Overrides& overrides) {
    if (std::ranges::contains(model_extensions, extension_of(file))) {
        throw InputError(
            fmt::format("{} is a model, not a scene; give it to 'hoarfrost turntable', or name it in a scene: "
                        "'objects: [{{mesh: FILE}}]'",
                        file.string()));
    }
    return parse_scene(reading::read_scene_text(file), file, overrides);
}

Scene parse_scene(const std::string& yaml, const Path& file, const Overrides& overrides) {
    reading::Documents documents(yaml, file);
    for (const std::string& setting : overrides.settings) apply_setting(documents, setting);
    Scene scene = read_scene(documents, overrides);
    documents.report.finish();
    return scene;
}

std::string apply_settings(const std::string& yaml, const Path& file, const std::vector<std::string>& settings) {
    if (settings.empty()) return yaml;
    reading::Documents documents(yaml, file);
    for (const std::string& setting : settings) apply_setting(documents, setting);
    // Reading checks the result, and finds which values are paths that start from another folder.
    read_scene(documents, {.frames = FrameList{1}});
    documents.report.finish();
    return leading_comments(yaml) + emit_yaml(documents.root, [&](const reading::Node& node) {
               const Path* path = documents.noted_path(node);
               if (path == nullptr) return node.text;
               const Path relative = path->lexically_proximate(documents.scene_source().folder);
               // Only an absolute path keeps every character when it is read again.
               const bool is_plain =
                   std::ranges::none_of(relative.native(), [](unsigned char c) { return c < ' ' || c == '\\'; });
               return (*relative.begin() != ".." && is_plain ? relative : *path).string();
           });
}

}  // namespace hoarfrost::inline scene
