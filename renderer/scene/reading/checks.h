#pragma once

#include "scene/reading/documents.h"
#include "scene/scene.h"

namespace hoarfrost::inline scene::reading {

// What a spec is checked against once its keys are read.
struct Check {
    Report& report;
    const Node& map;
    const FrameList& frames;  // those asked for
    bool clean;               // there was no mistake within the map

    bool has(std::string_view key) const { return map.find(key) != nullptr; }
    SourceLocation place_of(std::string_view key) const { return has(key) ? map.find(key)->key_place : map.place; }
    void fail(std::string_view key, std::string message, std::string hint = "") const {
        report.add({place_of(key), std::move(message), std::move(hint)});
    }

    // The frames at which to check tracks: their keys and, if any moves, the frames asked for.
    template <class... T>
    std::vector<double> moments(const Animated<T>&... tracks) const {
        std::set<double> found{static_cast<double>(frames.front())};
        if ((tracks.moves() || ...)) found.insert(frames.begin(), frames.end());
        const auto add_keys = [&](const auto& track) {
            for (const auto& key : track.keys) found.insert(key.frame);
        };
        (add_keys(tracks), ...);
        return {found.begin(), found.end()};
    }
};

// Each reports contradictions between keys, and fills in what follows from them.
void complete(const Check& check, MaterialSpec& material);
void complete(const Check& check, ObjectSpec& object);
void complete(const Check& check, CameraSpec& camera);
void complete(const Check& check, BackgroundSpec& background);
void complete(const Check& check, LightSpec& light);
void complete(const Check& check, OverlaySpec& overlay);
void complete(const Check& check, ClipSpec& clip);
void complete(const Check& check, ViewSpec& view);
void complete(const Check& check, OutputSpec& output);
void complete(const Check& /*check*/, auto& /*spec*/) {}

// Checks that no output would overwrite another, itself or an input. `places` has one place for each output.
void check_output_paths(Documents& documents, const std::vector<OutputSpec>& outputs,
                        const std::vector<SourceLocation>& places, const FrameList& frames);

}  // namespace hoarfrost::inline scene::reading
