#include "studio/set.h"

#include <algorithm>

#include <fmt/format.h>

#include "platform/files.h"

namespace hoarfrost::inline studio {

namespace {

constexpr const char *default_frost = "freeze", *default_dissolve = "fire";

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

SceneData background(const std::string& text) {
    if (is_file(text)) return {{"image", file_or_name(text)}};
    const size_t colon = text.find(':');
    if (colon == std::string::npos) return text;
    return {{"top", text.substr(0, colon)}, {"bottom", text.substr(colon + 1)}};
}

struct Mood {
    const char *studio, *page;
    const char* halo = nullptr;
};

Mood mood_of(const TurntableRequest& request, bool is_dark) {
    if (request.frost) return {"arctic", "#070a11", "#2b3546"};
    if (request.dissolve) return {burns(request) ? "forge" : "rim", "#090a0f", "#3a3e4a"};
    return {"rim", is_dark && !request.look ? "#6b707c" : "#20232b"};
}

}  // namespace

float studio_intensity(const TurntableRequest& request, float light) {
    if (request.look) return 0.8f;
    // Frost is white, whatever it grows on.
    return request.frost ? std::clamp(light, 0.8f, 1.1f) : light;
}

SceneData set_for(const TurntableRequest& request, float light, bool is_dark) {
    const Mood mood = mood_of(request, is_dark);
    SceneData scene{{"frames", 1},
                    {"fps", request.fps},
                    {"camera", SceneData::object()},
                    {"environment", request.light ? SceneData(file_or_name(*request.light))
                                                  : SceneData{{"studio", mood.studio},
                                                              {"intensity", studio_intensity(request, light)}}},
                    {"background", background(request.background.value_or(mood.page))},
                    {"render",
                     {{"size", {request.size.x, request.size.y}},
                      {"quality", request.quality},
                      {"bloom", true},
                      {"edge_fade", 0.14}}}};
    if (mood.halo != nullptr && !request.background) scene["render"]["halo"] = mood.halo;
    // The neutral view would turn fire the colour of skin.
    if (request.has_effect()) scene["render"]["view"] = {{"name", "aces"}, {"white", 6}};
    if (request.logo) {
        scene["overlays"].push_back({{"image", std::filesystem::absolute(*request.logo).string()},
                                     {"anchor", "bottom_right"},
                                     {"size", 0.1},
                                     {"width", 0.3}});
    }
    return scene;
}

// Frame 1 is the poster, with the effect half way. It completes, clears and starts again while the front is in view:
// in a turn, that is from 0.82 of the loop to 0.25.
SceneData effect_layers(const TurntableRequest& request, Motion motion, int frames) {
    SceneData list = SceneData::array();
    const auto track = [&](float poster, float full_for) {
        return motion == Motion::turn
                   ? loop_track(frames,
                                {{0, poster}, {0.22f, 1}, {0.22f + full_for, 1}, {0.66f, 0}, {0.8f, 0}, {1, poster}})
                   : loop_track(frames,
                                {{0, poster}, {0.3f, 1}, {0.3f + full_for, 1}, {0.66f, 0}, {0.72f, 0}, {1, poster}});
    };
    if (request.frost) {
        list.emplace_back()["frost"] = {{"preset", preset_of(request.frost, default_frost)},
                                        {"noise_loop", frames},
                                        {"progress", track(0.41f, 0.06f)}};
    }
    if (request.dissolve) {
        list.emplace_back()["dissolve"] = {
            {"preset", preset_of(request.dissolve, default_dissolve)},
            {"noise_loop", frames},
            {"progress", track(burns(request) && !request.frost ? 0.39f : 0.27f, 0.02f)}};
    }
    return list;
}

// Just under the model, so that a flat base does not fight with it.
SceneData floor_object(float size, float model_size) {
    return {{"name", "floor"},
            {"shape", "plane"},
            {"shadow_catcher", true},
            {"size", size},
            {"position", {0, -5e-4f * model_size, 0}}};
}

SceneData title_overlay(const std::string& text, const std::string& object) {
    return {{"text", text}, {"object", object}, {"shadow", 0.4}};
}

}  // namespace hoarfrost::inline studio
