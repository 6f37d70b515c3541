#include "world/lights/lamps.h"

#include <algorithm>
#include <cmath>

namespace hoarfrost::inline world {
namespace {

void set_cone(LightData& lamp, float inner, float outer) {
    lamp.cos_outer = std::cos(outer);
    lamp.cos_inner = std::max(std::cos(inner), lamp.cos_outer + 1e-6f);
}

LightData scene_lamp(const LightSpec& spec, double frame) {
    LightData lamp{spec.type, spec.color.at(frame).rgb * spec.intensity.at(frame), spec.position.at(frame)};
    lamp.direction =
        glm::normalize(spec.look_at.given ? spec.look_at.at(frame) - lamp.position : spec.direction.at(frame));
    if (spec.type == LightType::area) {
        const vec3 up = std::abs(lamp.direction.y) > 0.9999f ? vec3(0, 0, -1) : vec3(0, 1, 0);
        const vec3 across = glm::normalize(glm::cross(lamp.direction, up));
        const vec2 size = spec.size.at(frame);
        lamp.half_u = across * (0.5f * size.x);
        lamp.half_v = glm::cross(across, lamp.direction) * (0.5f * size.y);
        lamp.area = size.x * size.y;
    } else if (spec.type == LightType::sun) {
        lamp.radius = std::sin(glm::radians(std::min(spec.angle.at(frame), 180.0f) / 2));
    } else {
        lamp.radius = spec.radius.at(frame);
        lamp.falloff = spec.falloff.at(frame);
        if (spec.range.given) lamp.range = spec.range.at(frame);
    }
    lamp.has_shadows = spec.shadows;
    // A path could find it only where nothing is in the way.
    if (!spec.shadows) lamp.radius = 0;
    if (spec.type == LightType::spot) {
        const float outer = glm::radians(spec.angle.given ? spec.angle.at(frame) : 45) / 2;
        set_cone(lamp, outer * (1 - spec.blend.at(frame)), outer);
    }
    return lamp;
}

LightData model_lamp(const ModelLight& light, const mat4& to_world) {
    LightData lamp{light.type, light.intensity, vec3(to_world[3]), glm::normalize(-vec3(to_world[2]))};
    if (light.type == LightType::spot) set_cone(lamp, light.inner_angle, light.outer_angle);
    return lamp;
}

}  // namespace

std::vector<LightData> lamps_at(const Scene& scene, const SceneGraph& graph, const ScenePose& scene_pose,
                                double frame) {
    std::vector<LightData> lamps;
    for (const LightSpec& spec : scene.lights) {
        if (spec.visible.at(frame)) lamps.push_back(scene_lamp(spec, frame));
    }
    for (size_t index = 0; index < graph.objects().size(); ++index) {
        const SceneObject& object = graph.objects()[index];
        if (!object.model || !object.spec->lights) continue;
        const Pose& pose = *scene_pose.poses[index];
        for (int i = 0; i < std::ssize(object.model->lights); ++i) {
            const ModelLight light = changed(object.model->lights[i], i, pose.clip, &Clip::lights, pose.seconds);
            if (!object.shown[light.node] || pose.hidden[light.node]) continue;
            lamps.push_back(model_lamp(light, scene_pose.to_world[index] * pose.to_model[light.node]));
        }
    }
    std::erase_if(lamps, [](const LightData& lamp) {
        return max_component(lamp.intensity) <= 0 || std::isnan(lamp.direction.x);
    });
    return lamps;
}

float irradiance_near(const LightData& lamp, vec3 point) {
    const float intensity = luminance(lamp.intensity);
    if (lamp.type == LightType::sun) return intensity;
    const vec3 apart = point - lamp.position;
    const float squared = glm::dot(apart, apart) + 1e-12f;
    if (lamp.type == LightType::area) return intensity * std::min(lamp.area / squared, pi);
    return squared < lamp.range * lamp.range ? intensity * std::pow(squared, -lamp.falloff / 2) : 0;
}

}  // namespace hoarfrost::inline world
