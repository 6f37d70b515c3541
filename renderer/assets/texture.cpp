#include "assets/texture.h"

#include <algorithm>
#include <array>

#include "core/color.h"
#include "core/parallel.h"

namespace hoarfrost::inline assets {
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

// Calls store(index, sum, count) for each texel of the next level, with the sum of load(index) over those it covers.
// The last texel of a row or column also takes the odd one left over.
template <class Load, class Store>
void halve(ivec2 from_size, ivec2 size, const Load& load, const Store& store) {
    for_each_index(size.y, row_grain, [&](size_t y) {
        const size_t bottom = static_cast<int>(y) + 1 == size.y ? from_size.y : 2 * y + 2;
        for (int x = 0; x < size.x; ++x) {
            const int right = x + 1 == size.x ? from_size.x : 2 * x + 2;
            decltype(load(0)) sum(0);
            uint32_t count = 0;
            for (size_t row = 2 * y; row < bottom; ++row) {
                for (int column = 2 * x; column < right; ++column, ++count) sum += load(row * from_size.x + column);
            }
            store(y * size.x + x, sum, count);
        }
    });
}

void add_level(Texture& texture, ivec2 from_size, ivec2 size) {
    static const Transfer srgb(true);
    static const Transfer linear(false);
    const Transfer& transfer = texture.srgb ? srgb : linear;
    const int32_t from = texture.level_offsets.back(), to = from + from_size.x * from_size.y;
    texture.level_offsets.push_back(to);
    texture.texels.resize(to + size.x * size.y);
    uint32_t* const texels = texture.texels.data();
    const auto decoded = [=, &transfer](size_t i) {
        const uint32_t texel = texels[from + i];
        return glm::uvec4(transfer.decode[texel & 255], transfer.decode[texel >> 8 & 255],
                          transfer.decode[texel >> 16 & 255], texel >> 24);
    };
    if (texture.gains.empty()) {
        return halve(from_size, size, decoded, [=, &transfer](size_t i, glm::uvec4 sum, uint32_t count) {
            const glm::uvec4 mean = count == 4 ? (sum + 2U) / 4U : (sum + count / 2) / std::max(count, 1U);
            texels[to + i] =
                transfer.encode[mean.r] | transfer.encode[mean.g] << 8 | transfer.encode[mean.b] << 16 | mean.a << 24;
        });
    }
    texture.gains.resize(texture.texels.size());
    halve(
        from_size, size,
        [&](size_t i) { return vec4(decoded(i)) * vec4(vec3(texture.gains[from + i] / 65535), 1 / 255.0f); },
        [&](size_t i, vec4 sum, uint32_t count) { set_texel(texture, to + i, sum / static_cast<float>(count)); });
}

}  // namespace

void set_texel(Texture& texture, size_t index, vec4 value) {
    const float gain = texture.gains.empty() ? 1 : texture.gains[index] = std::max(max_component(vec3(value)), 1.0f);
    value /= vec4(vec3(gain), 1);
    texture.texels[index] = 0;
    for (int channel = 0; channel < 4; ++channel) {
        const float encoded = texture.srgb && channel < 3 ? linear_to_srgb(value[channel]) : value[channel];
        texture.texels[index] |= static_cast<uint32_t>(std::lround(255 * std::min(encoded, 1.0f))) << 8 * channel;
    }
}

void build_levels(Texture& texture) {
    texture.has_alpha = std::ranges::any_of(texture.texels, [](uint32_t texel) { return texel >> 24 != 255; });
    if (!texture.gains.empty()) texture.peak = std::ranges::max(texture.gains);
    texture.level_offsets = {0};
    for (ivec2 size(texture.width, texture.height); size != ivec2(1);) {
        const ivec2 half = glm::max(size / 2, 1);
        add_level(texture, size, half);
        size = half;
    }
}

size_t TextureSlot::texel_index(vec2 uv, int level) const {
    const ivec2 size = glm::max(ivec2(texture->width, texture->height) >> level, 1);
    const vec2 wrapped = glm::fract(vec2(glm::dot(u_row, vec3(uv, 1)), glm::dot(v_row, vec3(uv, 1))));
    const ivec2 at = glm::clamp(ivec2(wrapped * vec2(size)), ivec2(0), size - 1);
    return texture->level_offsets[level] + at.y * size.x + at.x;
}

void TextureSlot::set_transform(vec2 offset, float rotation, vec2 scale) {
    const float cosine = std::cos(rotation);
    const float sine = std::sin(rotation);
    u_row = {cosine * scale.x, sine * scale.y, offset.x};
    v_row = {-sine * scale.x, cosine * scale.y, offset.y};
}

}  // namespace hoarfrost::inline assets
