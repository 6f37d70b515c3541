#include "studio/set.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "platform/files.h"
#include "scene/layer.h"
#include "scene/load.h"
#include "scene/names.h"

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

// Frame 1 is the poster, with the effect part of the way. It completes, clears and starts again while the front is in
// view: in a turn, that is from 0.82 of the loop to 0.25.
SceneData come_and_go(Motion motion, int frames, float poster, float full_for, vec2 range = {0, 1}) {
    const bool turns = motion == Motion::turn;
    const float start = glm::mix(range.x, range.y, poster), full_at = turns ? 0.22f : 0.3f;
    return loop_track(frames, {{0, start},
                               {full_at, range.y},
                               {full_at + full_for, range.y},
                               {0.66f, range.x},
                               {turns ? 0.8f : 0.72f, range.x},
                               {1, start}});
}

// Of a material or a layer, with all its passes.
std::map<std::string, vec2> uniform_ranges(const char* key, const SceneData& value) {
    const SceneData probe{{"objects", {{"shape", "box"}, {key, value}}}};
    const Scene scene = parse_scene(to_yaml(probe), "turntable");
    std::map<std::string, vec2> ranges;
    for_each_coat(
        scene.objects.at(0), [](const MaterialSpec& /*material*/) {},
        [&](const Layer& layer) {
            for (const Parameter& uniform : layer.uniforms()) {
                const bool is_bounded = uniform.high < max_magnitude;
                ranges.emplace(uniform.name, is_bounded ? vec2(uniform.low, uniform.high) : vec2(0, 1));
            }
        });
    return ranges;
}

// Keys it in the material and in each layer that has it.
void animate(const AnimatedUniform& uniform, Motion motion, int frames, SceneData& keys) {
    std::vector<std::string> others;
    bool is_found = false;
    const auto key_in = [&](const char* key, SceneData& coat) {
        for (const auto& [name, range] : uniform_ranges(key, coat)) {
            others.push_back(name);
            if (!same_name(name, uniform.name)) continue;
            coat["uniforms"][name] = come_and_go(motion, frames, 0.5f, 0.04f, uniform.range.value_or(range));
            is_found = true;
        }
    };
    if (keys.contains("material")) key_in("material", keys["material"]);
    for (size_t i = 0; keys.contains("layers") && i < keys["layers"].size(); ++i) key_in("layers", keys["layers"][i]);
    if (is_found) return;
    throw InputError(fmt::format("--animate: no --material or --layer has a uniform '{}'{}", uniform.name,
                                 others.empty() ? "" : "; " + suggestion(uniform.name, others)));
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
    if (request.has_built_in_effect()) scene["render"]["view"] = {{"name", "aces"}, {"white", 6}};
    if (request.logo) {
        scene["overlays"].push_back({{"image", std::filesystem::absolute(*request.logo).string()},
                                     {"anchor", "bottom_right"},
                                     {"size", 0.1},
                                     {"width", 0.3}});
    }
    return scene;
}

SceneData effects_of(const TurntableRequest& request, Motion motion, int frames) {
    SceneData keys = SceneData::object();
    if (request.material) keys["material"]["preset"] = file_or_name(*request.material);
    for (const std::string& layer : request.layers) keys["layers"].push_back({{"preset", file_or_name(layer)}});
    for (const AnimatedUniform& uniform : request.animated) animate(uniform, motion, frames, keys);
    if (request.frost) {
        keys["layers"].emplace_back()["frost"] = {{"preset", preset_of(request.frost, default_frost)},
                                                  {"noise_loop", frames},
                                                  {"progress", come_and_go(motion, frames, 0.41f, 0.06f)}};
    }
    if (request.dissolve) {
        keys["layers"].emplace_back()["dissolve"] = {
            {"preset", preset_of(request.dissolve, default_dissolve)},
            {"noise_loop", frames},
            {"progress", come_and_go(motion, frames, burns(request) && !request.frost ? 0.39f : 0.27f, 0.02f)}};
    }
    return keys;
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
