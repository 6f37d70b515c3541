#pragma once

#include <map>
#include <optional>

#include "world/geometry/extent_tree.h"
#include "world/scene_graph.h"
#include "world/shading/layer_stacks.h"

namespace hoarfrost::inline world {

// The scene's camera. Whatever the scene leaves open is fitted to the objects, once, over all of its frames.
class Camera {
public:
    Camera(const Scene& scene, const SceneGraph& graph, const LayerStacks& stacks);

    CameraData at(double frame, const ScenePose& scene_pose) const;

    // Of the objects in all frames, without ground planes.
    const Bounds& bounds() const;

    // What was fitted, exactly; empty if nothing was.
    std::string framing() const;

private:
    struct ModelCameraUse {
        size_t object;
        const ModelCamera* camera;
    };

    bool fits_distance() const;
    CameraData aimed(double frame) const;
    void fit();
    void build_trees() const;
    // How far the objects reach at a frame along each direction. It needs the trees, which `bounds` builds.
    std::vector<float> reach(int frame, const std::vector<vec3>& directions) const;

    const Scene& scene_;
    const CameraSpec& spec_;
    const SceneGraph& graph_;
    const LayerStacks& stacks_;
    std::optional<ModelCameraUse> from_model_;
    mutable std::optional<Bounds> bounds_;
    mutable std::map<const Vertices*, ExtentTree> trees_;
    mutable std::vector<const ExtentTree*> instance_trees_;  // null for one that deforms
    vec3 target_{0};
    float distance_ = 0;
};

}  // namespace hoarfrost::inline world
