#include "world/camera.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "assets/named.h"

namespace hoarfrost::inline world {
namespace {

// Where a camera stands when the scene says nothing.
constexpr float default_angle = 25;
constexpr float default_elevation = 18;

// Framing looks at as many frames as this much work allows, in rigid instances, but never at fewer than the least.
constexpr size_t framing_budget = 500'000, least_framed = 240;

// Where there are too many, those beside the objects' keys are added, since that is where a quick move turns.
FrameList framed_frames(const FrameList& shot, const SceneGraph& graph, bool anything_moves) {
    if (!anything_moves) return {shot[0]};
    size_t work = 20;
    for (const Instance& instance : graph.instances())
        work += instance.deforms || instance.shaper != nullptr ? instance.rest().positions.size() / 4 : 1;
    const size_t most = std::max(framing_budget / work, least_framed);
    if (shot.size() <= most) return shot;
    std::set<double> keyed;
    for (const SceneObject& object : graph.objects()) {
        const ObjectSpec& spec = *object.spec;
        for (const Animated<vec3>* track : {&spec.position, &spec.rotation, &spec.scale, &spec.size}) {
            for (const auto& key : track->keys) keyed.insert({std::floor(key.frame), std::ceil(key.frame)});
        }
    }
    FrameList frames;
    std::ranges::copy_if(shot, std::back_inserter(frames), [&](int frame) { return keyed.contains(frame); });
    frames = spread_evenly(frames, most);
    frames.append_range(spread_evenly(shot, most));
    return frames;
}

// Runs of frames in which the same objects are visible.
std::vector<FrameList> shots_of(const FrameList& frames, const SceneGraph& graph) {
    std::vector<FrameList> shots;
    for (const int frame : frames) {
        const auto changes = [&](const SceneObject& object) {
            return object.spec->visible.at(frame) != object.spec->visible.at(shots.back().back());
        };
        if (shots.empty() || std::ranges::any_of(graph.objects(), changes)) shots.emplace_back();
        shots.back().push_back(frame);
    }
    return shots;
}

bool is_ground(const SceneGraph& graph, const Instance& instance, const ScenePose& scene_pose) {
    const ObjectSpec& spec = *graph.objects()[instance.object].spec;
    const vec3 normal(scene_pose.to_world[instance.object][1]);
    return spec.shadow_catcher || (spec.shape == Shape::plane && normal.y > 0.99f * glm::length(normal));
}

void orient(CameraData& camera, vec3 forward, vec3 up) {
    camera.forward = glm::length(forward) > 0 ? glm::normalize(forward) : vec3(0, 0, -1);
    vec3 right = glm::cross(camera.forward, up);
    // Looking straight along `up`, the picture's top is -Z, as on a map.
    if (glm::length(right) <= 1e-6f * glm::length(up)) {
        right = glm::cross(camera.forward, std::abs(camera.forward.z) < 0.9f ? vec3(0, 0, camera.forward.y < 0 ? -1 : 1)
                                                                             : vec3(0, 1, 0));
    }
    camera.right = glm::normalize(right);
    camera.up = glm::cross(camera.right, camera.forward);
}

void set_view(CameraData& camera, const Scene& scene, bool orthographic, float height_or_fov) {
    camera.orthographic = orthographic;
    const float half_height = orthographic ? height_or_fov / 2 : std::tan(glm::radians(height_or_fov) / 2);
    camera.half_size = {half_height * static_cast<float>(scene.render.size.x) / static_cast<float>(scene.render.size.y),
                        half_height};
}

}  // namespace

Camera::Camera(const Scene& scene, const SceneGraph& graph, const LayerStacks& stacks, const Displacer& displacer)
    : scene_(scene),
      spec_(scene.camera),
      graph_(graph),
      stacks_(stacks),
      displacer_(displacer),
      bands_(reserved_bands(scene.overlays)) {
    if (spec_.from) {
        std::vector<ModelCameraUse> cameras;
        std::vector<std::string> names;
        for (size_t object = 0; object < graph.objects().size(); ++object) {
            if (!graph.objects()[object].model) continue;
            for (const ModelCamera& camera : graph.objects()[object].model->cameras) {
                cameras.push_back({object, &camera});
                names.push_back(camera.name);
            }
        }
        from_model_ = cameras[find_by_name(spec_.where, "camera", *spec_.from, names)];
    }
    for (const FrameList& shot : spec_.refit ? shots_of(scene.frames, graph) : std::vector<FrameList>{scene.frames})
        fits_.push_back(fit(shot));
}

bool Camera::fits_distance() const {
    return !spec_.from && !spec_.position.given && !(spec_.orbit && spec_.orbit->distance.given);
}

void Camera::build_trees() const {
    if (!instance_trees_.empty()) return;
    for (const Instance& instance : graph_.instances()) {
        instance_trees_.push_back(instance.deforms || instance.shaper != nullptr
                                      ? nullptr
                                      : &trees_.try_emplace(&instance.rest(), instance.rest().positions).first->second);
    }
}

std::vector<float> Camera::reach(int frame, const std::vector<vec3>& directions) const {
    const ScenePose scene_pose = graph_.at(frame);
    const bool only_ground = std::ranges::all_of(
        graph_.instances(), [&](const Instance& instance) { return is_ground(graph_, instance, scene_pose); });
    std::vector<float> furthest(directions.size(), -infinity);
    for (size_t side = 0; spec_.enclose && side < directions.size(); ++side) {
        const vec3 direction = directions[side];
        furthest[side] =
            spec_.enclose->x * std::hypot(direction.x, direction.z) + spec_.enclose->y * std::max(direction.y, 0.0f);
    }
    const auto extend = [&](size_t side, const ExtentTree& tree, const mat4& to_world) {
        const float shift = glm::dot(directions[side], vec3(to_world[3]));
        const float known = furthest[side] - shift, found = tree.furthest(directions[side] * mat3(to_world), known);
        if (found > known) furthest[side] = found + shift;
    };

    std::vector<std::pair<const ExtentTree*, mat4>> rigid;
    Vertices source, storage;
    for (size_t index = 0; index < graph_.instances().size(); ++index) {
        const Instance& instance = graph_.instances()[index];
        if (!only_ground && is_ground(graph_, instance, scene_pose)) continue;
        const mat4 to_world = graph_.to_world(instance, scene_pose);
        if (stacks_.is_invisible(index) || scene_pose.poses[instance.object]->hidden[instance.node] ||
            is_collapsed(to_world))
            continue;
        if (instance_trees_[index] == nullptr) {
            // The camera is yet to be placed, so what faces it is taken as seen from the front.
            const ExtentTree posed(displacer_.vertices(instance, scene_pose, frame, {}, source, storage).positions);
            for (size_t side = 0; side < directions.size(); ++side) extend(side, posed, to_world);
        } else {
            rigid.emplace_back(instance_trees_[index], to_world);
        }
    }
    for (size_t side = 0; side < directions.size() && !rigid.empty(); ++side) {
        // The most promising instance goes first, so that most of the others need only their outer box.
        const auto& [best, best_to_world] = *std::ranges::max_element(rigid, {}, [&](const auto& placed) {
            const auto& [tree, to_world] = placed;
            return tree->bound(directions[side] * mat3(to_world)) + glm::dot(directions[side], vec3(to_world[3]));
        });
        extend(side, *best, best_to_world);
        for (const auto& [tree, to_world] : rigid) extend(side, *tree, to_world);
    }
    return furthest;
}

const Bounds& Camera::bounds() const { return bounds_ ? *bounds_ : bounds_.emplace(bounds_of(scene_.frames)); }

Bounds Camera::bounds_of(const FrameList& shot) const {
    const FrameList frames = framed_frames(shot, graph_, graph_.moves());
    std::vector<Bounds> each(frames.size());
    build_trees();
    tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) {
        const std::vector<float> ends =
            reach(frames[i], {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
        each[i] = {0.0f - vec3(ends[0], ends[1], ends[2]), {ends[3], ends[4], ends[5]}};
    });
    Bounds all;
    for (const Bounds& one : each) all.extend(one);
    return all.empty() ? Bounds{vec3(0), vec3(0)} : all;
}

const Camera::Fit& Camera::fit_at(double frame) const {
    return *std::prev(std::ranges::upper_bound(fits_.begin() + 1, fits_.end(), frame, {}, &Fit::first_frame));
}

vec2 Camera::insets(double frame) const {
    const float margin = spec_.margin.at(frame);
    return fits_distance()
               ? glm::clamp(bands_ - 0.6f * margin, vec2(0), glm::min(bands_, 0.45f - std::min(margin, 0.45f)))
               : vec2(0);
}

CameraData Camera::aimed(double frame, const Fit& fit) const {
    CameraData camera;
    const vec3 target = spec_.look_at.given ? spec_.look_at.at(frame) : fit.target;
    if (spec_.position.given) {
        camera.position = spec_.position.at(frame);
        orient(camera, target - camera.position, spec_.up.at(frame));
    } else {
        const float angle = glm::radians(spec_.orbit ? spec_.orbit->angle.at(frame) : default_angle);
        const float elevation = glm::radians(spec_.orbit ? spec_.orbit->elevation.at(frame) : default_elevation);
        const vec3 back = direction_of(angle, elevation);
        camera.position = target + back * (spec_.orbit && spec_.orbit->distance.given ? spec_.orbit->distance.at(frame)
                                                                                      : fit.distance);
        orient(camera, -back, spec_.up.at(frame));
    }
    const bool orthographic = spec_.ortho_height.given;
    set_view(camera, scene_, orthographic, orthographic ? spec_.ortho_height.at(frame) : spec_.fov.at(frame));
    camera.focus_distance = glm::distance(camera.position, target);
    return camera;
}

// Pushes the four sides of the view against the objects.
Camera::Fit Camera::fit(const FrameList& shot) const {
    Fit fit{shot[0]};
    if (spec_.look_at.given && !fits_distance()) return fit;
    const Bounds box = spec_.refit ? bounds_of(shot) : bounds();
    if (!spec_.look_at.given) fit.target = box.center();
    if (!fits_distance()) return fit;
    const float radius = std::max(0.5f * glm::length(box.size()), 1e-6f);
    if (spec_.ortho_height.given || box.size() == vec3(0)) {
        fit.distance = 4 * radius + glm::distance(aimed(shot[0], fit).position, box.center());
        return fit;
    }
    const auto moves = [&](const auto& track) {
        return track.moves() && (!spec_.refit || std::ranges::any_of(shot, [&](int frame) {
                   return track.at(frame) != track.at(shot[0]);
               }));
    };
    const bool view_moves = moves(spec_.fov) || moves(spec_.up) || moves(spec_.look_at) || moves(spec_.margin) ||
                            (spec_.orbit && (moves(spec_.orbit->angle) || moves(spec_.orbit->elevation)));
    const FrameList frames = framed_frames(shot, graph_, view_moves || graph_.moves());
    const auto slopes = [&](int frame) {
        const vec2 taken = insets(frame);
        return aimed(frame, fit).half_size *
               (1 - 2 * std::min(spec_.margin.at(frame), 0.49f) - vec2(0, taken.x + taken.y));
    };
    // For the right, left, top and bottom sides, the distance from the target at which that side just touches.
    std::vector<vec4> needed(frames.size());
    tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) {
        const CameraData camera = aimed(frames[i], fit);
        const vec3 right = camera.right / slopes(frames[i]).x, up = camera.up / slopes(frames[i]).y;
        const glm::mat4x3 sides(right - camera.forward, -right - camera.forward, up - camera.forward,
                                -up - camera.forward);
        const std::vector<float> ends = reach(frames[i], {sides[0], sides[1], sides[2], sides[3]});
        needed[i] = vec4(ends[0], ends[1], ends[2], ends[3]) - camera.position * sides;
    });
    vec4 most(-infinity);
    for (const vec4& one : needed) most = glm::max(most, one);
    if (view_moves || spec_.look_at.given) {
        fit.distance = std::max({most.x, most.y, most.z, most.w, 1e-3f * radius});
        return fit;
    }
    // A still view can also slide sideways, until opposite sides touch together.
    const CameraData camera = aimed(frames[0], fit);
    const vec2 slope = slopes(frames[0]);
    fit.target += camera.right * (slope.x * (most.x - most.y) / 2) + camera.up * (slope.y * (most.z - most.w) / 2);
    fit.distance = std::max({(most.x + most.y) / 2, (most.z + most.w) / 2, 1e-3f * radius});
    return fit;
}

CameraData Camera::at(double frame, const ScenePose& scene_pose) const {
    const Fit& fit = fit_at(frame);
    CameraData camera = aimed(frame, fit);
    camera.shift = 2.0f * spec_.shift.at(frame) + vec2(0, insets(frame).x - insets(frame).y);
    if (from_model_) {
        const Pose& pose = *scene_pose.poses[from_model_->object];
        const auto index =
            static_cast<int>(from_model_->camera - graph_.objects()[from_model_->object].model->cameras.data());
        const ModelCamera own = changed(*from_model_->camera, index, pose.clip, &Clip::cameras, pose.seconds);
        const mat4 to_world = scene_pose.to_world[from_model_->object] * pose.to_model[own.node];
        camera.position = vec3(to_world[3]);
        orient(camera, -vec3(to_world[2]), vec3(to_world[1]));
        if (!spec_.fov.given && !spec_.ortho_height.given) {
            set_view(camera, scene_, own.fov == 0,
                     own.fov == 0 ? own.ortho_height * glm::length(vec3(to_world[1])) : own.fov);
        }
        camera.focus_distance = std::abs(glm::dot(fit.target - camera.position, camera.forward));
    }
    if (spec_.focus_distance.given) camera.focus_distance = spec_.focus_distance.at(frame);
    camera.lens_radius = spec_.aperture.at(frame) / 2;
    return camera;
}

std::string Camera::framing() const {
    if (spec_.look_at.given && !fits_distance()) return "";
    std::string text = fits_distance() ? fmt::format("{} {}", bands_.x, bands_.y) : "";
    for (const Fit& fit : fits_)
        text += fmt::format(" {} {} {} {} {}", &fit == fits_.data() ? 0 : fit.first_frame, fit.target.x, fit.target.y,
                            fit.target.z, fit.distance);
    return text;
}

}  // namespace hoarfrost::inline world
