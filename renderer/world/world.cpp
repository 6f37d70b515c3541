#include "world/world.h"

#include <algorithm>

#include <tbb/parallel_for.h>
#include <glm/ext/matrix_transform.hpp>

#include "world/geometry/rooms.h"
#include "world/lights/emitters.h"
#include "world/lights/environment_map.h"
#include "world/lights/lamps.h"
#include "world/lights/studio_rigs.h"
#include "world/shading/cut_zone.h"

namespace hoarfrost {
namespace {

// With clamping on, caustics carry light up to this many times the mean; brighter light would be clamped away.
constexpr float caustic_limit = 3;

template <class T>
const T* data_or_null(const VertexArray<T>& values) {
    return values.empty() ? nullptr : values.data();
}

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

World::World(const Scene& scene, AssetLibrary& assets, const LayerProbe& probe, bool motion_vectors)
    : scene_(scene),
      assets_(assets),
      probe_(probe),
      motion_vectors_(motion_vectors),
      graph_(scene, assets),
      stacks_(graph_, assets),
      camera_(scene, graph_, stacks_),
      environment_(environment_of(scene)) {
    if (environment_ && environment_->image) sky_ = assets.environment(*environment_->image);
}

uint64_t World::structure() const {
    Hash hash(stacks_.structure(), camera_.framing());
    for (const SceneObject& object : graph_.objects()) {
        if (object.model) hash.add(object.model->hash);
    }
    return hash.value();
}

void World::create_instances() {
    if (environment_ && environment_->studio) sky_ = std::make_shared<Image>(studio_sky(*environment_->studio));
    if (sky_) sky_map_ = make_environment_map(*sky_);
    const std::vector<Instance>& instances = graph_.instances();
    deformed_.resize(instances.size());
    dissolving_bounds_.resize(instances.size());
    for (size_t index = 0; index < instances.size(); ++index) {
        const Instance& instance = instances[index];
        if (instance.deforms) deformed_[index] = instance.rest();
        data_.instances.push_back({.triangles = instance.primitive->triangles.data(),
                                   .stack = stacks_.stack_of(index),
                                   .object = static_cast<uint32_t>(instance.object),
                                   .mesh_id = static_cast<uint32_t>(instance.mesh_id),
                                   .matte = stacks_.matte_of(index)});
    }
}

void World::place_instances(const ScenePose& scene_pose) {
    tbb::parallel_for(size_t{0}, data_.instances.size(), [&](size_t index) {
        const Instance& instance = graph_.instances()[index];
        const Vertices& vertices = graph_.vertices(instance, scene_pose, deformed_[index]);
        KernelInstance& placed = data_.instances[index];
        placed.now = {Rows(graph_.to_world(instance, scene_pose)), vertices.positions.data()};
        const bool mirrored = instance.skinned_rest && mirrors(*graph_.objects()[instance.object].model, instance.node,
                                                               *scene_pose.poses[instance.object]);
        placed.clockwise = mirrored ? 1 : 0;
        Bounds& bounds = dissolving_bounds_[index];
        if (data_.stacks[placed.stack].kind == dissolving_kind && (instance.deforms || bounds.empty())) {
            bounds = {};
            for (const vec3& position : vertices.positions) bounds.extend(position);
        }
        placed.normals = data_or_null(vertices.normals);
        placed.tangents = data_or_null(vertices.tangents);
        const auto morphed_or = [](const auto& morphed, const auto& own) {
            return data_or_null(morphed.empty() ? own : morphed);
        };
        for (int set = 0; set < 2; ++set)
            placed.uvs[set] = morphed_or(vertices.morphed_uvs[set], instance.primitive->uvs[set]);
        placed.colors = morphed_or(vertices.morphed_colors, instance.primitive->colors);
        placed.pattern[0] = {Rows(graph_.to_model(instance, scene_pose, true)), instance.rest().positions.data()};
        placed.pattern[1] = {Rows(glm::scale(mat4(1), scene_pose.sizes[instance.object] *
                                                          graph_.objects()[instance.object].model->mesh_unit)),
                             instance.primitive->vertices.positions.data()};
    });
}

void World::place_neighbours(double frame) {
    for (int side = 0; side < 2; ++side) {
        const double then = frame + 2 * side - 1;
        const ScenePose scene_pose = graph_.at(then);
        data_.neighbour_cameras[side] = camera_.at(then, scene_pose);
        deformed_neighbours_[side].resize(data_.instances.size());
        tbb::parallel_for(size_t{0}, data_.instances.size(), [&](size_t index) {
            const Instance& instance = graph_.instances()[index];
            KernelInstance& placed = data_.instances[index];
            // What blinks out has not moved.
            placed.neighbours[side] =
                scene_pose.poses[instance.object]->hidden[instance.node]
                    ? placed.now
                    : Placement{
                          Rows(graph_.to_world(instance, scene_pose)),
                          graph_.vertices(instance, scene_pose, deformed_neighbours_[side][index]).positions.data()};
        });
    }
}

void World::set_lights(const ScenePose& scene_pose, double frame) {
    EnvironmentData& sky = data_.environment;
    sky = {sky_ ? &sky_map_ : nullptr};
    if (environment_) {
        sky.tint = environment_->color.at(frame).rgb * environment_->intensity.at(frame);
        sky.turn = glm::fract(environment_->rotation.at(frame) / 360);
    }
    float level = luminance(sky.tint) * (sky_ ? sky_map_.mean : 1);
    if (scene_.render.clamp > 0) sky.glass_cap = caustic_limit * level;

    // Judged where the camera looks, since that is where noise shows.
    const CameraData& camera = data_.camera;
    const vec3 subject = camera.position + camera.forward * camera.focus_distance;
    const float view_height = 2 * camera.half_size.y * (camera.orthographic ? 1 : camera.focus_distance);
    data_.lights = lamps_at(scene_, graph_, scene_pose, frame);
    // What stands near the subject may light little else, so its share is capped.
    float nearby = 0;
    for (const LightData& lamp : data_.lights) nearby += irradiance_near(lamp, subject) / pi;
    nearby += find_emitters(graph_, probe_, data_, grids_) / (4 * pi * view_height * view_height + 1e-20f);
    data_.exposure = scene_.render.judged_exposure(frame);
    data_.light_level = std::max(level + std::min(nearby, 1 / data_.exposure), 1e-9f / data_.exposure);
    data_.glow_cap = scene_.render.clamp > 0 ? caustic_limit * data_.light_level : infinity;

    const BackgroundSpec background = background_of(scene_);
    data_.environment_visible = background.kind == BackgroundSpec::Kind::environment;
    data_.behind_glass = background.kind == BackgroundSpec::Kind::color
                             ? 0.5f * (background.top.at(frame).rgb + background.bottom.at(frame).rgb)
                             : vec3(0.5f);
}

const FrameData& World::at(std::span<const double> frames) {
    const double frame = frames[0];
    data_.frames = static_cast<int>(frames.size());
    if (!bvh_) assets_.decode();
    stacks_.update_surfaces(frame, data_);
    if (!bvh_) {
        create_instances();
        bvh_.emplace(embree_, graph_, deformed_, data_);
    }
    const ScenePose scene_pose = graph_.at(frame);
    data_.camera = camera_.at(frame, scene_pose);
    place_instances(scene_pose);
    data_.lit_through = rooms_seen_from_outside(graph_, data_);
    if (motion_vectors_) place_neighbours(frame);
    bvh_->update(scene_pose);
    stacks_.update_layers({graph_, scene_pose, data_.instances, frames, scene_.fps, probe_}, data_);
    data_.cut_zone = find_cut_zone(data_, dissolving_bounds_);
    set_lights(scene_pose, frame);
    return data_;
}

}  // namespace hoarfrost
