#include "studio/turntable.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "assets/named.h"
#include "assets/pose.h"
#include "assets/visibility.h"
#include "core/error.h"

namespace hoarfrost::inline studio {
namespace {

// The model faces a little to one side on the poster, which shows its depth.
constexpr float poster_angle = -25;

std::string file_or_name(const std::string& text) {
    if (text.starts_with(resource_scheme)) return resolve_resource(text, std::filesystem::current_path()).string();
    return is_file(text) ? std::filesystem::absolute(text).string() : text;
}

Bounds posed_bounds(const Model& model, const Clip* clip, double seconds) {
    const Pose pose = pose_at(model, clip, seconds);
    Bounds bounds;
    const std::vector<bool> shown = shown_nodes(model, {}, clip);
    Vertices deformed;
    for (int node = 0; node < static_cast<int>(model.nodes.size()); ++node) {
        if (model.nodes[node].mesh < 0 || !shown[node] || pose.hidden[node]) continue;
        const bool skinned = deforms(model, node);
        if (!skinned && is_collapsed(pose.to_model[node])) continue;
        for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
            const int material = primitive.material;
            if (changed(model.materials[material], material, clip, &Clip::materials, seconds).is_invisible()) continue;
            if (skinned) deform(model, node, primitive, pose, deformed);
            for (const vec3& position : (skinned ? deformed : primitive.vertices).positions) {
                bounds.extend(skinned ? position : transform_point(pose.to_model[node], position));
            }
        }
    }
    return bounds;
}

Bounds clip_bounds(const Model& model, const Clip* clip) {
    std::vector<Bounds> poses(clip != nullptr ? 32 : 1);
    tbb::parallel_for(size_t{0}, poses.size(), [&](size_t i) {
        poses[i] = posed_bounds(model, clip, clip != nullptr ? clip->duration * static_cast<double>(i) / 31 : 0);
    });
    Bounds all;
    for (const Bounds& pose : poses) all.extend(pose);
    return all;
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

// Each effect is under way on the poster and then clears, so that the buyer sees the front of the bare model.
// It is at its fullest while the model faces away.
SceneData layers(const TurntableRequest& request) {
    SceneData list = SceneData::array();
    if (request.frost) {
        const std::vector<LoopKey> keys{{0, 0.55f, "out"}, {0.17f, 0},       {0.25f, 0, "in_out"},
                                        {0.65f, 1},        {0.82f, 1, "in"}, {1, 0.55f}};
        list.emplace_back()["frost"] = {{"preset", file_or_name(request.frost->empty() ? "hoar" : *request.frost)},
                                        {"progress", loop_track(request.frames, keys)}};
    }
    if (request.dissolve) {
        const std::vector<LoopKey> keys{{0, 0.26f}, {0.1f, 0}, {0.34f, 0}, {0.69f, 1}, {0.7f, 1}, {1, 0.26f}};
        list.emplace_back()["dissolve"] = {
            {"preset", file_or_name(request.dissolve->empty() ? "ember" : *request.dissolve)},
            {"noise_loop", request.frames},
            {"progress", loop_track(request.frames, keys)}};
    }
    return list;
}

SceneData model_object(const TurntableRequest& request, const Clip* clip, const Bounds& bounds) {
    SceneData object{{"mesh", std::filesystem::absolute(request.model).string()}, {"lights", false}};
    if (request.units) object["units"] = *request.units;
    if (request.up_axis) object["up_axis"] = *request.up_axis;
    if (clip != nullptr) {
        const double seconds = request.frames / static_cast<double>(request.fps);
        const double plays = clip->duration > 0 ? std::max(std::round(seconds / clip->duration), 1.0) : 0;
        object["animation"] = {{"clip", request.clip->empty() ? "0" : *request.clip},
                               {"speed", plays * clip->duration / seconds}};
    }
    object["position"] = {-bounds.center().x, -bounds.low.y, -bounds.center().z};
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

}  // namespace

SceneData turntable_scene(const TurntableRequest& request, AssetLibrary& assets) {
    ModelOptions options{request.units};
    if (request.up_axis)
        options.up_axis = static_cast<UpAxis>(find_by_name("--up-axis", "axis", *request.up_axis, {"x", "y", "z"}));
    const std::shared_ptr<const Model> model = assets.model(tidied(request.model), options);
    const Clip* clip = request.clip ? &find_clip(request.model.string(), *model, *request.clip) : nullptr;
    const Bounds bounds = clip_bounds(*model, clip);
    if (bounds.empty())
        throw InputError(fmt::format("{}: all of the model is hidden or clear", request.model.string()));

    SceneData turning{{"name", "turntable"}};
    turning["rotation"]["keys"]["1"] = {0, poster_angle, 0};
    turning["rotation"]["keys"][std::to_string(request.frames + 1)] = {0, poster_angle + 360, 0};
    if (request.frost || request.dissolve) turning["layers"] = layers(request);
    turning["children"].push_back(model_object(request, clip, bounds));

    SceneData scene{
        {"frames", fmt::format("1-{}", request.frames)},
        {"fps", request.fps},
        {"camera", {{"orbit", {{"angle", 0}, {"elevation", request.elevation}}}, {"fov", 28}, {"margin", 0.07}}},
        {"environment", file_or_name(request.light)},
        {"background", background(request.background)},
        {"render",
         {{"size", {request.size.x, request.size.y}},
          {"quality", request.quality},
          {"bloom", true},
          {"edge_fade", 0.14}}}};
    scene["objects"].push_back(turning);
    if (request.shadow) scene["objects"].push_back(floor_object(bounds.size()));
    return scene;
}

}  // namespace hoarfrost::inline studio
