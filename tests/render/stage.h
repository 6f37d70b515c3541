#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/frames.h"
#include "post/picture.h"
#include "support/temp_folder.h"

namespace hoarfrost::testing {

// Renders small scenes in memory.
class Stage : public ::testing::Test {
protected:
    // The plain estimator at 32x32 and 64 samples, unless `settings` say otherwise.
    std::vector<Picture> render_frames(const std::string& yaml, const FrameList& frames,
                                       const std::vector<std::string>& settings = {}) const;
    Picture render(const std::string& yaml, const std::vector<std::string>& settings = {}) const {
        return render_frames(yaml, {1}, settings)[0];
    }

    // An 8-bit PNG or, by its name, an EXR, with the values as they are.
    void write_image(const std::string& name, const Image& image) const;

    TempFolder folder;
    std::set<Pass> passes;
    bool plain = true;
};

// Looks down -Z at a square 1 across, or down at the floor.
inline const std::string front_view = "camera: {position: [0, 0, 5], look_at: [0, 0, 0], ortho_height: 1}\n";
inline const std::string top_view = "camera: {position: [0, 0.01, 0], look_at: [0, 0, 0], ortho_height: 0.001}\n";
inline const std::string matte_white = "{color: [1, 1, 1], roughness: 1, specular: 0}";

Image read_exr(const Path& file);

// Over the pixels from `low` up to, but without, `high`.
vec4 mean(const Image& image, ivec2 low, ivec2 high);
inline vec4 mean(const Image& image) { return mean(image, {0, 0}, {image.width, image.height}); }

// Of all four channels.
float mean_difference(const Image& a, const Image& b);
float largest_difference(const Image& a, const Image& b);

// Averages squares of pixels, to compare pictures apart from their noise.
Image shrunk(const Image& image, int factor);

// The first four channels of a pass.
Image pass_of(const Picture& picture, Pass pass);

}  // namespace hoarfrost::testing
