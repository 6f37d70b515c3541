#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/math.h"

namespace hoarfrost::inline godot {

struct Sample {
    int frame = 0;
    glm::dvec4 value{0};
};

struct FittedKey {
    size_t sample = 0;
    // To the next key: the heights of a cubic Bezier's handles, a third and two thirds of the way along.
    std::optional<glm::dvec2> ease;
};

// Few of the samples, between which all the others are met within the tolerance in each component.
std::vector<FittedKey> fit_keys(std::span<const Sample> samples, double tolerance);

}  // namespace hoarfrost::inline godot
