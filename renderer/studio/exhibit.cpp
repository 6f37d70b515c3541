#include "studio/exhibit.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/euler_angles.hpp>

#include "assets/named.h"
#include "assets/visibility.h"
#include "core/error.h"
#include "scene/names.h"

namespace hoarfrost::inline studio {

Exhibit exhibit_of(const TurntableRequest& request, const Path& file, const std::string& name, AssetLibrary& assets,
                   bool upright) {
    ModelOptions options{request.units};
    if (request.up_axis)
        options.up_axis = static_cast<UpAxis>(find_by_name("--up-axis", "axis", *request.up_axis, choices(UpAxis{})));
    const std::shared_ptr<const Model> model = assets.model(tidied(file), options);
    Exhibit exhibit{name,
                    names_of(model->nodes),
                    {{"name", name}, {"mesh", std::filesystem::absolute(file).string()}, {"lights", false}},
                    {model}};
    if (request.units) exhibit.object["units"] = *request.units;
    if (request.up_axis) exhibit.object["up_axis"] = *request.up_axis;
    if (request.clip && !(request.in_pack && model->clips.empty())) {
        exhibit.shown.clip = &find_clip(file.string(), *model, *request.clip);
        exhibit.object["animation"] = SceneData::object();
        if (!request.clip->empty()) exhibit.object["animation"]["clip"] = *request.clip;
    }
    std::vector<std::optional<bool>> asked(model->nodes.size());
    for (const std::string& pattern : request.hide) {
        if (request.in_pack && matching_nodes(*model, pattern).empty()) continue;
        for (const int node : find_nodes(file.string(), *model, pattern)) asked[node] = false;
        exhibit.object["nodes"][pattern]["visible"] = false;
    }
    exhibit.shown.nodes = shown_nodes(*model, asked, exhibit.shown.clip);
    if (request.look) exhibit.object["layers"].push_back(*request.look);

    assets.decode();
    // So that one model of a pack cannot stop the others later, when they are all in one scene.
    if (request.in_pack) std::ranges::for_each(model->materials, require_textures);
    exhibit.staging =
        stage(survey(exhibit.shown), static_cast<float>(request.size.x) / static_cast<float>(request.size.y), upright);
    exhibit.bounds = clip_bounds(exhibit.shown, exhibit.staging.turn);
    if (exhibit.bounds.empty()) throw InputError(fmt::format("{}: all of the model is hidden or clear", file.string()));
    return exhibit;
}

void require_hidden_nodes(const TurntableRequest& request, const std::vector<Exhibit>& exhibits) {
    for (const std::string& pattern : request.hide) {
        const auto hides = [&](const Exhibit& exhibit) {
            return exhibit.object.contains("nodes") && exhibit.object["nodes"].contains(pattern);
        };
        if (std::ranges::any_of(exhibits, hides)) continue;
        std::vector<std::string> names;
        for (const Exhibit& exhibit : exhibits) names.append_range(exhibit.node_names);
        std::string bare = pattern;
        std::erase(bare, '*');
        const std::string nearest = nearest_name(bare, names);
        throw InputError(fmt::format(
            "--hide: no model has a node '{}'; {}", pattern,
            nearest.empty() ? "'hoarfrost inspect' lists a model's" : fmt::format("did you mean '{}'?", nearest)));
    }
}

SceneData standing(const Exhibit& exhibit, int frames, float fps) {
    SceneData object = exhibit.object;
    if (const Clip* clip = exhibit.shown.clip) {
        const double seconds = frames / static_cast<double>(fps);
        const double plays = clip->duration > 0 ? std::max(std::round(seconds / clip->duration), 1.0) : 0;
        object["animation"]["speed"] = plays * clip->duration / seconds;
    }
    const Staging& staging = exhibit.staging;
    object["position"] = {-staging.pivot.x, -exhibit.bounds.low.y, -staging.pivot.y};
    if (staging.floats) {
        vec3 angles;
        glm::extractEulerAngleYXZ(mat4(staging.turn), angles.y, angles.x, angles.z);
        object["rotation"] = {glm::degrees(angles.x), glm::degrees(angles.y), glm::degrees(angles.z)};
    }
    return object;
}

vec2 swept_cylinder(const Exhibit& exhibit) {
    const vec3 pivot(exhibit.staging.pivot.x, 0, exhibit.staging.pivot.y);
    const vec3 reach = glm::max(exhibit.bounds.high - pivot, pivot - exhibit.bounds.low);
    return {std::hypot(reach.x, reach.z), exhibit.bounds.size().y};
}

}  // namespace hoarfrost::inline studio
