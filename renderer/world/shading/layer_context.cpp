#include "world/shading/layer_context.h"

#include "world/shading/materials.h"

namespace hoarfrost::inline world {

FieldPoint field_point(const KernelInstance& instance, uint32_t triangle, vec2 barycentric, bool mesh_space,
                       int uv_set) {
    const uvec3 corners = instance.triangles[triangle];
    const auto blend = [&](const auto* values) {
        return values[corners.x] * (1 - barycentric.x - barycentric.y) + values[corners.y] * barycentric.x +
               values[corners.z] * barycentric.y;
    };
    const Placement& pattern = instance.pattern[mesh_space ? 1 : 0];
    const vec2* uvs = instance.uvs[uv_set] != nullptr ? instance.uvs[uv_set] : instance.uvs[0];
    return {vec4(instance.now.to_world.point(blend(instance.now.positions)), 0),
            vec4(pattern.to_world.point(blend(pattern.positions)), 0),
            vec4(uvs != nullptr ? blend(uvs) : vec2(0), 0, 0)};
}

vec3 LayerContext::pattern_size(bool mesh_space) const {
    Bounds all;
    for (size_t i = 0; i < covered.instances.size(); ++i) {
        const int object = block.graph.instances()[covered.instances[i]].object;
        const vec3 size =
            block.scene_pose.sizes[object] * (mesh_space ? block.graph.objects()[object].model->mesh_unit : 1);
        const Bounds& bounds = mesh_space ? covered.samples->mesh_bounds[i] : covered.samples->model_bounds[i];
        all.extend(Bounds{bounds.low * size, bounds.high * size});
    }
    return glm::max(all.size(), 1e-9f);
}

vec3 LayerContext::current_size(const std::vector<FieldPoint>& points) const {
    const mat4& to_world = block.scene_pose.to_world[covered.owner];
    const mat4 from_world = glm::inverse(to_world);
    const bool is_flat = !std::isfinite(glm::determinant(from_world));
    Bounds bounds;
    for (size_t i = covered.samples->by_area; i < points.size(); ++i) {
        const int object = block.graph.instances()[covered.instances[covered.samples->points[i].instance]].object;
        const vec4 in_model(vec3(points[i].pattern), 1);
        bounds.extend(vec3(object == covered.owner || is_flat
                               ? in_model
                               : from_world * (block.scene_pose.to_world[object] * in_model)));
    }
    return bounds.size() * vec3(glm::length(to_world[0]), glm::length(to_world[1]), glm::length(to_world[2]));
}

std::vector<FieldPoint> LayerContext::points(bool at_rest, bool mesh_space, int uv_set) const {
    std::vector<FieldPoint> points;
    points.reserve(covered.samples->points.size());
    for (const CoveredShape::Samples::Point& sample : covered.samples->points) {
        const KernelInstance& instance = block.instances[covered.instances[sample.instance]];
        FieldPoint point = field_point(instance, sample.triangle, sample.barycentric, mesh_space, uv_set);
        if (at_rest) {
            const vec3 in_model(field_point(instance, sample.triangle, sample.barycentric, false, 0).pattern);
            point.world =
                block.scene_pose.to_world[block.graph.instances()[covered.instances[sample.instance]].object] *
                vec4(in_model, 1);
        }
        points.push_back(point);
    }
    return points;
}

std::vector<vec2> LayerContext::field(const void* values, size_t frame, const std::vector<FieldPoint>& points) const {
    std::vector<vec2> results(points.size());
    kernel.field(values, static_cast<int>(frame), points.data(), points.size(), results.data());
    return results;
}

TextureSlot LayerContext::texture(const TextureSpec& spec) const {
    TextureSlot slot = texture_slot(spec, TextureRole::data, block.frames[0], block.assets);
    slot.nearest = spec.nearest.value_or(false);
    return slot;
}

}  // namespace hoarfrost::inline world
