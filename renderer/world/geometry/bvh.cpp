#include "world/geometry/bvh.h"

#include <map>
#include <numeric>
#include <tuple>

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include "core/error.h"

namespace hoarfrost::inline world {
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

Bvhs::Bvhs(EmbreeDevice device, const SceneGraph& graph, bool has_particles, FrameData& data)
    : graph_(graph), device_(std::move(device)), first_pose_(graph.at(1)), has_particles_(has_particles) {
    const bool moves = graph.moves() || has_particles;
    form_groups(data);
    has_direct_ = !groups_.empty() && groups_[0].space == Group::Space::world &&
                  (groups_.size() == 1 || groups_[0].mask == opaque_kind) &&
                  (!moves || groups_[0].triangles <= rebuilt_triangles);

    // Embree numbers the root's geometries in the order that they are attached.
    data.geometry_starts.assign(has_direct_ ? 1 + groups_[0].instances.size() : 1, 0);
    std::map<const Vertices*, EmbreeScene> prototypes;
    for (Group& group : groups_) {
        const auto start = static_cast<uint32_t>(data.geometry_instances.size());
        data.geometry_instances.append_range(group.instances);
        const LayerStack& stack = data.stacks[data.instances[group.instances[0]].stack];
        data.kinds |= stack.kind;
        data.has_tiers |= stack.tier != plain_tier;
        bake(group, data);
        if (has_direct_ && start == 0) continue;
        data.geometry_starts.push_back(start);
        if (group.deforms) continue;
        EmbreeScene& scene = group.space == Group::Space::instance
                                 ? prototypes[&graph.instances()[group.instances[0]].rest()]
                                 : group.scene;
        if (!scene) scene = build(group, {});
        group.scene = scene;
    }
    if (moves) return;
    still_root_ = new_root({});
    place(*still_root_, first_pose_);
}

Bvhs::Root Bvhs::new_root(const std::vector<Vertices>& deformed) const {
    if (still_root_) return *still_root_;
    Root root{new_scene(false, has_direct_ ? groups_[0].triangles : 0)};
    for (const Group& group : groups_) {
        EmbreeScene& scene = root.groups.emplace_back();
        RTCGeometry& embree_instance = root.embree_instances.emplace_back();
        if (has_direct_ && &group == groups_.data()) {
            add_meshes(root.scene.get(), group, deformed);
            continue;
        }
        scene = group.deforms ? build(group, deformed) : group.scene;
        embree_instance = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(embree_instance, scene.get());
        rtcSetGeometryMask(embree_instance, group.mask);
        rtcAttachGeometry(root.scene.get(), embree_instance);
        rtcReleaseGeometry(embree_instance);
    }
    for (size_t changing = 0; has_particles_ && changing < 2; ++changing) {
        RTCGeometry particles = root.particles[changing] = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryMask(particles, changing == 1 ? see_through_kind : opaque_kind);
        rtcAttachGeometry(root.scene.get(), particles);
        rtcReleaseGeometry(particles);
    }
    return root;
}

void Bvhs::set_particles(const Root& root, bool changing, const EmbreeScene& particles) const {
    RTCGeometry embree_instance = root.particles[changing ? 1 : 0];
    rtcSetGeometryInstancedScene(embree_instance, (particles ? particles : build({}, {})).get());
    (particles ? rtcEnableGeometry : rtcDisableGeometry)(embree_instance);
    rtcCommitGeometry(embree_instance);
}

EmbreeScene Bvhs::build_loose(const std::vector<std::span<const vec3>>& meshes, const uint32_t* counting) const {
    if (meshes.empty()) return nullptr;

    EmbreeScene scene = new_scene(false, SIZE_MAX);
    for (const std::span<const vec3> mesh : meshes) add_mesh(scene.get(), mesh, counting, mesh.size() / 3, ~0U);
    commit(scene.get());
    return scene;
}

EmbreeScene Bvhs::build_at_rest(const FrameData& data, const std::function<bool(int)>& wanted) const {
    EmbreeScene root = new_scene(false, SIZE_MAX);
    std::map<const Vertices*, EmbreeScene> prototypes;
    for (int index = 0; index < std::ssize(graph_.instances()); ++index) {
        const Instance& instance = graph_.instances()[index];
        const Rows& rows = data.instances[index].pattern[static_cast<int>(Space::anchor)].to_world;
        if (!wanted(index) || !is_invertible(mat3(rows.x, rows.y, rows.z))) continue;
        EmbreeScene& mesh = prototypes[&instance.rest()];
        if (!mesh) {
            mesh = new_scene(false, SIZE_MAX);
            const VertexArray<uvec3>& triangles = instance.primitive->triangles;
            add_mesh(mesh.get(), instance.rest().positions, triangles.data(), triangles.size(), ~0U);
            commit(mesh.get());
        }
        RTCGeometry embree_instance = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(embree_instance, mesh.get());
        rtcSetGeometryMask(embree_instance, ~0U);
        rtcSetGeometryTransform(embree_instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &rows);
        rtcCommitGeometry(embree_instance);
        rtcAttachGeometryByID(root.get(), embree_instance, index);
        rtcReleaseGeometry(embree_instance);
    }
    commit(root.get());
    return root;
}

// The still, opaque group sorts first. Each kind of instance is kept apart, so that ray masks skip it at the root.
void Bvhs::form_groups(const FrameData& data) {
    const auto mask_of = [&](int instance) {
        const LayerStack& stack = data.stacks[data.instances[instance].stack];
        return stack.kind * stack.tier;
    };
    const std::vector<Instance>& instances = graph_.instances();
    std::map<const Vertices*, size_t> uses;
    for (const Instance& instance : instances) ++uses[&instance.rest()];
    std::map<std::tuple<Group::Space, int, bool, unsigned>, std::vector<int>> members;
    for (int index = 0; index < static_cast<int>(instances.size()); ++index) {
        const Instance& instance = instances[index];
        const SceneObject& object = graph_.objects()[instance.object];
        const bool repeated = (uses[&instance.rest()] - 1) * instance.primitive->triangles.size() > instanced_triangles;
        if (instance.is_displaced() ||
            (!instance.deforms && (instance.node_moves || repeated || object.spec->size.moves()))) {
            members[{Group::Space::instance, index, instance.is_displaced(), mask_of(index)}].push_back(index);
        } else if (instance.deforms || object.moves) {
            members[{Group::Space::object, instance.object, instance.deforms, mask_of(index)}].push_back(index);
        } else {
            members[{Group::Space::world, 0, false, mask_of(index)}].push_back(index);
        }
    }
    for (auto& [key, indices] : members) {
        const auto& [space, owner, deforms, mask] = key;
        Group& group = groups_.emplace_back(Group{space, deforms, mask, std::move(indices)});
        for (const int index : group.instances) group.triangles += instances[index].primitive->triangles.size();
    }
}

void Bvhs::bake(const Group& group, FrameData& data) {
    if (group.space == Group::Space::instance || group.deforms) return;
    for (const int index : group.instances) {
        const Instance& instance = graph_.instances()[index];
        const mat4 matrix = group.space == Group::Space::world ? graph_.to_world(instance, first_pose_)
                                                               : graph_.to_model(instance, first_pose_);
        if (matrix == mat4(1)) continue;
        for (vec3& position : baked_[index] = instance.rest().positions) position = transform_point(matrix, position);
        data.instances[index].bvh_mirrored = glm::determinant(mat3(matrix)) < 0;
    }
}

EmbreeScene Bvhs::new_scene(bool deforms, size_t triangles) const {
    EmbreeScene scene(rtcNewScene(device_.get()), rtcReleaseScene);
    rtcSetSceneFlags(scene.get(), allow_query_filters | (deforms ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE));
    // Only the low quality keeps a BVH for each mesh, which is what can be refitted.
    rtcSetSceneBuildQuality(scene.get(), deforms                               ? RTC_BUILD_QUALITY_LOW
                                         : triangles <= high_quality_triangles ? RTC_BUILD_QUALITY_HIGH
                                                                               : RTC_BUILD_QUALITY_MEDIUM);
    return scene;
}

EmbreeScene Bvhs::build(const Group& group, const std::vector<Vertices>& deformed) const {
    EmbreeScene scene = new_scene(group.deforms, group.triangles);
    add_meshes(scene.get(), group, deformed);
    commit(scene.get());
    return scene;
}

void Bvhs::add_meshes(RTCScene scene, const Group& group, const std::vector<Vertices>& deformed) const {
    for (const int index : group.instances) {
        const Instance& instance = graph_.instances()[index];
        const VertexArray<vec3>* positions = group.deforms            ? &deformed[index].positions
                                             : baked_.contains(index) ? &baked_.at(index)
                                                                      : &instance.rest().positions;
        const VertexArray<uvec3>& triangles = instance.primitive->triangles;
        add_mesh(scene, *positions, triangles.data(), triangles.size(),
                 group.space == Group::Space::instance ? ~0U : group.mask,
                 group.deforms ? RTC_BUILD_QUALITY_REFIT : RTC_BUILD_QUALITY_MEDIUM);
    }
}

void Bvhs::add_mesh(RTCScene scene, std::span<const vec3> positions, const void* indices, size_t count, unsigned mask,
                    RTCBuildQuality quality) const {
    RTCGeometry mesh = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, positions.data(), 0, sizeof(vec3),
                               positions.size());
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices, 0, sizeof(uvec3), count);
    rtcSetGeometryMask(mesh, mask);
    rtcSetGeometryBuildQuality(mesh, quality);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
}

void Bvhs::commit(RTCScene scene) const {
    rtcCommitScene(scene);
    const RTCError error = rtcGetDeviceError(device_.get());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw IoError("out of memory while building a BVH");
    if (error != RTC_ERROR_NONE) throw IoError(fmt::format("Embree failed with error {}", static_cast<int>(error)));
}

void Bvhs::update(const Root& root, const ScenePose& scene_pose) const {
    if (!still_root_) place(root, scene_pose);
}

void Bvhs::place(const Root& root, const ScenePose& scene_pose) const {
    for (size_t i = 0; i < groups_.size(); ++i) {
        const Group& group = groups_[i];
        RTCGeometry embree_instance = root.embree_instances[i];
        if (embree_instance == nullptr) continue;
        if (group.deforms) {
            for (unsigned id = 0; id < group.instances.size(); ++id) {
                RTCGeometry mesh = rtcGetGeometry(root.groups[i].get(), id);
                rtcUpdateGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0);
                rtcCommitGeometry(mesh);
            }
            commit(root.groups[i].get());
        }
        const Instance& instance = graph_.instances()[group.instances[0]];
        const mat4 to_world = group.space == Group::Space::instance ? graph_.to_world(instance, scene_pose)
                              : group.space == Group::Space::object ? scene_pose.to_world[instance.object]
                                                                    : mat4(1);
        // Animators hide things by scaling them to nothing.
        if (is_invertible(to_world)) {
            rtcSetGeometryTransform(embree_instance, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, &to_world[0][0]);
            rtcEnableGeometry(embree_instance);
        } else {
            rtcDisableGeometry(embree_instance);
        }
        rtcCommitGeometry(embree_instance);
    }
    commit(root.scene.get());
}

}  // namespace hoarfrost::inline world
