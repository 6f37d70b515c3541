#include "output/image/codec.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <sstream>

#include <Imath/half.h>
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/format.h>

#include "core/error.h"
#include "image/container.h"
#include "image/oiio.h"
#include "output/image/still.h"
#include "post/view.h"
#include "scene/limits.h"

namespace hoarfrost::inline output {
namespace {

using OIIO::ImageSpec;
using OIIO::TypeDesc;

std::string encode(const std::string& name, const ImageSpec& spec, const TypeDesc& type, const void* pixels,
                   OIIO::stride_t stride) {
    set_up_oiio();
    OIIO::Filesystem::IOVecOutput memory;
    const auto output = OIIO::ImageOutput::create(name, &memory);
    if (!output) throw IoError(OIIO::geterror());
    if (!output->open(name, spec) || !output->write_image(type, pixels, stride) || !output->close()) {
        throw IoError(fmt::format("cannot encode a frame: {}", output->geterror()));
    }
    return {memory.buffer().begin(), memory.buffer().end()};
}

template <class Pixel>
std::string encode_png_as(const Grid<Pixel>& frame, const TypeDesc& type, bool opaque, const Provenance& provenance) {
    ImageSpec spec(frame.width, frame.height, opaque ? 3 : 4, type);
    spec.attribute("oiio:ColorSpace", "sRGB");
    spec.attribute("oiio:UnassociatedAlpha", 1);
    spec.attribute("png:compressionLevel", 1);
    spec.attribute("png:filter", 16);  // "sub" alone: a third faster than trying all five
    spec.attribute(std::string(stamp_key), blank_stamp(provenance));
    std::string bytes = encode("frame.png", spec, type, frame.pixels.data(), sizeof(Pixel));
    seal(bytes);
    return bytes;
}

// DWAA would damage a data channel whose name ends in R, G, B or Y, so such files are zipped.
std::string compression_name(Compression compression, bool has_data) {
    if (compression == Compression::dwaa && has_data) compression = Compression::zip;
    return choices(compression)[static_cast<size_t>(compression)];
}

// As a fraction, so that 23.976 is 24000/1001.
std::array<int, 2> frame_rate(float fps) {
    const auto whole = static_cast<int>(std::lround(fps * 1.001));
    if (std::abs(fps - whole / 1.001) < 1e-3 && whole > 1) return {whole * 1000, 1001};
    const auto thousandths = static_cast<int>(std::lround(fps * 1000));
    const int common = std::gcd(thousandths, 1000);
    return {thousandths / common, 1000 / common};
}

// Where red, green, blue and alpha lie among a file's channels. Alpha is -1 if there is none.
glm::ivec4 color_channels(const ImageSpec& spec) {
    const auto& names = spec.channelnames;
    auto red = std::ranges::find(names, "R");
    if (red == names.end()) {  // Blender's multilayer files name their picture so
        red = std::ranges::find_if(names, [](const std::string& name) { return name.ends_with("Combined.R"); });
    }
    if (red != names.end()) {
        const std::string layer = red->substr(0, red->size() - 1);
        const auto index = [&](const char* name) { return spec.channelindex(layer + name); };
        if (index("G") >= 0 && index("B") >= 0) return {index("R"), index("G"), index("B"), index("A")};
    }
    return spec.nchannels < 3 ? glm::ivec4(0, 0, 0, spec.alpha_channel) : glm::ivec4(0, 1, 2, spec.alpha_channel);
}

// The display window of the image as RGBA, in the units of the file.
template <class Pixel>
std::optional<Grid<Pixel>> read_rgba(OIIO::ImageInput& input, const ImageSpec& spec,
                                     typename Pixel::value_type opaque) {
    using Channel = typename Pixel::value_type;
    const glm::ivec4 at = color_channels(spec);
    const int count = std::max({at.r, at.g, at.b, at.a}) + 1;
    std::vector<Channel> values(spec.image_pixels() * count);
    if (!input.read_image(0, 0, 0, count, OIIO::BaseTypeFromC<Channel>::value, values.data())) return std::nullopt;

    const bool windowed = std::string_view(input.format_name()) == "openexr";
    const OIIO::ROI window = windowed ? spec.roi_full() : spec.roi();
    const OIIO::ROI filled = OIIO::roi_intersection(window, spec.roi());
    Grid<Pixel> image(window.width(), window.height(), Pixel(0, 0, 0, at.a < 0 ? opaque : 0));
    for (int y = filled.ybegin; y < filled.yend; ++y) {
        for (int x = filled.xbegin; x < filled.xend; ++x) {
            const Channel* p = &values[(static_cast<size_t>(y - spec.y) * spec.width + (x - spec.x)) * count];
            image.at(x - window.xbegin, y - window.ybegin) =
                Pixel(p[at.r], p[at.g], p[at.b], at.a < 0 ? opaque : p[at.a]);
        }
    }
    return image;
}

// Where an EXR keeps its Bypass. The names have no dot, or Blender would open the file as one of several layers.
constexpr const char* page_attribute = "hoarfrost:page";
constexpr const char* coverage_channel = "coverage";
constexpr std::array<const char*, 4> unlit_channels{"unlitR", "unlitG", "unlitB", "unlitA"};

Bypass read_bypass(OIIO::ImageInput& input, const ImageSpec& spec) {
    Bypass bypass;
    const auto read = [&](const char* name, float* first, size_t stride) {
        const int channel = spec.channelindex(name);
        input.read_image(0, 0, channel, channel + 1, TypeDesc::FLOAT, first, static_cast<OIIO::stride_t>(stride));
    };
    if (spec.channelindex(coverage_channel) >= 0) {
        bypass.coverage = {spec.width, spec.height};
        read(coverage_channel, bypass.coverage.pixels.data(), sizeof(float));
        std::istringstream colors{std::string(spec.get_string_attribute(page_attribute))};
        Page page{};
        if (colors >> page.top.r >> page.top.g >> page.top.b >> page.bottom.r >> page.bottom.g >> page.bottom.b)
            bypass.page = page;
    }
    if (spec.channelindex(unlit_channels[3]) >= 0) {
        bypass.unlit = {spec.width, spec.height};
        for (int i = 0; i < 4; ++i) read(unlit_channels[i], &bypass.unlit.pixels[0][i], sizeof(vec4));
    }
    return bypass;
}

Frame to_frame(Image image, const Bypass& bypass, const ViewTransform& view) {
    for (int y = 0; y < image.height; ++y) {
        const vec4 page = bypass.page ? vec4(bypass.page->row(y, image.height), 1) : vec4(0);
        for (int x = 0; x < image.width; ++x) {
            vec4& pixel = image.at(x, y);
            const float coverage = bypass.coverage.empty() ? std::min(pixel.w, 1.0f) : bypass.coverage.at(x, y);
            pixel -= page * (1 - coverage);
            for (int i = 0; i < 4; ++i) pixel[i] = pixel[i] > 0 ? std::min(pixel[i], i < 3 ? 65504.0f : 1.0f) : 0;
            pixel = displayed(pixel, bypass.unlit.empty() ? vec4(0) : bypass.unlit.at(x, y), page, coverage, view);
        }
    }
    return to_srgb8(image, bypass.page && bypass.page->is_gradient());
}

}  // namespace

std::string image_library() { return "OpenImageIO " OIIO_VERSION_STRING; }

std::string encode_exr(const Picture& picture, const OutputSpec& spec, const Provenance& provenance) {
    const TypeDesc color_type = spec.bit_depth == 32 ? TypeDesc::FLOAT : TypeDesc::HALF;
    ImageSpec header(picture.scene.width, picture.scene.height, 4, color_type);
    header.channelformats.assign(4, color_type);

    struct Source {
        const float* values;
        size_t stride;
    };
    std::vector<Source> sources;
    sources.reserve(4);
    for (int i = 0; i < 4; ++i) sources.push_back({&picture.scene.pixels[0][i], 4});
    bool has_data = false;
    for (const auto& [pass, image] : picture.passes) {
        if (!std::ranges::contains(spec.passes, pass)) continue;
        for (size_t i = 0; i < image.channels.size(); ++i) {
            header.channelnames.push_back(image.channels[i]);
            header.channelformats.push_back(image.is_data ? TypeDesc(TypeDesc::FLOAT) : color_type);
            sources.push_back({&image.values[i], image.channels.size()});
        }
        for (const auto& [name, value] : image.attributes) header.attribute(name, value);
        has_data = has_data || image.is_data;
    }
    const auto add_channel = [&](const char* name, Source source) {
        header.channelnames.emplace_back(name);
        header.channelformats.push_back(color_type);
        sources.push_back(source);
    };
    const Bypass& bypass = picture.bypass;
    if (!bypass.coverage.empty()) add_channel(coverage_channel, {bypass.coverage.pixels.data(), 1});
    for (int i = 0; i < 4 && !bypass.unlit.empty(); ++i)
        add_channel(unlit_channels[i], {&bypass.unlit.pixels[0][i], 4});
    if (const std::optional<Page>& page = bypass.page) {
        header.attribute(page_attribute, fmt::format("{} {} {} {} {} {}", page->top.r, page->top.g, page->top.b,
                                                     page->bottom.r, page->bottom.g, page->bottom.b));
    }
    header.nchannels = static_cast<int>(sources.size());

    // Laid out as the file wants them, which spares the library a slow conversion channel by channel.
    const size_t stride = header.pixel_bytes(true);
    const size_t count = picture.scene.pixels.size();
    std::vector<char> native(count * stride);
    size_t offset = 0;
    for (size_t channel = 0; channel < sources.size(); ++channel) {
        const bool is_half = header.channelformats[channel] == TypeDesc::HALF;
        for (size_t i = 0; i < count; ++i) {
            const float value = sources[channel].values[i * sources[channel].stride];
            if (is_half) {
                const half narrow(std::clamp(value, -65504.0f, 65504.0f));
                std::memcpy(&native[i * stride + offset], &narrow, sizeof narrow);
            } else {
                std::memcpy(&native[i * stride + offset], &value, sizeof value);
            }
        }
        offset += header.channelformats[channel].size();
    }

    const void* const no_date = nullptr;
    constexpr std::array<float, 8> rec709{0.64f, 0.33f, 0.30f, 0.60f, 0.15f, 0.06f, 0.3127f, 0.3290f};
    header.attribute("chromaticities", TypeDesc(TypeDesc::FLOAT, 8), rec709.data());
    header.attribute("FramesPerSecond", OIIO::TypeRational, frame_rate(picture.fps).data());
    header.attribute("compression", compression_name(spec.compression, has_data));
    // Left out, it would be filled in with the time. With a type that EXR lacks, it is dropped.
    header.attribute("DateTime", TypeDesc::PTR, static_cast<const void*>(&no_date));
    header.attribute(std::string(stamp_key), blank_stamp(provenance));
    std::string bytes = encode("frame.exr", header, TypeDesc::UNKNOWN, native.data(), OIIO::AutoStride);
    seal(bytes);
    return bytes;
}

std::string encode_png(const Frame& frame, bool opaque, const Provenance& provenance) {
    return encode_png_as(frame, TypeDesc::UINT8, opaque, provenance);
}

std::string encode_png(const Grid<glm::u16vec4>& frame, bool opaque, const Provenance& provenance) {
    return encode_png_as(frame, TypeDesc::UINT16, opaque, provenance);
}

std::string encode_jpeg(const Frame& opaque_frame, int quality, const Provenance& provenance) {
    ImageSpec spec(opaque_frame.width, opaque_frame.height, 3, TypeDesc::UINT8);
    spec.attribute("oiio:ColorSpace", "sRGB");
    spec.attribute("compression", fmt::format("jpeg:{}", quality));
    spec.attribute("jpeg:subsampling", quality >= 85 ? "4:4:4" : "4:2:0");
    std::string bytes = encode("frame.jpg", spec, TypeDesc::UINT8, opaque_frame.pixels.data(), sizeof(Rgba8));

    // The comment goes after the JFIF segment, which must come first.
    const std::string stamp = blank_stamp(provenance);
    const size_t length = stamp.size() + 2;
    const size_t jfif_end = 4 + static_cast<uint8_t>(bytes[4]) * 256 + static_cast<uint8_t>(bytes[5]);
    bytes.insert(jfif_end,
                 std::string{'\xff', '\xfe', static_cast<char>(length >> 8), static_cast<char>(length)} + stamp);
    seal(bytes);
    return bytes;
}

std::optional<Frame> decode_image(const Path& file, std::string_view bytes, const ViewTransform& view) {
    OIIO::Filesystem::IOMemReader memory(const_cast<char*>(bytes.data()), bytes.size());
    const auto input = open_image(file, memory);
    if (!input) return std::nullopt;
    const ImageSpec spec = input->spec();
    if (spec.deep) return std::nullopt;
    if (std::max({spec.width, spec.height, spec.full_width, spec.full_height}) > max_image_side) {
        throw InputError(fmt::format("{}: the image is over {} pixels a side", file.string(), max_image_side));
    }
    if (spec.format.is_floating_point()) {
        std::optional<Image> image = read_rgba<vec4>(*input, spec, 1);
        if (!image) return std::nullopt;
        // Once another program has changed the picture, the rest may no longer fit it.
        const bool is_ours = read_stamp(bytes).state == Stamp::State::intact;
        return to_frame(std::move(*image), is_ours ? read_bypass(*input, spec) : Bypass(), view);
    }
    std::optional<Frame> frame = read_rgba<Rgba8>(*input, spec, 255);
    if (frame && spec.alpha_channel >= 0) {
        std::ranges::replace_if(frame->pixels, [](Rgba8 pixel) { return pixel.a == 0; }, Rgba8(0));
    }
    return frame;
}

}  // namespace hoarfrost::inline output
