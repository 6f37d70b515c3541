#pragma once

#include <span>
#include <vector>

#include "kernel/data/frame_data.h"
#include "world/geometry/surface_samples.h"

namespace hoarfrost {

// A point of an instance, for a LayerProbe.
ProbePoint probe_point(const KernelInstance& instance, uint32_t triangle, vec2 barycentric, bool mesh_space,
                       int uv_set);

vec2 noise_scroll(const DissolveSpec& spec, double frame, float fps);

// What a layer's data is made from, for one block of frames.
struct LayerContext {
    const SceneGraph& graph;
    const ScenePose& scene_pose;
    const std::vector<KernelInstance>& instances;
    std::span<const double> frames;
    float fps;
    const LayerProbe& probe;
};

// Whether the layer's data depends on the shape that it covers.
inline bool is_fitted(const FrostSpec& spec) { return spec.progress.given || spec.origin.given; }
inline bool is_fitted(const DissolveSpec& spec) { return spec.progress.given; }

// The instances that one layer covers.
struct LayerFit {
    int owner = 0;  // the object that the layer was put on
    std::vector<int> instances;
    const CoveredShape::Samples* samples = nullptr;  // if it is fitted

    FrostData frost(const FrostSpec& spec, const LayerContext& context) const;
    DissolveData dissolve(const DissolveSpec& spec, const TextureSlot& noise, const LayerContext& context) const;

private:
    vec3 pattern_size(const LayerContext& context, bool mesh_space) const;
    // Of the instances as they stand now, at rest, along the owner's axes but in metres.
    vec3 current_size(const LayerContext& context, const std::vector<ProbePoint>& points) const;
    std::vector<ProbePoint> probe_points(const LayerContext& context, bool at_rest, bool mesh_space, int uv_set) const;
};

}  // namespace hoarfrost
