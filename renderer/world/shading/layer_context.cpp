#include "world/shading/layer_context.h"

#include <algorithm>

#include "world/shading/materials.h"

namespace hoarfrost::inline world {

FieldPoint field_point(const KernelInstance& instance, uint32_t triangle, vec2 barycentric, Space space, int uv_set) {
    const uvec3 corners = instance.triangles[triangle];
    const auto blend = [&](const auto* values) {
        return values[corners.x] * (1 - barycentric.x - barycentric.y) + values[corners.y] * barycentric.x +
               values[corners.z] * barycentric.y;
    };
    const Placement& pattern = instance.pattern[static_cast<int>(space)];
    const vec2* uvs = instance.uvs[uv_set] != nullptr ? instance.uvs[uv_set] : instance.uvs[0];
    return {vec4(instance.now.to_world.point(blend(instance.now.positions)), 0),
            vec4(pattern.to_world.point(blend(pattern.positions)), 0),
            vec4(uvs != nullptr ? blend(uvs) : vec2(0), 0, 0)};
}

vec3 LayerContext::pattern_size(Space space) const {
    Bounds all;
    for (size_t i = 0; i < covered.instances.size(); ++i) {
        const int object = block.graph.instances()[covered.instances[i]].object;
        const vec3 size = block.scene_pose.sizes[object] *
                          (space == Space::mesh ? block.graph.objects()[object].model->mesh_unit : 1);
        const Bounds& bounds =
            space == Space::mesh ? covered.samples->mesh_bounds[i] : covered.samples->model_bounds[i];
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

std::vector<FieldPoint> LayerContext::points(bool at_rest, Space space, int uv_set) const {
    std::vector<FieldPoint> points;
    points.reserve(covered.samples->points.size());
    for (const CoveredShape::Samples::Point& sample : covered.samples->points) {
        const KernelInstance& instance = block.data.instances[covered.instances[sample.instance]];
        FieldPoint point = field_point(instance, sample.triangle, sample.barycentric, space, uv_set);
        if (at_rest) {
            const vec3 in_model(field_point(instance, sample.triangle, sample.barycentric, Space::model, 0).pattern);
            point.world =
                block.scene_pose.to_world[block.graph.instances()[covered.instances[sample.instance]].object] *
                vec4(in_model, 1);
        }
        points.push_back(point);
    }
    return points;
}

std::vector<vec2> field_at(const LayerKernel& kernel, const void* values, size_t frame,
                           const std::vector<FieldPoint>& points) {
    std::vector<vec2> results(points.size());
    kernel.field(values, static_cast<int>(frame), points.data(), points.size(), results.data());
    return results;
}

vec3 LayerContext::position_at(const Site& site, int frame) const {
    auto known = block.earlier_poses.find(frame);
    if (known == block.earlier_poses.end()) known = block.earlier_poses.emplace(frame, block.graph.at(frame)).first;
    const ScenePose& then = known->second;
    const Instance& instance = block.graph.instances()[site.instance];
    const uvec3 corners = instance.primitive->triangles[site.triangle];
    const VertexArray<vec3>& rest = instance.rest().positions;
    const vec3 local = instance.deforms ? deformed_point(*block.graph.objects()[instance.object].model, instance.node,
                                                         *instance.primitive, *then.poses[instance.object],
                                                         site.triangle, site.weights())
                                        : mat3(rest[corners.x], rest[corners.y], rest[corners.z]) * site.weights();
    return transform_point(block.graph.to_world(instance, then), local);
}

// What stands on a surface shrinks as a front comes near, so that it is gone before the surface is.
std::vector<PerFrame> LayerContext::presence(std::span<const Site> sites) const {
    const FrameData& data = block.data;
    const auto shows_on = [&](int surface) {
        return surface != Cut::hole && std::ranges::contains(data.surfaces[surface].overlays, layer) ? 1.0f : 0.0f;
    };
    std::vector<PerFrame> shares(sites.size());
    for (size_t first = 0, end = 0; first < sites.size(); first = end) {
        while (end < sites.size() && sites[end].instance == sites[first].instance) ++end;
        const KernelInstance& instance = data.instances[sites[first].instance];
        const LayerStack& stack = data.stacks[instance.stack];
        for (size_t i = first; i < end; ++i) shares[i].fill(shows_on(stack.surface));
        for (const Cut& cut : stack.cuts) {
            const LayerData& other = data.layers[cut.layer];
            if (other.kernel->field == nullptr) continue;
            std::vector<FieldPoint> points;
            for (const Site& site : sites.subspan(first, end - first)) {
                points.push_back(field_point(instance, site.triangle, site.barycentric, other.space, other.uv_set));
            }
            const float behind = shows_on(cut.regions[0].surface);
            for (int frame = 0; frame < data.frames; ++frame) {
                const Front& front = other.fronts[frame];
                const std::vector<vec2> field = field_at(*other.kernel, other.values.get(), frame, points);
                for (size_t i = first; i < end; ++i) {
                    const float ahead = (field[i - first].x - front.offset) / std::max(front.thickness, 1e-12f);
                    float& share = shares[i][frame];
                    share = ahead > 0 ? share * (share == behind ? 1 : glm::smoothstep(1.0f, 3.0f, ahead))
                                      : behind * (share == behind ? 1 : glm::smoothstep(0.0f, 2.0f, -ahead));
                }
            }
        }
    }
    return shares;
}

TextureSlot LayerContext::texture(const TextureSpec& spec) const {
    TextureSlot slot = texture_slot(spec, TextureRole::data, block.frames[0], block.assets);
    slot.nearest = spec.nearest.value_or(false);
    return slot;
}

}  // namespace hoarfrost::inline world
