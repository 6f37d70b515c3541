#include "assets/texture.h"

#include <algorithm>
#include <array>

#include "assets/parallel.h"
#include "core/color.h"

namespace hoarfrost {
namespace {

// Between 8-bit codes and 16-bit linear values.
struct Transfer {
    std::array<uint16_t, 256> decode{};
    std::array<uint8_t, 65536> encode{};

    explicit Transfer(bool srgb) {
        for (size_t code = 0; code < decode.size(); ++code) {
            const float value = static_cast<float>(code) / 255;
            decode[code] = static_cast<uint16_t>(std::lround(65535 * (srgb ? srgb_to_linear(value) : value)));
        }
        for (size_t linear = 0; linear < encode.size(); ++linear) {
            const float value = static_cast<float>(linear) / 65535;
            encode[linear] = static_cast<uint8_t>(std::lround(255 * (srgb ? linear_to_srgb(value) : value)));
        }
    }
};

// The last texel of a row or column also takes the odd one left over.
void halve(const uint32_t* from, ivec2 from_size, uint32_t* to, ivec2 size, const Transfer& transfer) {
    for_each_index(size.y, row_grain, [&](size_t y) {
        const size_t bottom = static_cast<int>(y) + 1 == size.y ? from_size.y : 2 * y + 2;
        for (int x = 0; x < size.x; ++x) {
            const int right = x + 1 == size.x ? from_size.x : 2 * x + 2;
            glm::uvec4 sum(0);
            uint32_t count = 0;
            for (size_t row = 2 * y; row < bottom; ++row) {
                for (int column = 2 * x; column < right; ++column, ++count) {
                    const uint32_t texel = from[row * from_size.x + column];
                    sum += glm::uvec4(transfer.decode[texel & 255], transfer.decode[texel >> 8 & 255],
                                      transfer.decode[texel >> 16 & 255], texel >> 24);
                }
            }
            const glm::uvec4 mean = count == 4 ? (sum + 2U) / 4U : (sum + count / 2) / std::max(count, 1U);
            to[y * size.x + x] =
                transfer.encode[mean.r] | transfer.encode[mean.g] << 8 | transfer.encode[mean.b] << 16 | mean.a << 24;
        }
    });
}

}  // namespace

void build_levels(Texture& texture) {
    static const Transfer srgb(true);
    static const Transfer linear(false);
    texture.has_alpha = std::ranges::any_of(texture.texels, [](uint32_t texel) { return texel >> 24 != 255; });
    texture.level_offsets = {0};
    for (ivec2 size(texture.width, texture.height); size != ivec2(1);) {
        const ivec2 half = glm::max(size / 2, 1);
        const int32_t from = texture.level_offsets.back();
        const int32_t to = from + size.x * size.y;
        texture.level_offsets.push_back(to);
        texture.texels.resize(to + half.x * half.y);
        halve(&texture.texels[from], size, &texture.texels[to], half, texture.srgb ? srgb : linear);
        size = half;
    }
}

void TextureSlot::set_transform(vec2 offset, float rotation, vec2 scale) {
    const float cosine = std::cos(rotation);
    const float sine = std::sin(rotation);
    u_row = {cosine * scale.x, sine * scale.y, offset.x};
    v_row = {-sine * scale.x, cosine * scale.y, offset.y};
}

}  // namespace hoarfrost
