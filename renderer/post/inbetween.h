#pragma once

#include "post/denoiser.h"

namespace hoarfrost::inline post {

// A denoised film, and its colour as it was traced.
struct KeyFilm {
    const Film& film;
    const Image& noisy;
};

// Removes the noise from a film's light by way of two with the same view, which come before and after it. `between`
// runs from 0 to 1 with the time. Only what they cannot explain goes to the denoiser. docs/theory.md has the reasoning.
void clean_between(Film& film, const KeyFilm& before, const KeyFilm& after, float between, const Denoiser& denoiser);

// Gives a film the light of another of the same frame, which was traced along other paths and has been cleaned.
void adopt_light(Film& film, const Film& clean);

}  // namespace hoarfrost::inline post
