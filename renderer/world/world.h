#pragma once

#include <memory>
#include <optional>
#include <span>

#include <tbb/collaborative_call_once.h>
#include <tbb/concurrent_queue.h>

#include "world/camera.h"
#include "world/geometry/bvh.h"
#include "world/shading/layer_stacks.h"

namespace hoarfrost::inline world {

// With the default filled in.
std::optional<EnvironmentSpec> environment_of(const Scene& scene);

// What lies behind the objects, with the default filled in.
BackgroundSpec background_of(const Scene& scene);

// A scene with its assets, ready to be flattened for any frame.
class World {
public:
    // Reads every asset, but leaves decoding images and all slow building to the first `at`.
    World(const Scene& scene, AssetLibrary& assets, std::string_view instruction_set, bool motion_vectors);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    // A snapshot for frames that share their paths. It depends on `frames` alone and never changes, so several may be
    // made and traced at once. It must not outlive the world.
    std::shared_ptr<const FrameData> at(std::span<const double> frames);

    // Of all that every picture owes to the models, the framing and the layer stacks, beyond the scene's own settings.
    uint64_t structure() const;

    const SceneGraph& graph() const { return graph_; }
    const Camera& camera() const { return camera_; }
    bool has_unlit() const { return stacks_.has_unlit(); }
    bool filters_highlights() const { return stacks_.filters_highlights(); }
    uint32_t matte_of(size_t instance) const { return stacks_.matte_of(instance); }
    const std::vector<MatteName>& matte_names() const { return stacks_.matte_names(); }

private:
    struct Snapshot;

    void build();
    void build_sky();
    void build_shapes();
    std::unique_ptr<Snapshot> unused_snapshot();
    void place_instances(const ScenePose& scene_pose, double frame, Snapshot& snapshot) const;
    void place_neighbours(double frame, Snapshot& snapshot) const;
    void set_lights(const ScenePose& scene_pose, double frame, Snapshot& snapshot) const;

    const Scene& scene_;
    AssetLibrary& assets_;
    std::string_view instruction_set_;
    bool motion_vectors_;
    EmbreeDevice embree_ = new_embree_device();
    SceneGraph graph_;
    LayerStacks stacks_;
    Displacer displacer_;
    Camera camera_;
    std::optional<EnvironmentSpec> environment_;
    std::shared_ptr<const Image> sky_;
    EnvironmentMap sky_map_;
    tbb::collaborative_once_flag built_;
    FrameData lasting_;  // what is the same in every frame
    std::optional<Bvhs> bvhs_;
    // Snapshots that were let go lend their BVHs and arrays to later ones.
    tbb::concurrent_queue<std::unique_ptr<Snapshot>> unused_;
};

}  // namespace hoarfrost::inline world
