#include "world/world.h"

#include <algorithm>

#include <tbb/parallel_for.h>
#include <glm/ext/matrix_transform.hpp>

#include "core/background.h"
#include "world/geometry/placement.h"
#include "world/geometry/rooms.h"
#include "world/lights/emitters.h"
#include "world/lights/environment_map.h"
#include "world/lights/lamps.h"
#include "world/lights/studio_rigs.h"
#include "world/shading/cut_zone.h"
#include "world/shading/remains.h"

namespace hoarfrost::inline world {
namespace {

// With clamping on, caustics carry light up to this many times the mean; brighter light would be clamped away.
constexpr float caustic_limit = 3;

}  // namespace

std::optional<EnvironmentSpec> environment_of(const Scene& scene) {
    if (scene.environment || !scene.lights.empty()) return scene.environment;
    return EnvironmentSpec{.studio = Studio::soft};
}

BackgroundSpec background_of(const Scene& scene) {
    const std::optional<EnvironmentSpec> environment = environment_of(scene);
    if (scene.background.given || !environment || !environment->studio) return scene.background;
    return studio_backdrop(*environment->studio);
}

struct World::Snapshot {
    FrameData data;
    std::vector<Vertices> deformed, undisplaced;
    std::array<std::vector<Vertices>, 2> deformed_neighbours;
    std::vector<Bounds> cut_bounds;
    std::vector<CellGrid> grids;
    std::vector<std::vector<Remains>> remains;
    ParticleScene particles;
    Bvhs::Root root;
};

World::World(const Scene& scene, AssetLibrary& assets, std::string_view instruction_set, bool motion_vectors)
    : scene_(scene),
      assets_(assets),
      instruction_set_(instruction_set),
      motion_vectors_(motion_vectors),
      graph_(scene, assets),
      stacks_(graph_, assets),
      displacer_(scene, graph_, assets, instruction_set),
      camera_(scene, graph_, stacks_, displacer_),
      environment_(environment_of(scene)) {
    if (environment_ && environment_->image) sky_ = assets.environment(*environment_->image);
}

World::~World() = default;

uint64_t World::structure() const {
    Hash hash(stacks_.structure(), camera_.framing());
    for (const SceneObject& object : graph_.objects()) {
        if (object.model) hash.add(object.model->hash);
    }
    return hash.value();
}

void World::build() {
    assets_.decode();
    Background<void> sky([this] { build_sky(); });
    build_shapes();
    sky.take();
}

void World::build_sky() {
    if (environment_ && environment_->studio) sky_ = std::make_shared<Image>(studio_sky(*environment_->studio));
    if (sky_) sky_map_ = make_environment_map(*sky_);
}

void World::build_shapes() {
    const ScenePose grown = graph_.at(1, true);
    for (size_t index = 0; index < graph_.instances().size(); ++index) {
        const Instance& instance = graph_.instances()[index];
        const SceneObject& object = graph_.objects()[instance.object];
        KernelInstance& lasting = lasting_.instances.emplace_back(KernelInstance{
            .triangles = instance.primitive->triangles.data(),
            .inner_edges = instance.primitive->inner_edges.empty() ? nullptr : instance.primitive->inner_edges.data(),

            .stack = stacks_.stack_of(index),
            .object = static_cast<uint32_t>(instance.object),
            .mesh_id = static_cast<uint32_t>(instance.mesh_id),
            .matte = stacks_.matte_of(index)});
        place_instance(graph_, instance, grown, instance.rest(), lasting);
        lasting.clockwise = instance.skinned_rest && mirrors(*object.model, instance.node, *object.rest) ? 1U : 0U;
        lasting.now = lasting.pattern[static_cast<int>(Space::anchor)] = {
            Rows(grown.to_world[instance.object] * graph_.to_model(instance, grown, true)),
            instance.rest().positions.data()};
    }
    lasting_.filters_highlights = stacks_.filters_highlights();
    stacks_.update_surfaces(1, lasting_);
    bvhs_.emplace(embree_, graph_, stacks_.has_particles(), lasting_);
    stacks_.study_shapes(RestScene(*bvhs_, graph_, lasting_), instruction_set_);
}

std::unique_ptr<World::Snapshot> World::unused_snapshot() {
    std::unique_ptr<Snapshot> snapshot;
    if (unused_.try_pop(snapshot)) return snapshot;
    snapshot = std::make_unique<Snapshot>(Snapshot{lasting_});
    for (const Instance& instance : graph_.instances()) {
        snapshot->deformed.push_back(instance.deforms || instance.is_displaced() ? instance.rest() : Vertices());
    }
    snapshot->undisplaced.resize(graph_.instances().size());
    snapshot->cut_bounds.resize(graph_.instances().size());
    snapshot->root = bvhs_->new_root(snapshot->deformed);
    snapshot->data.bvh = snapshot->root.scene.get();
    return snapshot;
}

void World::place_instances(const ScenePose& scene_pose, double frame, Snapshot& snapshot) const {
    FrameData& data = snapshot.data;
    tbb::parallel_for(size_t{0}, data.instances.size(), [&](size_t index) {
        const Instance& instance = graph_.instances()[index];
        Vertices& source = snapshot.undisplaced[index];
        const Vertices& vertices =
            displacer_.vertices(instance, scene_pose, frame, data.camera, source, snapshot.deformed[index]);
        KernelInstance& placed = data.instances[index];
        place_instance(graph_, instance, scene_pose,
                       !instance.is_displaced() ? vertices
                       : instance.deforms       ? source
                                                : instance.rest(),
                       placed);
        placed.now.positions = vertices.positions.data();
        if (placed.normals != nullptr) placed.normals = vertices.normals.data();
        Bounds& bounds = snapshot.cut_bounds[index];
        if (data.stacks[placed.stack].kind == cut_kind &&
            (instance.deforms || instance.is_displaced() || bounds.empty())) {
            bounds = {};
            for (const vec3& position : vertices.positions) bounds.extend(position);
        }
    });
}

void World::place_neighbours(double frame, Snapshot& snapshot) const {
    FrameData& data = snapshot.data;
    for (int side = 0; side < 2; ++side) {
        const double then = frame + 2 * side - 1;
        const ScenePose scene_pose = graph_.at(then);
        data.neighbour_cameras[side] = camera_.at(then, scene_pose);
        snapshot.deformed_neighbours[side].resize(data.instances.size());
        tbb::parallel_for(size_t{0}, data.instances.size(), [&](size_t index) {
            const Instance& instance = graph_.instances()[index];
            KernelInstance& placed = data.instances[index];
            Vertices source;
            // What blinks out has not moved.
            placed.neighbours[side] =
                scene_pose.poses[instance.object]->hidden[instance.node]
                    ? placed.now
                    : Placement{Rows(graph_.to_world(instance, scene_pose)),
                                displacer_
                                    .vertices(instance, scene_pose, then, data.neighbour_cameras[side], source,
                                              snapshot.deformed_neighbours[side][index])
                                    .positions.data()};
        });
    }
}

void World::set_lights(const ScenePose& scene_pose, double frame, Snapshot& snapshot) const {
    FrameData& data = snapshot.data;
    EnvironmentData& sky = data.environment;
    sky = {sky_ ? &sky_map_ : nullptr};
    if (environment_) {
        sky.tint = environment_->color.at(frame).rgb * environment_->intensity.at(frame);
        sky.turn = glm::fract(environment_->rotation.at(frame) / 360);
    }
    float level = luminance(sky.tint) * (sky_ ? sky_map_.mean : 1);
    if (scene_.render.clamp > 0) sky.glass_cap = caustic_limit * level;

    // Judged where the camera looks, since that is where noise shows.
    const CameraData& camera = data.camera;
    const vec3 subject = camera.position + camera.forward * camera.focus_distance;
    const float view_height = 2 * camera.half_size.y * (camera.orthographic ? 1 : camera.focus_distance);
    data.lights = lamps_at(scene_, graph_, scene_pose, frame);
    // What stands near the subject may light little else, so its share is capped.
    float nearby = 0;
    for (const LightData& lamp : data.lights) nearby += irradiance_near(lamp, subject) / pi;
    nearby +=
        find_emitters(graph_, data, level + nearby, snapshot.grids) / (4 * pi * view_height * view_height + 1e-20f);
    sky.is_oversampled = sky_ && !sky_map_.row_table.empty() && !sky_map_.has_sun && nearby < level;
    data.exposure = scene_.render.judged_exposure(frame);
    data.light_level = std::max(level + std::min(nearby, 1 / data.exposure), 1e-9f / data.exposure);
    data.glow_cap = scene_.render.clamp > 0 ? caustic_limit * data.light_level : infinity;

    const BackgroundSpec background = background_of(scene_);
    data.environment_visible = background.kind == BackgroundSpec::Kind::environment;
    data.page = background.kind == BackgroundSpec::Kind::color
                    ? 0.5f * (background.top.at(frame).rgb + background.bottom.at(frame).rgb)
                    : vec3(0.5f);
}

std::shared_ptr<const FrameData> World::at(std::span<const double> frames) {
    tbb::collaborative_call_once(built_, [this] { build(); });
    const std::shared_ptr<Snapshot> snapshot(unused_snapshot().release(),
                                             [this](Snapshot* used) { unused_.emplace(used); });
    FrameData& data = snapshot->data;
    const double frame = frames[0];
    data.frames = static_cast<int>(frames.size());
    // Without the particles of its last use.
    data.instances.resize(lasting_.instances.size());
    data.geometry_starts = lasting_.geometry_starts;
    data.geometry_instances.resize(lasting_.geometry_instances.size());
    data.kinds = lasting_.kinds;
    stacks_.update_surfaces(frame, data);

    const ScenePose scene_pose = graph_.at(frame);
    data.camera = camera_.at(frame, scene_pose);
    place_instances(scene_pose, frame, *snapshot);
    data.lit_through = rooms_seen_from_outside(graph_, data);
    if (motion_vectors_) place_neighbours(frame, *snapshot);
    const PlacedBlock block{graph_, scene_pose, data, frames, scene_.fps, scene_.render.size, assets_};
    stacks_.update_layers(block, data);
    std::optional<Background<std::vector<LayerParticles>>> particles;
    if (stacks_.has_particles()) particles.emplace([&] { return stacks_.particles(block); });
    data.cut_zone = find_cut_zone(data, snapshot->cut_bounds);
    find_remains(graph_, data, snapshot->remains);
    set_lights(scene_pose, frame, *snapshot);
    if (particles) snapshot->particles.place(particles->take(), *bvhs_, snapshot->root, data);
    bvhs_->update(snapshot->root, scene_pose);
    return {snapshot, &data};
}

}  // namespace hoarfrost::inline world
