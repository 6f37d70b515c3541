#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "kernel/data/frame_data.h"
#include "world/scene_graph.h"

namespace hoarfrost {

using EmbreeDevice = std::shared_ptr<RTCDeviceTy>;

// Throws InputError if this Embree was built without what the kernel relies on.
EmbreeDevice new_embree_device();

// Embree's scenes for a scene graph. Instances that move together share one BVH, which is built once; a frame only
// places Embree instances and refits what deforms. Deforming meshes are built at rest, because hits on coincident
// triangles depend on the pose that a BVH was built in.
class Bvh {
public:
    // `deformed` holds each deforming instance's vertices, at rest for now, and must not move.
    Bvh(EmbreeDevice device, const SceneGraph& graph, const std::vector<Vertices>& deformed, FrameData& data);

    void update(const ScenePose& scene_pose);

private:
    using SceneHandle = std::shared_ptr<RTCSceneTy>;

    // Instances in one BVH, and how it is placed.
    struct Group {
        enum class Space { world, object, instance };
        Space space = Space::world;
        bool deforms = false;
        std::vector<int> instances;
        SceneHandle scene;
        RTCGeometry embree_instance = nullptr;  // owned by the root
    };

    void form_groups();
    SceneHandle new_scene(bool deforms, size_t triangles) const;
    void add_meshes(RTCScene scene, const Group& group, const ScenePose& scene_pose,
                    const std::vector<Vertices>& deformed);
    unsigned mask_of(int instance) const;
    void commit(RTCScene scene) const;

    const SceneGraph& graph_;
    FrameData& data_;
    EmbreeDevice device_;
    std::deque<VertexArray<vec3>> baked_;
    std::vector<Group> groups_;
    SceneHandle root_;
    bool placed_ = false;
};

}  // namespace hoarfrost
