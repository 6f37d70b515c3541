#pragma once

#include <optional>
#include <span>
#include <vector>

#include "output/movie/frame_sequence.h"
#include "output/movie/gif/lzw.h"

// How much each pixel matters, and so what the palette and the LZW coder are asked for.
namespace hoarfrost::inline output::gif {

// GIF's transparency is all or nothing.
inline bool is_solid(Rgba8 pixel) { return pixel.a >= 128; }

// Colours from all over the movie, each once, weighted by how often it occurs and how visible its error would be.
std::vector<Sample> sample_colors(FrameSequence& sequence, const Rendition& rendition);

// A frame and those around it in the loop.
struct FrameWindow {
    SharedFrame before;
    SharedFrame frame;
    SharedFrame after;
    bool fresh = false;  // drawn on an empty canvas
};

class Targeter {
public:
    // At a `loss` of 0, every pixel gets its own palette colour and none is left to the coder's choice.
    Targeter(const Palette& palette, std::optional<Rgba8> page, double loss);

    // Appends the targets of row `y` from column `left`. `shown` holds the indices that are on the canvas there.
    void add_row(const FrameWindow& window, int y, int left, std::span<const uint8_t> shown,
                 std::vector<Target>& targets);

private:
    // A colour as a blend of two in the palette.
    struct Blend {
        uint32_t color = 0;
        uint8_t nearest = 0;
        uint8_t other = 0;
        uint8_t share = 0;  // of the other, in 64ths
    };
    const Blend& blend_for(Rgba8 color);

    const Palette& palette_;
    std::optional<Rgba8> page_;
    bool exact_;
    float dither_strength_;
    std::vector<Blend> recent_;
    std::vector<uint8_t> was_still_;
    std::vector<uint8_t> stays_still_;
};

}  // namespace hoarfrost::inline output::gif
