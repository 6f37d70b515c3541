#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "output/movie/gif/palette.h"

namespace hoarfrost::inline output::gif {

// What a pixel should look like, and what it costs to stray from that.
struct Target {
    vec3 color;
    float weight;     // of the error of any palette colour
    float keep_cost;  // of the transparent index

    static constexpr float forbidden = 1e9f;
};

// GIF's LZW, made lossy. Any dictionary string may stand for the next pixels, and each code is chosen to make
// (code_cost + error) per pixel least. The decoder is the ordinary one.
class Lzw {
public:
    // `code_cost` is the error that saving one code is worth. `palette` must outlive this.
    Lzw(const Palette& palette, float code_cost);

    // Codes the next pixels of the image, and gives the indices that a decoder will see.
    void encode(std::span<const Target> targets, std::span<uint8_t> indices);

    // The image data as a file holds it: the code size, then blocks.
    std::string finish();

private:
    static constexpr int capacity = 4096;
    static constexpr uint16_t none = 0;  // code 0 is a root, so it is nobody's child or sibling

    struct Node {
        uint16_t child = none;
        uint16_t sibling = none;
        uint16_t parent = none;
        uint8_t index = 0;
    };
    struct Match {
        uint16_t code;
        size_t length;
    };

    Match best_match(std::span<const Target> targets) const;
    void settle_last_entry(uint8_t index);
    void put(int code);
    void clear();

    const Palette& palette_;
    float code_cost_;
    int clear_code_;
    std::array<vec3, 256> colors_{};
    std::array<Node, capacity> nodes_{};
    int next_code_ = 0;
    uint16_t open_entry_ = none;  // its last index is the first of the string to come
    int code_bits_;
    uint32_t waiting_bits_ = 0;
    int waiting_count_ = 0;
    std::string bytes_;
};

}  // namespace hoarfrost::inline output::gif
