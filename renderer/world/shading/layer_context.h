#pragma once

#include <span>
#include <vector>

#include "kernel/data/frame_data.h"
#include "world/geometry/surface_samples.h"

namespace hoarfrost::inline world {

FieldPoint field_point(const KernelInstance& instance, uint32_t triangle, vec2 barycentric, bool mesh_space,
                       int uv_set);

// The world over a block of frames, once its instances are placed.
struct PlacedBlock {
    const SceneGraph& graph;
    const ScenePose& scene_pose;
    const std::vector<KernelInstance>& instances;
    std::span<const double> frames;
    float fps;
    AssetLibrary& assets;
};

// The instances that one layer covers.
struct Covered {
    int owner = 0;  // the object that the layer was put on
    std::vector<int> instances;
    const CoveredShape::Samples* samples = nullptr;  // if it is fitted
};

// What an effect prepares a layer from.
struct LayerContext {
    const PlacedBlock& block;
    const Covered& covered;
    const LayerKernel& kernel;

    TextureSlot texture(const TextureSpec& spec) const;
    // The layer's own field, at one of the block's frames.
    std::vector<vec2> field(const void* values, size_t frame, const std::vector<FieldPoint>& points) const;

    // The rest are for a fitted layer. Of its points, this many are spread by area, and the others are at extremes.
    size_t spread_points() const { return covered.samples->by_area; }
    std::vector<FieldPoint> points(bool at_rest, bool mesh_space, int uv_set) const;
    vec3 pattern_size(bool mesh_space) const;
    // Of the instances as they stand now, at rest, along the owner's axes but in metres.
    vec3 current_size(const std::vector<FieldPoint>& points) const;
};

}  // namespace hoarfrost::inline world
