#include "world/geometry/bvh.h"

#include <map>
#include <numeric>
#include <tuple>

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include "core/error.h"

namespace hoarfrost {
namespace {

// Copies of a mesh become Embree instances once they add up to this many triangles; below it one BVH traces faster.
constexpr size_t instanced_triangles = 200'000;
// A floor this small is cheaper to build again each frame than to reach through an Embree instance.
constexpr size_t rebuilt_triangles = 256;
// Above this, splitting triangles for a better BVH takes more time and memory than it saves.
constexpr size_t high_quality_triangles = 400'000;

bool is_invertible(const mat4& matrix) {
    const mat3 inverse = glm::inverse(mat3(matrix));
    return glm::length(inverse[0]) + glm::length(inverse[1]) + glm::length(inverse[2]) < 1e8f;
}

}  // namespace

EmbreeDevice new_embree_device() {
    RTCDevice started = rtcNewDevice("frequency_level=simd512");
    if (started == nullptr) throw IoError("Embree cannot start on this machine");
    EmbreeDevice device(started, rtcReleaseDevice);
    const auto require = [&](RTCDeviceProperty property, bool wanted, const char* trouble, const char* option) {
        if ((rtcGetDeviceProperty(started, property) != 0) == wanted) return;
        throw InputError(
            fmt::format("this Embree was built {}, so holes and glass would come out wrong; use one built with {}={}, "
                        "as Debian's is",
                        trouble, option, wanted ? "ON" : "OFF"));
    };
    require(RTC_DEVICE_PROPERTY_RAY_MASK_SUPPORTED, true, "without ray masks", "EMBREE_RAY_MASK");
    require(RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED, true, "without filter functions", "EMBREE_FILTER_FUNCTION");
    require(RTC_DEVICE_PROPERTY_BACKFACE_CULLING_ENABLED, false, "to cull back faces", "EMBREE_BACKFACE_CULLING");
    return device;
}

Bvh::Bvh(EmbreeDevice device, const SceneGraph& graph, const std::vector<Vertices>& deformed, FrameData& data)
    : graph_(graph), data_(data), device_(std::move(device)) {
    form_groups();
    const auto triangles_of = [&](const Group& group) {
        size_t triangles = 0;
        for (const int instance : group.instances) triangles += graph.instances()[instance].primitive->triangles.size();
        return triangles;
    };
    const ScenePose scene_pose = graph.at(1);
    const bool has_direct = !groups_.empty() && groups_[0].space == Group::Space::world &&
                            (groups_.size() == 1 || mask_of(groups_[0].instances[0]) == opaque_kind) &&
                            (!graph.moves() || triangles_of(groups_[0]) <= rebuilt_triangles);
    root_ = new_scene(false, has_direct ? triangles_of(groups_[0]) : 0);
    data.bvh = root_.get();
    data.geometry_starts.assign(1, 0);

    std::map<const Vertices*, SceneHandle> prototypes;
    for (Group& group : groups_) {
        const auto start = static_cast<uint32_t>(data.geometry_instances.size());
        data.geometry_instances.insert(data.geometry_instances.end(), group.instances.begin(), group.instances.end());
        const LayerStack& stack = data.stacks[data.instances[group.instances[0]].stack];
        data.kinds |= stack.kind;
        data.has_shells |= stack.tier != 1;
        if (has_direct && start == 0) {
            add_meshes(root_.get(), group, scene_pose, deformed);
            continue;
        }
        SceneHandle own;
        SceneHandle& scene =
            group.space == Group::Space::instance ? prototypes[&graph.instances()[group.instances[0]].rest()] : own;
        if (!scene) {
            scene = new_scene(group.deforms, triangles_of(group));
            add_meshes(scene.get(), group, scene_pose, deformed);
            commit(scene.get());
        }
        group.scene = scene;
        group.embree_instance = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(group.embree_instance, scene.get());
        rtcSetGeometryMask(group.embree_instance, mask_of(group.instances[0]));
        const unsigned id = rtcAttachGeometry(root_.get(), group.embree_instance);
        rtcReleaseGeometry(group.embree_instance);
        data.geometry_starts.resize(id + 2);
        data.geometry_starts[id + 1] = start;
    }
}

unsigned Bvh::mask_of(int instance) const {
    const LayerStack& stack = data_.stacks[data_.instances[instance].stack];
    return stack.kind * stack.tier;
}

// The still, opaque group sorts first. Each kind of instance is kept apart, so that ray masks skip it at the root.
void Bvh::form_groups() {
    const std::vector<Instance>& instances = graph_.instances();
    std::map<const Vertices*, size_t> uses;
    for (const Instance& instance : instances) ++uses[&instance.rest()];
    std::map<std::tuple<Group::Space, int, bool, unsigned>, std::vector<int>> members;
    for (int index = 0; index < static_cast<int>(instances.size()); ++index) {
        const Instance& instance = instances[index];
        const SceneObject& object = graph_.objects()[instance.object];
        const bool repeated = (uses[&instance.rest()] - 1) * instance.primitive->triangles.size() > instanced_triangles;
        if (!instance.deforms && (instance.node_moves || repeated || object.spec->size.moves())) {
            members[{Group::Space::instance, index, false, mask_of(index)}].push_back(index);
        } else if (instance.deforms || object.moves) {
            members[{Group::Space::object, instance.object, instance.deforms, mask_of(index)}].push_back(index);
        } else {
            members[{Group::Space::world, 0, false, mask_of(index)}].push_back(index);
        }
    }
    for (auto& [key, indices] : members) groups_.push_back({std::get<0>(key), std::get<2>(key), std::move(indices)});
}

Bvh::SceneHandle Bvh::new_scene(bool deforms, size_t triangles) const {
    SceneHandle scene(rtcNewScene(device_.get()), rtcReleaseScene);
    rtcSetSceneFlags(scene.get(), allow_query_filters | (deforms ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE));
    // Only the low quality keeps a BVH for each mesh, which is what can be refitted.
    rtcSetSceneBuildQuality(scene.get(), deforms                               ? RTC_BUILD_QUALITY_LOW
                                         : triangles <= high_quality_triangles ? RTC_BUILD_QUALITY_HIGH
                                                                               : RTC_BUILD_QUALITY_MEDIUM);
    return scene;
}

void Bvh::add_meshes(RTCScene scene, const Group& group, const ScenePose& scene_pose,
                     const std::vector<Vertices>& deformed) {
    for (const int index : group.instances) {
        const Instance& instance = graph_.instances()[index];
        const VertexArray<vec3>* positions = instance.deforms ? &deformed[index].positions : &instance.rest().positions;
        const mat4 bake = group.space == Group::Space::world    ? graph_.to_world(instance, scene_pose)
                          : group.space == Group::Space::object ? graph_.to_model(instance, scene_pose)
                                                                : mat4(1);
        if (bake != mat4(1)) {
            VertexArray<vec3>& baked = baked_.emplace_back(*positions);
            for (vec3& position : baked) position = transform_point(bake, position);
            positions = &baked;
            data_.instances[index].bvh_mirrored = glm::determinant(mat3(bake)) < 0;
        }
        const VertexArray<uvec3>& triangles = instance.primitive->triangles;
        RTCGeometry mesh = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, positions->data(), 0,
                                   sizeof(vec3), positions->size());
        rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles.data(), 0, sizeof(uvec3),
                                   triangles.size());
        rtcSetGeometryMask(mesh, group.space == Group::Space::instance ? ~0U : mask_of(index));
        if (group.deforms) rtcSetGeometryBuildQuality(mesh, RTC_BUILD_QUALITY_REFIT);
        rtcCommitGeometry(mesh);
        rtcAttachGeometry(scene, mesh);
        rtcReleaseGeometry(mesh);
    }
}

void Bvh::commit(RTCScene scene) const {
    rtcCommitScene(scene);
    const RTCError error = rtcGetDeviceError(device_.get());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw IoError("out of memory while building a BVH");
    if (error != RTC_ERROR_NONE) throw IoError(fmt::format("Embree failed with error {}", static_cast<int>(error)));
}

void Bvh::update(const ScenePose& scene_pose) {
    if (placed_ && !graph_.moves()) return;
    for (const Group& group : groups_) {
        if (group.embree_instance == nullptr) continue;
        if (group.deforms) {
            for (unsigned id = 0; id < group.instances.size(); ++id) {
                RTCGeometry mesh = rtcGetGeometry(group.scene.get(), id);
                rtcUpdateGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0);
                rtcCommitGeometry(mesh);
            }
            commit(group.scene.get());
        }
        const Instance& instance = graph_.instances()[group.instances[0]];
        const mat4 to_world = group.space == Group::Space::instance ? graph_.to_world(instance, scene_pose)
                              : group.space == Group::Space::object ? scene_pose.to_world[instance.object]
                                                                    : mat4(1);
        // Animators hide things by scaling them to nothing.
        if (is_invertible(to_world)) {
            rtcSetGeometryTransform(group.embree_instance, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, &to_world[0][0]);
            rtcEnableGeometry(group.embree_instance);
        } else {
            rtcDisableGeometry(group.embree_instance);
        }
        rtcCommitGeometry(group.embree_instance);
    }
    commit(root_.get());
    placed_ = true;
}

}  // namespace hoarfrost
