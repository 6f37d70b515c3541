#include "studio/turntable.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "studio/set.h"

namespace hoarfrost::inline studio {

namespace {

// A sway goes this far from the poster, and back.
constexpr float sway_angle = 42;

SceneData rotation(Motion motion, float angle, int frames) {
    if (motion == Motion::still) return {0, angle, 0};
    const bool sways = motion == Motion::sway;
    SceneData track;
    track["keys"]["1"] = {0, angle, 0};
    track["keys"][fmt::format("{}", 1 + frames * (sways ? 0.5 : 1))] = {0, angle + (sways ? sway_angle : 360), 0};
    if (sways) track["ease"] = "in_out";
    track["repeat"] = sways ? "ping_pong" : "loop";
    return track;
}

Motion motion_of(const TurntableRequest& request, const Exhibit& exhibit) {
    return request.motion.value_or(request.has_effect() || !exhibit.staging.has_back ? Motion::sway : Motion::turn);
}

// The clip plays at its own speed: once if nothing else moves, and else as often as suits a turn.
int loop_length(const TurntableRequest& request, const Exhibit& exhibit) {
    const float clip_frames = exhibit.shown.clip != nullptr ? exhibit.shown.clip->duration * request.fps : 0;
    if (!request.most_frames || clip_frames < 1) return request.frames;
    const bool is_still = motion_of(request, exhibit) == Motion::still && !request.has_effect();
    const float plays = is_still ? 1 : std::max(std::round(static_cast<float>(request.frames) / clip_frames), 1.0f);
    return static_cast<int>(std::min(std::round(plays * clip_frames), static_cast<float>(*request.most_frames)));
}

// The turning model, and then its floor if it has one.
SceneData table_objects(const TurntableRequest& request, const Exhibit& exhibit, int frames) {
    const Motion motion = motion_of(request, exhibit);
    SceneData turning{{"name", "turntable"},
                      {"rotation", rotation(motion, request.angle.value_or(exhibit.staging.angle), frames)}};
    turning.update(effects_of(request, motion, frames));
    turning["children"].push_back(standing(exhibit, frames, request.fps));
    SceneData objects = SceneData::array({turning});
    const vec3 size = exhibit.bounds.size();
    if (request.shadow && !exhibit.staging.floats) {
        objects.push_back(
            floor_object(std::max(1.6f * std::hypot(size.x, size.z), 1.4f * size.y), max_component(size)));
    }
    return objects;
}

SceneData table_set(const TurntableRequest& request, const Staging& staging, int frames) {
    SceneData scene = set_for(request, staging.light, staging.is_dark);
    scene["frames"] = fmt::format("1-{}", frames);
    // Shards and flames reach beyond the model.
    const float margin = request.frost ? 0.095f : request.dissolve ? 0.08f : 0.07f;
    scene["camera"] = {{"orbit", {{"angle", 0}, {"elevation", request.elevation.value_or(staging.elevation)}}},
                       {"fov", 28},
                       {"margin", margin}};
    if (request.enclose) scene["camera"]["enclose"] = {request.enclose->x, request.enclose->y};
    // A sway shows each pose twice, but with the fronts so far apart that their paths have little in common.
    if (request.has_effect() && request.motion.value_or(Motion::sway) == Motion::sway)
        scene["render"]["share_frames"] = false;
    return scene;
}

}  // namespace

SceneData turntable_scene(const TurntableRequest& request, AssetLibrary& assets, const std::string& name) {
    Exhibit exhibit = exhibit_of(request, request.model, name, assets, request.enclose.has_value());
    // Its group and its floor have these names.
    if (name == "turntable" || name == "floor") exhibit.object["name"] = name + " model";
    const int frames = loop_length(request, exhibit);
    SceneData scene = table_set(request, exhibit.staging, frames);
    scene["objects"] = table_objects(request, exhibit, frames);
    if (request.title) scene["overlays"].push_back(title_overlay(*request.title, exhibit.object["name"]));
    return scene;
}

SceneData reel_scene(const TurntableRequest& request, std::span<const Exhibit> exhibits) {
    const int frames = request.frames;
    Staging common;
    common.is_dark = std::ranges::any_of(exhibits, [](const Exhibit& exhibit) { return exhibit.staging.is_dark; });
    SceneData scene = table_set(request, common, frames * static_cast<int>(exhibits.size()));
    scene["camera"]["refit"] = true;
    SceneData elevations{{"ease", "step"}}, intensities{{"ease", "step"}};
    for (int i = 0; i < std::ssize(exhibits); ++i) {
        const Exhibit& exhibit = exhibits[i];
        const std::string first = std::to_string(1 + i * frames);
        elevations["keys"][first] = exhibit.staging.elevation;
        intensities["keys"][first] = studio_intensity(request, exhibit.staging.light);
        SceneData visible;
        visible["keys"] = {
            {std::to_string(i * frames), false}, {first, true}, {std::to_string(1 + (i + 1) * frames), false}};
        SceneData children = table_objects(request, exhibit, frames);
        for (SceneData& child : children) child.erase("name");
        // Apart, so that crystals find no neighbours, and of one size, so that none is lost in rounding.
        scene["objects"].push_back({{"visible", visible},
                                    {"position", {4 * i, 0, 0}},
                                    {"scale", 1 / std::max(max_component(exhibit.bounds.size()), 1e-9f)},
                                    {"children", children}});
        if (!request.title) continue;
        SceneData& title = scene["overlays"].emplace_back(title_overlay(*request.title, exhibit.name));
        title["visible"] = visible;
    }
    if (!request.elevation) scene["camera"]["orbit"]["elevation"] = elevations;
    if (!request.light) scene["environment"]["intensity"] = intensities;
    return scene;
}

}  // namespace hoarfrost::inline studio
