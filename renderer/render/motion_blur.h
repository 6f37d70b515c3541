#pragma once

#include <span>

#include "render/tracing.h"
#include "world/world.h"

// An open shutter is traced as still moments, which take turns to add samples to every tile.
namespace hoarfrost::inline render {

// Tiles keep their sums from moment to moment, so a larger picture is traced a part at a time.
inline constexpr size_t blurred_pixels_at_once = size_t{1} << 20;

// The moments, in order. None if the shutter is shut.
std::vector<double> shutter_times(const CameraSpec& camera, const Sampling& sampling, int frame);

// How a frame with these moments is sampled. The faster things move, the later any pixel may stop.
Sampling blurred_sampling(World& world, std::span<const double> times, Sampling sampling);

// `sampling` is that of a sharp frame.
void trace_blurred(const Kernel& kernel, World& world, std::span<const double> times, Sampling sampling,
                   const TraceTarget& target);

}  // namespace hoarfrost::inline render
