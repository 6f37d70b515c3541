#pragma once

#include <memory>
#include <optional>
#include <span>

#include "world/camera.h"
#include "world/geometry/bvh.h"
#include "world/shading/layer_stacks.h"

namespace hoarfrost {

// With the default filled in.
std::optional<EnvironmentSpec> environment_of(const Scene& scene);

// What lies behind the objects, with the default filled in.
BackgroundSpec background_of(const Scene& scene);

// A scene with its assets, ready to be flattened for any frame.
class World {
public:
    // Reads every asset, but leaves decoding images and all slow building to the first `at`.
    World(const Scene& scene, AssetLibrary& assets, const LayerProbe& probe, bool motion_vectors);

    // The data for frames that share their paths, valid until the next call. It depends on `frames` alone.
    const FrameData& at(std::span<const double> frames);

    // Of all that every picture owes to the models, the framing and the layer stacks, beyond the scene's own settings.
    uint64_t structure() const;

    const SceneGraph& graph() const { return graph_; }
    const Camera& camera() const { return camera_; }
    bool has_unlit() const { return stacks_.has_unlit(); }
    uint32_t matte_of(size_t instance) const { return stacks_.matte_of(instance); }
    const std::vector<MatteName>& matte_names() const { return stacks_.matte_names(); }

private:
    void create_instances();
    void place_instances(const ScenePose& scene_pose);
    void place_neighbours(double frame);
    void set_lights(const ScenePose& scene_pose, double frame);

    const Scene& scene_;
    AssetLibrary& assets_;
    const LayerProbe& probe_;
    bool motion_vectors_;
    EmbreeDevice embree_ = new_embree_device();
    SceneGraph graph_;
    LayerStacks stacks_;
    Camera camera_;
    std::optional<EnvironmentSpec> environment_;
    std::shared_ptr<const Image> sky_;
    EnvironmentMap sky_map_;
    FrameData data_;
    std::vector<Vertices> deformed_;
    std::array<std::vector<Vertices>, 2> deformed_neighbours_;
    std::vector<Bounds> dissolving_bounds_;
    std::vector<CellGrid> grids_;
    std::optional<Bvh> bvh_;
};

}  // namespace hoarfrost
