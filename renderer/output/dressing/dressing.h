#pragma once

#include <functional>
#include <string>
#include <vector>

#include "output/dressing/font.h"
#include "output/image/pixels.h"
#include "scene/scene.h"

namespace hoarfrost::inline output {

// A scene's overlays and background image. They go on a frame once it is in sRGB, as on a web page, so their colours
// are exact and a change to them needs no tracing.
class Dressing {
public:
    // The name and the triangles of the object that an overlay speaks of.
    using Subject = std::function<std::pair<std::string, size_t>(const OverlaySpec&)>;

    // Reads and draws everything now. Throws InputError. The scene must outlive it.
    Dressing(const Scene& scene, const Subject& subject);

    bool empty() const { return rasters_.empty() && backdrop_.empty(); }
    bool is_opaque() const { return !backdrop_.empty(); }
    const std::vector<Path>& files() const { return files_; }
    // Of all that it lays on any frame.
    uint64_t hash() const { return hash_; }

    // Safe from any thread.
    void apply(Frame& frame, int number) const;
    void apply(Grid<glm::u16vec4>& frame, int number) const;

private:
    // An overlay, drawn at the frame's scale.
    struct Raster {
        const OverlaySpec* spec;
        vec2 size;    // in pixels, of the box that its anchor belongs to
        float em;     // in pixels, once it is shrunk to fit
        int padding;  // around the box
        float stacking_offset;
        Frame image;
        Grid<float> letters, outline, shadow;

        Grid<float> blank() const;
        // These return the coverage that casts the shadow.
        Grid<float> draw_image(const Frame& source, ivec2 frame_size);
        Grid<float> draw_text(const std::vector<std::string>& lines, Font& font, ivec2 frame_size);
    };

    template <class Pixel>
    void lay_on(Grid<Pixel>& frame, int number) const;
    Frame read_image(const Path& file);

    ivec2 size_;
    vec3 ink_;  // of text without a colour
    Frame backdrop_;
    std::vector<Raster> rasters_;
    std::vector<Path> files_;
    uint64_t hash_ = 0;
};

}  // namespace hoarfrost::inline output
