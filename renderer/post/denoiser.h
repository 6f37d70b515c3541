#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "kernel/film.h"

namespace hoarfrost::inline post {

// Such as "Open Image Denoise 2.5.1", or nothing in a build without it.
std::optional<std::string> denoiser_name();

// How many may run at once on the current threads. Each has its own memory and can use every thread.
int denoiser_count();

// The share of the film that `denoise` would process.
double denoised_share(const Film& film);

// Removes the noise from the film's scattered light, guided by its albedo and normals. Pixels that show no surface
// are neither changed nor, where they can be cropped away, processed. Safe on several threads at once.
// `quick` takes the smaller network.
void denoise(Film& film, bool quick, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline post
