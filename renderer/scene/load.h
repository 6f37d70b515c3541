#pragma once

#include <string>
#include <vector>

#include "scene/scene.h"

namespace hoarfrost::inline scene {

// What the command line changes in a scene.
struct Overrides {
    std::vector<std::string> settings;  // "dotted.path=YAML value"; paths in them are relative to the working folder
    std::vector<Path> outputs;          // replace the scene's
    std::optional<FrameList> frames;    // those asked for, to check the outputs against; Scene::frames stays as written
};

// Reads and checks a scene. Throws one InputError that lists every mistake.
Scene load_scene(const Path& file, const Overrides& overrides = {});

// The same for text that stands for `file`, which need not exist.
Scene parse_scene(const std::string& yaml, const Path& file, const Overrides& overrides = {});

// The YAML with the settings applied, as a document that can be saved at `file`.
std::string apply_settings(const std::string& yaml, const Path& file, const std::vector<std::string>& settings);

}  // namespace hoarfrost::inline scene
