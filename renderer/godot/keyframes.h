#pragma once

#include "godot/recording.h"
#include "scene/reading/form.h"

namespace hoarfrost::inline godot {

// One of the forms that an actor takes.
struct Guise {
    SceneData keys;
    SceneData visible;          // null if it always is
    int first = 0, frames = 0;  // in which it is
};

// Spans that differ only in values that take keys become one guise, with those keys. Any other change starts another.
std::vector<Guise> guises_of(const std::vector<Span>& spans, const reading::Form& form, int frames);

}  // namespace hoarfrost::inline godot
