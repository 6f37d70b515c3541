#pragma once

#include "post/denoiser.h"

namespace hoarfrost::inline post {

// Runs Open Image Denoise on the crop of `noisy`, with the film's guides.
Image filtered(const Image& noisy, const Film& film, const Crop& crop, float exposure, const Denoiser& denoiser);

}  // namespace hoarfrost::inline post
