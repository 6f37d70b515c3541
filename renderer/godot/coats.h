#pragma once

#include <map>

#include "godot/recording.h"

namespace hoarfrost::inline godot {

// Turns the materials and layers of recorded objects into a scene's own.
class Coats {
public:
    explicit Coats(Recording& recording) : recording_(recording) {}

    // Adds the shaders that cannot run to what is left out. Returns false if the object then has no material.
    bool convert(SceneData& object, const std::string& node);

private:
    struct Verdict {
        std::string refusal;
        std::optional<SceneData> consent;  // the keys with which it runs, if there are any
    };

    bool convert_material(SceneData& material);
    void convert_layers(SceneData& owner);
    std::optional<SceneData> as_built_in(const SceneData& pass);
    bool can_run(SceneData& pass);
    std::string refusal_of(const SceneData& pass) const;

    Recording& recording_;
    std::string node_;
    std::map<std::string, uint64_t> source_hashes_;
    std::map<std::string, Verdict> verdicts_;
};

}  // namespace hoarfrost::inline godot
