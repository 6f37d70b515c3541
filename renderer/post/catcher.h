#pragma once

#include "kernel/film.h"

namespace hoarfrost::inline post {

// What the objects do to a shadow catcher: the light that they add, and in w the share that they take away.
Image catcher_effect(const Film& film, bool denoised);

}  // namespace hoarfrost::inline post
