#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernel/data/frame_data.h"
#include "world/scene_graph.h"

namespace hoarfrost::inline world {

using EmbreeDevice = std::shared_ptr<RTCDeviceTy>;

// Throws InputError if this Embree was built without what the kernel relies on.
EmbreeDevice new_embree_device();

using EmbreeScene = std::shared_ptr<RTCSceneTy>;

// Embree's scenes for a scene graph. Instances that move together share one BVH, which is built once; a frame only
// places Embree instances and refits what deforms. Deforming meshes are built at rest, because hits on coincident
// triangles depend on the pose that a BVH was built in.
class Bvhs {
public:
    // Sets what `data` and its instances say of the BVHs, which is the same in every frame.
    Bvhs(EmbreeDevice device, const SceneGraph& graph, bool has_particles, FrameData& data);

    // What one snapshot has to itself: the top level, and the BVHs of what deforms.
    struct Root {
        EmbreeScene scene;
        std::vector<EmbreeScene> groups;
        std::vector<RTCGeometry> embree_instances;  // of each group; owned by `scene`
        std::array<RTCGeometry, 2> particles{};     // those that are steady, and those that change within the block
    };

    // `deformed` holds each deforming instance's vertices, at rest for now, and must not move.
    Root new_root(const std::vector<Vertices>& deformed) const;
    // `particles` is null if there are none. The root shows them from the next `update` on.
    void set_particles(const Root& root, bool changing, const EmbreeScene& particles) const;
    void update(const Root& root, const ScenePose& scene_pose) const;

    // Of triangles with corners of their own. `counting` is 0, 1, 2 and so on. Null if there are none.
    EmbreeScene build_loose(const std::vector<std::span<const vec3>>& meshes, const uint32_t* counting) const;
    // The wanted instances in the anchor space, each as the Embree instance of its own number.
    EmbreeScene build_at_rest(const FrameData& data, const std::function<bool(int instance)>& wanted) const;

private:
    // Instances in one BVH, and how it is placed.
    struct Group {
        enum class Space { world, object, instance };

        Space space = Space::world;
        bool deforms = false;
        unsigned mask = 0;
        std::vector<int> instances;
        size_t triangles = 0;
        EmbreeScene scene;  // unless it deforms, or its meshes lie in the root itself
    };

    void form_groups(const FrameData& data);
    void bake(const Group& group, FrameData& data);
    EmbreeScene new_scene(bool deforms, size_t triangles) const;
    EmbreeScene build(const Group& group, const std::vector<Vertices>& deformed) const;
    void add_meshes(RTCScene scene, const Group& group, const std::vector<Vertices>& deformed) const;
    void add_mesh(RTCScene scene, std::span<const vec3> positions, const void* indices, size_t count, unsigned mask,
                  RTCBuildQuality quality = RTC_BUILD_QUALITY_MEDIUM) const;
    void place(const Root& root, const ScenePose& scene_pose) const;
    void commit(RTCScene scene) const;

    const SceneGraph& graph_;
    EmbreeDevice device_;
    ScenePose first_pose_;
    std::map<int, VertexArray<vec3>> baked_;  // by instance, in its group's space
    std::vector<Group> groups_;
    bool has_particles_;
    bool has_direct_ = false;         // the first group's meshes lie in the root
    std::optional<Root> still_root_;  // which all snapshots share, if nothing moves
};

}  // namespace hoarfrost::inline world
