#include "studio/turntable.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "assets/named.h"
#include "assets/pose.h"
#include "assets/visibility.h"
#include "core/error.h"
#include "scene/load.h"

namespace hoarfrost {
namespace {

// The model faces a little to one side on the poster, which shows its depth.
constexpr float poster_angle = -25;

std::string file_or_name(const std::string& text) {
    if (text.starts_with(resource_scheme)) return yaml_string(resolve_resource(text, std::filesystem::current_path()));
    return yaml_string(is_file(text) ? std::filesystem::absolute(text).string() : text);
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

// Keys at shares of the loop. Frame 1 is share 0, and the frame after the last is share 1.
std::string loop_keys(int frames, const std::vector<std::tuple<float, float, const char*>>& keys) {
    std::string text;
    for (const auto& [share, value, ease] : keys) {
        text += fmt::format("\n            {:g}: {{value: {}, ease: {}}}", 1 + share * static_cast<float>(frames),
                            value, ease);
    }
    return "\n          keys:" + text + "\n          repeat: loop\n";
}

// Each effect is under way on the poster and then clears, so that the buyer sees the front of the bare model.
// It is at its fullest while the model faces away.
std::string layers(const TurntableRequest& request) {
    std::string text;
    if (request.frost) {
        const std::string preset = request.frost->empty() ? "hoar" : *request.frost;
        text += fmt::format("    - frost:\n        preset: {}\n", file_or_name(preset));
        text += "        progress:" + loop_keys(request.frames, {{0, 0.55f, "out"},
                                                                 {0.17f, 0, "linear"},
                                                                 {0.25f, 0, "in_out"},
                                                                 {0.65f, 1, "linear"},
                                                                 {0.82f, 1, "in"},
                                                                 {1, 0.55f, "linear"}});
    }
    if (request.dissolve) {
        const std::string preset = request.dissolve->empty() ? "ember" : *request.dissolve;
        text += fmt::format("    - dissolve:\n        preset: {}\n        noise_loop: {}\n", file_or_name(preset),
                            request.frames);
        text += "        progress:" + loop_keys(request.frames, {{0, 0.26f, "linear"},
                                                                 {0.1f, 0, "linear"},
                                                                 {0.34f, 0, "linear"},
                                                                 {0.69f, 1, "linear"},
                                                                 {0.7f, 1, "linear"},
                                                                 {1, 0.26f, "linear"}});
    }
    return text.empty() ? text : "    layers:\n" + text;
}

std::string model_keys(const TurntableRequest& request, const Clip* clip) {
    std::string text =
        fmt::format("      - mesh: {}\n        lights: false\n", yaml_string(std::filesystem::absolute(request.model)));
    if (request.units) text += fmt::format("        units: {}\n", *request.units);
    if (request.up_axis) text += fmt::format("        up_axis: {}\n", yaml_string(*request.up_axis));
    if (clip != nullptr) {
        const double seconds = request.frames / static_cast<double>(request.fps);
        const double plays = clip->duration > 0 ? std::max(std::round(seconds / clip->duration), 1.0) : 0;
        text += fmt::format("        animation: {{clip: {}, speed: {}}}\n",
                            yaml_string(request.clip->empty() ? "0" : *request.clip), plays * clip->duration / seconds);
    }
    return text;
}

std::string background(const std::string& text) {
    const size_t colon = text.find(':');
    if (colon == std::string::npos) return yaml_string(text);
    return fmt::format("{{top: {}, bottom: {}}}", yaml_string(text.substr(0, colon)),
                       yaml_string(text.substr(colon + 1)));
}

}  // namespace

std::string turntable_scene(const TurntableRequest& request, AssetLibrary& assets) {
    ModelOptions options{request.units};
    if (request.up_axis)
        options.up_axis = static_cast<UpAxis>(find_by_name("--up-axis", "axis", *request.up_axis, {"x", "y", "z"}));
    const std::shared_ptr<const Model> model = assets.model(tidied(request.model), options);
    const Clip* clip = request.clip ? &find_clip(request.model.string(), *model, *request.clip) : nullptr;
    const Bounds bounds = clip_bounds(*model, clip);
    if (bounds.empty())
        throw InputError(fmt::format("{}: all of the model is hidden or clear", request.model.string()));
    const vec3 size = bounds.size();

    std::string yaml = fmt::format("frames: 1-{}\nfps: {}\n", request.frames, request.fps);
    yaml += fmt::format("camera: {{orbit: {{angle: 0, elevation: {}}}, fov: 28, margin: 0.07}}\n", request.elevation);
    yaml +=
        fmt::format("environment: {}\nbackground: {}\n", file_or_name(request.light), background(request.background));
    yaml += fmt::format("render: {{size: [{}, {}], quality: {}, bloom: true, edge_fade: 0.14}}\n", request.size.x,
                        request.size.y, yaml_string(request.quality));
    yaml += fmt::format("objects:\n  - name: turntable\n    rotation:\n      keys: {{1: [0, {}, 0], {}: [0, {}, 0]}}\n",
                        poster_angle, request.frames + 1, poster_angle + 360);
    yaml += layers(request) + "    children:\n" + model_keys(request, clip);
    yaml += fmt::format("        position: [{}, {}, {}]\n", -bounds.center().x, -bounds.low.y, -bounds.center().z);
    if (request.shadow) {
        // Just under the model, so that a flat base does not fight with it.
        yaml += fmt::format(
            "  - name: floor\n    shape: plane\n    shadow_catcher: true\n    size: {}\n    position: [0, {}, 0]\n",
            std::max(1.6f * glm::length(vec2(size.x, size.z)), 1.4f * size.y), -5e-4f * max_component(size));
    }
    return yaml;
}

}  // namespace hoarfrost
