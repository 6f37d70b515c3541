#include "studio/turntable.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/euler_angles.hpp>

#include "assets/named.h"
#include "core/error.h"
#include "studio/staging.h"

namespace hoarfrost::inline studio {
namespace {

constexpr const char *default_frost = "freeze", *default_dissolve = "fire";
// A sway goes this far from the poster, and back.
constexpr float sway_angle = 42;

std::string file_or_name(const std::string& text) {
    if (text.starts_with(resource_scheme)) return resolve_resource(text, std::filesystem::current_path()).string();
    return is_file(text) ? std::filesystem::absolute(text).string() : text;
}

std::string preset_of(const std::optional<std::string>& asked, const char* otherwise) {
    return asked->empty() ? otherwise : file_or_name(*asked);
}

bool burns(const TurntableRequest& request) {
    return preset_of(request.dissolve, default_dissolve) == default_dissolve;
}

struct LoopKey {
    float share;  // of the loop: frame 1 is 0, and the frame after the last is 1
    float value;
    const char* ease = "linear";
};

SceneData loop_track(int frames, const std::vector<LoopKey>& keys) {
    SceneData track;
    for (const auto& [share, value, ease] : keys) {
        track["keys"][fmt::format("{:g}", 1 + share * static_cast<float>(frames))] = {{"value", value}, {"ease", ease}};
    }
    track["repeat"] = "loop";
    return track;
}

// Frame 1 is the poster, with the effect half way. It completes, clears and starts again while the front is in view:
// in a turn, that is from 0.82 of the loop to 0.25.
SceneData layers(const TurntableRequest& request, Motion motion) {
    SceneData list = SceneData::array();
    const auto track = [&](float poster, float full_for) {
        return motion == Motion::turn
                   ? loop_track(request.frames,
                                {{0, poster}, {0.22f, 1}, {0.22f + full_for, 1}, {0.66f, 0}, {0.8f, 0}, {1, poster}})
                   : loop_track(request.frames,
                                {{0, poster}, {0.3f, 1}, {0.3f + full_for, 1}, {0.66f, 0}, {0.72f, 0}, {1, poster}});
    };
    if (request.frost) {
        list.emplace_back()["frost"] = {{"preset", preset_of(request.frost, default_frost)},
                                        {"noise_loop", request.frames},
                                        {"progress", track(0.41f, 0.06f)}};
    }
    if (request.dissolve) {
        list.emplace_back()["dissolve"] = {
            {"preset", preset_of(request.dissolve, default_dissolve)},
            {"noise_loop", request.frames},
            {"progress", track(burns(request) && !request.frost ? 0.39f : 0.27f, 0.02f)}};
    }
    return list;
}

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

SceneData model_object(const TurntableRequest& request, const Clip* clip, const Staging& staging, float lowest) {
    SceneData object{{"mesh", std::filesystem::absolute(request.model).string()}, {"lights", false}};
    if (request.units) object["units"] = *request.units;
    if (request.up_axis) object["up_axis"] = *request.up_axis;
    if (clip != nullptr) {
        const double seconds = request.frames / static_cast<double>(request.fps);
        const double plays = clip->duration > 0 ? std::max(std::round(seconds / clip->duration), 1.0) : 0;
        object["animation"] = {{"clip", request.clip->empty() ? "0" : *request.clip},
                               {"speed", plays * clip->duration / seconds}};
    }
    object["position"] = {-staging.pivot.x, -lowest, -staging.pivot.y};
    if (staging.floats) {
        vec3 angles;
        glm::extractEulerAngleYXZ(mat4(staging.turn), angles.y, angles.x, angles.z);
        object["rotation"] = {glm::degrees(angles.x), glm::degrees(angles.y), glm::degrees(angles.z)};
    }
    return object;
}

// Just under the model, so that a flat base does not fight with it.
SceneData floor_object(vec3 size) {
    return {{"name", "floor"},
            {"shape", "plane"},
            {"shadow_catcher", true},
            {"size", std::max(1.6f * glm::length(vec2(size.x, size.z)), 1.4f * size.y)},
            {"position", {0, -5e-4f * max_component(size), 0}}};
}

SceneData background(const std::string& text) {
    const size_t colon = text.find(':');
    if (colon == std::string::npos) return text;
    return {{"top", text.substr(0, colon)}, {"bottom", text.substr(colon + 1)}};
}

struct Mood {
    const char *studio, *page;
    const char* halo = nullptr;
    float light = 1;
};

Mood mood_of(const TurntableRequest& request, const Staging& staging) {
    // Frost is white, whatever it grows on.
    if (request.frost) return {"arctic", "#070a11", "#2b3546", std::clamp(staging.light, 0.8f, 1.1f)};
    if (request.dissolve) return {burns(request) ? "forge" : "rim", "#090a0f", "#3a3e4a", staging.light};
    return {"rim", staging.is_dark ? "#6b707c" : "#20232b", nullptr, staging.light};
}

}  // namespace

SceneData turntable_scene(const TurntableRequest& request, AssetLibrary& assets) {
    ModelOptions options{request.units};
    if (request.up_axis)
        options.up_axis = static_cast<UpAxis>(find_by_name("--up-axis", "axis", *request.up_axis, {"x", "y", "z"}));
    const std::shared_ptr<const Model> model = assets.model(tidied(request.model), options);
    const Clip* clip = request.clip ? &find_clip(request.model.string(), *model, *request.clip) : nullptr;
    assets.decode();
    const Staging staging =
        stage(survey(*model, clip), static_cast<float>(request.size.x) / static_cast<float>(request.size.y));
    const Bounds bounds = clip_bounds(*model, clip, staging.turn);
    if (bounds.empty())
        throw InputError(fmt::format("{}: all of the model is hidden or clear", request.model.string()));

    const bool has_effect = request.frost || request.dissolve;
    const Motion motion = request.motion.value_or(has_effect || !staging.has_back ? Motion::sway : Motion::turn);
    const Mood mood = mood_of(request, staging);

    SceneData turning{{"name", "turntable"},
                      {"rotation", rotation(motion, request.angle.value_or(staging.angle), request.frames)}};
    if (has_effect) turning["layers"] = layers(request, motion);
    turning["children"].push_back(model_object(request, clip, staging, bounds.low.y));

    SceneData scene{{"frames", fmt::format("1-{}", request.frames)},
                    {"fps", request.fps},
                    {"camera",
                     {{"orbit", {{"angle", 0}, {"elevation", request.elevation.value_or(staging.elevation)}}},
                      {"fov", 28},
                      {"margin", request.frost ? 0.095
                                 : has_effect  ? 0.08
                                               : 0.07}}},
                    {"environment", request.light ? SceneData(file_or_name(*request.light))
                                                  : SceneData{{"studio", mood.studio}, {"intensity", mood.light}}},
                    {"background", background(request.background.value_or(mood.page))},
                    {"render",
                     {{"size", {request.size.x, request.size.y}},
                      {"quality", request.quality},
                      {"bloom", true},
                      {"edge_fade", 0.14}}}};
    if (mood.halo != nullptr && !request.background) scene["render"]["halo"] = mood.halo;
    // A sway shows each pose twice, but with the fronts so far apart that their paths have little in common.
    if (has_effect && motion == Motion::sway) scene["render"]["share_frames"] = false;
    // The neutral view would turn fire the colour of skin.
    if (has_effect) scene["render"]["view"] = {{"name", "aces"}, {"white", 6}};
    scene["objects"].push_back(turning);
    if (request.shadow && !staging.floats) scene["objects"].push_back(floor_object(bounds.size()));
    return scene;
}

}  // namespace hoarfrost::inline studio
