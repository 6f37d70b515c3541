#pragma once

#include <span>
#include <vector>

#include <tbb/concurrent_unordered_map.h>

#include "kernel/data/frame_data.h"
#include "scene/layer.h"
#include "world/geometry/particles.h"
#include "world/geometry/rest_shape.h"
#include "world/geometry/surface_samples.h"

namespace hoarfrost::inline world {

FieldPoint field_point(const KernelInstance& instance, uint32_t triangle, vec2 barycentric, Space space, int uv_set);

// The world over a block of frames, once its instances are placed.
struct PlacedBlock {
    const SceneGraph& graph;
    const ScenePose& scene_pose;
    const FrameData& data;
    std::span<const double> frames;
    float fps;
    ivec2 size;  // of the picture
    AssetLibrary& assets;
    mutable tbb::concurrent_unordered_map<int, ScenePose> earlier_poses;
};

// The instances that one layer covers.
struct Covered {
    int owner = 0;  // the object that the layer was put on
    std::vector<int> instances;
    const CoveredShape::Samples* samples = nullptr;  // if it is fitted
    std::shared_ptr<const void> plan;                // if it is anchored
    vec3 named_place{0};                             // if its Place is a node
};

// A layer's field at some points, in one of a block's frames.
std::vector<vec2> field_at(const LayerKernel& kernel, const void* values, size_t frame,
                           const std::vector<FieldPoint>& points);

// What an effect prepares a layer from.
struct LayerContext {
    const PlacedBlock& block;
    const Covered& covered;
    const LayerKernel& kernel;
    int layer;

    TextureSlot texture(const TextureSpec& spec) const;
    vec3 point_of(const Place& place, double frame) const {
        return place.node.empty() ? place.at(frame) : covered.named_place;
    }

    template <class Plan>
    const Plan& plan() const {
        return *static_cast<const Plan*>(covered.plan.get());
    }
    // Where a site was in the world at a frame, which need not be one of the block's.
    vec3 position_at(const Site& site, int frame) const;
    // For each site, how far this layer still shows there under the cuts of all the layers, from 0 to 1.
    std::vector<PerFrame> presence(std::span<const Site> sites) const;

    // The rest are for a fitted layer. Of its points, this many are spread by area, and the others are at extremes.
    size_t spread_points() const { return covered.samples->by_area; }
    std::vector<FieldPoint> points(bool at_rest, Space space, int uv_set) const;
    vec3 pattern_size(Space space) const;
    // Of the instances as they stand now, at rest, along the owner's axes but in metres.
    vec3 current_size(const std::vector<FieldPoint>& points) const;
};

}  // namespace hoarfrost::inline world
