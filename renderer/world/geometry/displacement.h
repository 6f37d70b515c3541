#pragma once

#include "kernel/data/frame_data.h"
#include "world/scene_graph.h"

namespace hoarfrost::inline world {

// Moves vertices as their material's vertex() says, and lifts shells clear of what they cover.
class Displacer {
public:
    // Decodes the images if any vertices may need them.
    Displacer(const Scene& scene, const SceneGraph& graph, AssetLibrary& assets, std::string_view instruction_set);

    // The vertices as rays meet them. Those that deform or are displaced are written to `storage`, and in the latter
    // case those that deform first to `source`.
    const Vertices& vertices(const Instance& instance, const ScenePose& scene_pose, double frame,
                             const CameraData& camera, Vertices& source, Vertices& storage) const;

private:
    void run_shaper(const Instance& instance, const ScenePose& scene_pose, double frame, const CameraData& camera,
                    const Vertices& source, const VertexArray<vec3>& normals, Vertices& moved) const;

    const Scene& scene_;
    const SceneGraph& graph_;
    AssetLibrary& assets_;
    std::string_view instruction_set_;
};

}  // namespace hoarfrost::inline world
