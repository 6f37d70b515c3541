#pragma once

#include <map>
#include <optional>

#include "world/geometry/displacement.h"
#include "world/geometry/extent_tree.h"
#include "world/scene_graph.h"
#include "world/shading/layer_stacks.h"

namespace hoarfrost::inline world {

// The scene's camera. Whatever the scene leaves open is fitted to the objects, over all of its frames or of a shot's.
class Camera {
public:
    Camera(const Scene& scene, const SceneGraph& graph, const LayerStacks& stacks, const Displacer& displacer);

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

    // What was fitted for the frames from one on.
    struct Fit {
        int first_frame = 0;
        vec3 target{0};
        float distance = 0;
    };

    bool fits_distance() const;
    const Fit& fit_at(double frame) const;
    CameraData aimed(double frame, const Fit& fit) const;
    // What overlays take at the top and bottom beyond the margin, as shares of the picture.
    vec2 insets(double frame) const;
    Fit fit(const FrameList& shot) const;
    Bounds bounds_of(const FrameList& shot) const;
    void build_trees() const;
    // How far the objects reach at a frame along each direction. It needs the trees, which `bounds_of` builds.
    std::vector<float> reach(int frame, const std::vector<vec3>& directions) const;

    const Scene& scene_;
    const CameraSpec& spec_;
    const SceneGraph& graph_;
    const LayerStacks& stacks_;
    const Displacer& displacer_;
    std::optional<ModelCameraUse> from_model_;
    mutable std::optional<Bounds> bounds_;
    mutable std::map<const Vertices*, ExtentTree> trees_;
    mutable std::vector<const ExtentTree*> instance_trees_;  // null for one that deforms
    vec2 bands_;
    std::vector<Fit> fits_;
};

}  // namespace hoarfrost::inline world
