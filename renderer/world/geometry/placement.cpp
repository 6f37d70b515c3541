#include "world/geometry/placement.h"

#include <cmath>

#include <glm/ext/matrix_transform.hpp>

#include "assets/pose.h"

namespace hoarfrost::inline world {
namespace {

template <class T>
const T* data_or_null(const VertexArray<T>& values) {
    return values.empty() ? nullptr : values.data();
}

}  // namespace

void place_instance(const SceneGraph& graph, const Instance& instance, const ScenePose& scene_pose,
                    const Vertices& vertices, KernelInstance& placed) {
    const Model& model = *graph.objects()[instance.object].model;
    const Pose& pose = *scene_pose.poses[instance.object];
    placed.now = {Rows(graph.to_world(instance, scene_pose)), vertices.positions.data()};
    placed.clockwise = instance.skinned_rest && mirrors(model, instance.node, pose) ? 1 : 0;
    placed.normals = placed.mesh_normals = data_or_null(vertices.normals);
    placed.tangents = data_or_null(vertices.tangents);
    const auto morphed_or = [](const auto& morphed, const auto& own) {
        return data_or_null(morphed.empty() ? own : morphed);
    };
    for (int set = 0; set < 2; ++set)
        placed.uvs[set] = morphed_or(vertices.morphed_uvs[set], instance.primitive->uvs[set]);
    placed.colors = morphed_or(vertices.morphed_colors, instance.primitive->colors);

    const mat4 to_mesh = glm::scale(mat4(1), scene_pose.sizes[instance.object] * model.mesh_unit);
    placed.pattern[static_cast<int>(Space::model)] = {Rows(graph.to_model(instance, scene_pose, true)),
                                                      instance.rest().positions.data()};
    placed.pattern[static_cast<int>(Space::mesh)] = {Rows(to_mesh), instance.primitive->vertices.positions.data()};
    // What deforms is kept in its model's space.
    mat4 node = glm::scale(pose.to_model[instance.node], vec3(1 / model.mesh_unit));
    if (instance.skinned_rest && !std::isnormal(glm::determinant(node))) node = mat4(1);
    placed.mesh = {Rows(instance.skinned_rest ? glm::inverse(node) : to_mesh), vertices.positions.data()};
    placed.model = {Rows(scene_pose.to_world[instance.object] * node)};
}

}  // namespace hoarfrost::inline world
