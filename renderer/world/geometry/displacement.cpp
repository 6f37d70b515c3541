#include "world/geometry/displacement.h"

#include <algorithm>

#include "assets/checks.h"
#include "assets/geometry.h"
#include "core/parallel.h"
#include "world/geometry/placement.h"
#include "world/shading/materials.h"
#include "world/shading/surface_effect.h"

namespace hoarfrost::inline world {
namespace {

// Of a mesh's size, between one shell and the next: enough that floats tell them apart from many sizes away.
constexpr float shell_gap = 2e-4f;

VertexArray<vec3> mean_face_normals(const Primitive& primitive, const VertexArray<vec3>& positions) {
    VertexArray<vec3> normals(positions.size(), vec3(0));
    for (const uvec3 corners : primitive.triangles) {
        const vec3 normal =
            glm::cross(positions[corners.y] - positions[corners.x], positions[corners.z] - positions[corners.x]);
        for (int i = 0; i < 3; ++i) normals[corners[i]] += normal;
    }
    for (vec3& normal : normals) normal = unit_or(normal, {0, 1, 0});
    return normals;
}

}  // namespace

Displacer::Displacer(const Scene& scene, const SceneGraph& graph, AssetLibrary& assets,
                     std::string_view instruction_set)
    : scene_(scene), graph_(graph), assets_(assets), instruction_set_(instruction_set) {
    if (std::ranges::any_of(graph.instances(), [](const Instance& instance) { return instance.shaper != nullptr; }))
        assets.decode();
}

// A vertex that is sent nowhere stays where it was.
void Displacer::run_shaper(const Instance& instance, const ScenePose& scene_pose, double frame,
                           const CameraData& camera, const Vertices& source, const VertexArray<vec3>& normals,
                           Vertices& moved) const {
    const auto count = static_cast<uint32_t>(source.positions.size());
    VertexArray<uvec3> corners(count);
    for (uint32_t i = 0; i < count; ++i) corners[i] = uvec3(i);
    FrameData data;
    KernelInstance& placed = data.instances.emplace_back(KernelInstance{.triangles = corners.data()});
    place_instance(graph_, instance, scene_pose, source, placed);
    placed.mesh_normals = normals.data();
    Surface surface{graph_.objects()[instance.object].model->materials[instance.material],
                    attributes_of(*instance.primitive)};
    surface.attributes.normals = true;

    const std::shared_ptr<const void> values =
        instance.shaper->values_at({{&frame, 1}, scene_.fps, camera, scene_.render.size, assets_});
    const LayerKernel& kernel = instance.shaper->kernel_for(instruction_set_);
    const mat4 to_world = graph_.to_world(instance, scene_pose), from_world = glm::inverse(to_world);
    tbb::parallel_for(tbb::blocked_range<uint32_t>(0, count, element_grain), [&](const auto& range) {
        kernel.displace(values.get(), data, surface, range.begin(), range.end(), moved.positions.data(),
                        moved.normals.data());
        for (uint32_t i = range.begin(); i < range.end(); ++i) {
            const vec3 position = transform_point(from_world, moved.positions[i]);
            moved.positions[i] = in_range(position) ? position : source.positions[i];
            moved.normals[i] = unit_or(moved.normals[i] * mat3(to_world), normals[i]);
        }
    });
}

const Vertices& Displacer::vertices(const Instance& instance, const ScenePose& scene_pose, double frame,
                                    const CameraData& camera, Vertices& source, Vertices& storage) const {
    if (!instance.is_displaced()) return graph_.vertices(instance, scene_pose, storage);
    const Vertices& before = graph_.vertices(instance, scene_pose, source);
    const VertexArray<vec3> made =
        before.normals.empty() ? mean_face_normals(*instance.primitive, before.positions) : VertexArray<vec3>();
    const VertexArray<vec3>& normals = made.empty() ? before.normals : made;
    storage.positions = before.positions;
    storage.normals = normals;
    if (scene_pose.poses[instance.object]->hidden[instance.node]) return storage;
    if (instance.shaper != nullptr) run_shaper(instance, scene_pose, frame, camera, before, normals, storage);
    if (instance.shell < 0) return storage;
    Bounds bounds;
    for (const vec3 position : before.positions) bounds.extend(position);
    const float lift = shell_gap * max_component(bounds.size()) * static_cast<float>(instance.shell + 1);
    for (size_t i = 0; i < normals.size(); ++i) storage.positions[i] += storage.normals[i] * lift;
    return storage;
}

}  // namespace hoarfrost::inline world
