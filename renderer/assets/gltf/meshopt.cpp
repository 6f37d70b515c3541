#include "assets/gltf/meshopt.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include <meshoptimizer.h>

// Debian 12's meshoptimizer predates the second attribute codec and the colour filter, so those two are decoded here.
namespace hoarfrost::inline assets::gltf {
namespace {

[[noreturn]] void refuse_stream() { refuse("the meshopt data is truncated or corrupt"); }

// meshoptimizer asserts on strides that it cannot handle.
void need_layout(bool possible, const std::string& mode) {
    if (!possible) refuse("meshopt data has a count or stride that {} does not allow", mode);
}

// Version 1 of the attribute codec: blocks of elements, in which each byte of the element has a plane of differences.
class AttributeDecoder {
public:
    static constexpr char signature = '\xa1';

    AttributeDecoder(std::string_view stream, size_t stride) : stride_(stride), previous_(stride / 4) {
        constexpr size_t shortest_tail = 24;
        const size_t tail = stride + stride / 4, padded = std::max(tail, shortest_tail);
        if (stream.size() <= padded) refuse_stream();
        rest_ = stream.substr(1, stream.size() - 1 - padded);
        std::memcpy(previous_.data(), stream.data() + stream.size() - tail, stride);
        channel_modes_ = stream.substr(stream.size() - stride / 4);
    }

    void decode(char* out, size_t count) {
        const size_t most = std::min(8192 / stride_ / group * group, largest_block);
        for (size_t first = 0; first < count; first += most)
            decode_block(out + first * stride_, std::min(most, count - first));
        if (!rest_.empty()) refuse_stream();
    }

private:
    static constexpr size_t group = 16, largest_block = 256;
    using Plane = std::array<uint8_t, largest_block>;

    std::string_view take(size_t length) {
        if (length > rest_.size()) refuse_stream();
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return taken;
    }

    static unsigned two_bits(std::string_view packed, size_t index) {
        return static_cast<uint8_t>(packed[index / 4]) >> 2 * (index % 4) & 3;
    }

    // A value with all its bits set stands for a whole byte that follows the group.
    void read_group(size_t bits, uint8_t* out) {
        const std::string_view packed = take(bits * group / 8);
        const unsigned escape = (1U << bits) - 1;
        for (size_t i = 0; i < group && bits > 0; ++i) {
            const size_t shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
            const unsigned value = static_cast<uint8_t>(packed[i * bits / 8]) >> shift & escape;
            out[i] = value == escape && bits < 8 ? take(1)[0] : value;
        }
    }

    Plane read_plane(unsigned control, size_t count) {
        constexpr std::array<size_t, 5> widths{0, 1, 2, 4, 8};
        constexpr unsigned all_zero = 2, literal = 3;
        Plane plane{};
        if (control == literal) std::memcpy(plane.data(), take(count).data(), count);
        if (control >= all_zero) return plane;
        const size_t groups = (count + group - 1) / group;
        const std::string_view headers = take((groups + 3) / 4);
        for (size_t i = 0; i < groups; ++i) read_group(widths[control + two_bits(headers, i)], &plane[i * group]);
        return plane;
    }

    // The low half of the mode picks sums of bytes, sums of halves, or an exclusive or that the high half rotates.
    static uint32_t advanced(uint32_t word, uint32_t difference, uint8_t mode) {
        if ((mode & 15) == 2) return word ^ std::rotr(difference, mode >> 4);
        if (mode > 1) refuse_stream();
        const unsigned bits = 8U << mode, mask = (1U << bits) - 1;
        uint32_t sum = 0;
        for (unsigned shift = 0; shift < 32; shift += bits) {
            const uint32_t zigzag = difference >> shift & mask;
            sum |= (((word >> shift) + (zigzag >> 1 ^ (0 - (zigzag & 1)))) & mask) << shift;
        }
        return sum;
    }

    void decode_block(char* out, size_t count) {
        const std::string_view controls = take(stride_ / 4);
        for (size_t channel = 0; channel < stride_ / 4; ++channel) {
            std::array<Plane, 4> planes{};
            for (size_t byte = 0; byte < 4; ++byte)
                planes[byte] = read_plane(two_bits(controls, 4 * channel + byte), count);
            for (size_t i = 0; i < count; ++i) {
                const auto difference =
                    std::bit_cast<uint32_t>(std::array{planes[0][i], planes[1][i], planes[2][i], planes[3][i]});
                previous_[channel] = advanced(previous_[channel], difference, channel_modes_[channel]);
                std::memcpy(out + i * stride_ + 4 * channel, &previous_[channel], 4);
            }
        }
    }

    size_t stride_;
    std::vector<uint32_t> previous_;
    std::string_view rest_, channel_modes_;
};

// From YCoCg, whose precision is told by a bit above the alpha.
template <class Channel>
void unfilter_colors(std::string& bytes) {
    using Signed = std::make_signed_t<Channel>;
    constexpr int full = std::numeric_limits<Channel>::max();
    for (size_t at = 0; at < bytes.size(); at += 4 * sizeof(Channel)) {
        glm::vec<4, Channel> color;
        std::memcpy(&color, &bytes[at], sizeof color);
        const int top = std::max((1 << std::bit_width(color.w)) - 1, 1), alpha = color.w & top >> 1;
        const ivec2 chroma(static_cast<Signed>(color.y), static_cast<Signed>(color.z));
        const vec4 rgba(color.x + chroma.x - chroma.y, color.x + chroma.y, color.x - chroma.x - chroma.y,
                        alpha << 1 | (alpha & 1));
        color = glm::clamp(rgba * (float{full} / static_cast<float>(top)), 0.0f, float{full}) + 0.5f;
        std::memcpy(&bytes[at], &color, sizeof color);
    }
}

void unfilter(std::string& bytes, const std::string& filter, size_t count, size_t stride) {
    if (filter == "OCTAHEDRAL") {
        need_layout(stride == 4 || stride == 8, filter);
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "QUATERNION") {
        need_layout(stride == 8, filter);
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (filter == "COLOR") {
        need_layout(stride == 4 || stride == 8, filter);
        (stride == 4 ? unfilter_colors<uint8_t> : unfilter_colors<uint16_t>)(bytes);
    } else if (!filter.empty() && filter != "NONE") {
        refuse("the meshopt filter '{}' is not supported", filter);
    }
}

}  // namespace

std::string decode_meshopt(const Document& document, const Json& packed, const std::vector<std::string_view>& buffers) {
    const std::string_view stream =
        slice(item(buffers, integer(member(packed, "buffer")), "buffer"), amount(member(packed, "byteOffset")),
              amount(member(packed, "byteLength")), "meshopt data");
    const size_t count = amount(member(packed, "count"));
    const size_t stride = amount(member(packed, "byteStride"));
    const std::string& mode = text(member(packed, "mode"));
    const bool vertices = mode == "ATTRIBUTES";
    const bool triangles = mode == "TRIANGLES";
    if (!vertices && !triangles && mode != "INDICES") refuse("the meshopt mode '{}' is not supported", mode);
    need_layout(vertices ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4, mode);
    need_layout(count > 0 && (!triangles || count % 3 == 0), mode);

    document.charge(count, stride);
    std::string bytes(count * stride, '\0');
    using Decode = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
    const auto decode = vertices    ? meshopt_decodeVertexBuffer
                        : triangles ? Decode{meshopt_decodeIndexBuffer}
                                    : Decode{meshopt_decodeIndexSequence};
    if (vertices && stream.starts_with(AttributeDecoder::signature)) {
        AttributeDecoder(stream, stride).decode(bytes.data(), count);
    } else if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(stream.data()),
                      stream.size()) != 0) {
        refuse_stream();
    }
    if (vertices) unfilter(bytes, text(member(packed, "filter")), count, stride);
    return bytes;
}

}  // namespace hoarfrost::inline assets::gltf
