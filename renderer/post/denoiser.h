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

// The share of the film that `Denoiser::clean_light` would process.
double denoised_share(const Film& film);

// The network halves the picture four times. A crop on this grid gives it the same pixels as the whole would.
inline constexpr int network_grid = 16;

struct Crop {
    ivec2 low, high;
};

// These are safe on several threads at once.
struct Denoiser {
    bool quick;  // takes the smaller network
    const std::atomic<bool>& stop;

    // A part of the film's scattered light without its noise, guided by the albedo and normals.
    Image cleaned(const Film& film, const Crop& crop) const;
    // The same in place. Pixels that show no surface are neither changed nor, where they can be cropped away,
    // processed.
    void clean_light(Film& film) const;
    // Cleans the share of the page that shows through rough glass. What is opaque all round stays exactly so.
    void clean_alpha(Film& film) const;
};

}  // namespace hoarfrost::inline post
