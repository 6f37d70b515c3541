#include "assets/image_reader.h"

#include <algorithm>

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <avif/avif.h>
#include <webp/decode.h>

#include "assets/checks.h"
#include "core/color.h"
#include "core/parallel.h"
#include "image/container.h"
#include "image/oiio.h"

namespace hoarfrost::inline assets {
namespace {

void check_size(ivec2 size) {
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > max_texture_side ||
        static_cast<size_t>(size.x) * size.y > max_texture_pixels) {
        refuse("the image is {} x {}; the limit is {} a side and {} pixels", size.x, size.y, max_texture_side,
               max_texture_pixels);
    }
}

class Reader {
public:
    Reader(std::string_view bytes, const std::string& name) : memory_(const_cast<char*>(bytes.data()), bytes.size()) {
        if (bytes.empty()) refuse("the image is empty");
        if (bytes.starts_with("\xabKTX")) refuse("KTX images are not supported; use PNG, JPEG, WebP or AVIF");
        // libjpeg would fill in grey and report success, and libpng would print a message of its own.
        if (is_cut_short(bytes)) refuse("the image is truncated or corrupt");
        input_ = open_image(name, memory_);
        if (!input_) {
            // Newer versions check the size while opening, and lose the cause among their other readers' complaints.
            refuse("the image is truncated, corrupt, over the size limit or in an unknown format");
        }
        if (input_->spec().nchannels < 1 || input_->spec().depth != 1)
            refuse("the file holds no two-dimensional image");
        check_size(size());
    }

    ivec2 size() const { return {input_->spec().width, input_->spec().height}; }
    size_t pixel_count() const { return static_cast<size_t>(size().x) * size().y; }
    bool is(std::string_view format) const { return input_->format_name() == format; }
    bool is_floating_point() const { return input_->spec().format.is_floating_point(); }

    // Fills four values for each pixel, whatever the file's channels.
    template <class Value>
    void read_rgba(Value* values, Value opaque) {
        const OIIO::ImageSpec& spec = input_->spec();
        const int colors = spec.nchannels < 3 ? 1 : 3;
        const bool alpha = spec.nchannels == 2 || (spec.nchannels > 3 && spec.alpha_channel == 3);
        if (!input_->read_image(0, 0, 0, colors + (alpha ? 1 : 0), OIIO::BaseTypeFromC<Value>::value, values,
                                4 * sizeof(Value))) {
            const std::string cause = input_->geterror();
            refuse("the image is truncated or corrupt ({})", cause.substr(0, cause.find('\n')));
        }
        if (colors == 3 && alpha) return;
        for_each_index(pixel_count(), element_grain, [&](size_t i) {
            Value* pixel = values + 4 * i;
            pixel[3] = alpha ? pixel[1] : opaque;
            if (colors == 1) pixel[1] = pixel[2] = pixel[0];
        });
    }

    // Finite and never negative. An infinite value is a light that overflowed, so it stays the brightest.
    Image read_floats() {
        Image image(size().x, size().y);
        read_rgba(&image.pixels[0].x, 1.0f);
        for_each_index(image.pixels.size(), element_grain, [&](size_t i) {
            for (int channel = 0; channel < 4; ++channel) {
                float& value = image.pixels[i][channel];
                value = value == infinity ? largest_half : value > 0 ? std::min(value, max_coordinate) : 0;
            }
        });
        return image;
    }

private:
    static constexpr float largest_half = 65504;
    OIIO::Filesystem::IOMemReader memory_;
    std::unique_ptr<OIIO::ImageInput> input_;
};

void quantize(Image image, bool premultiplied, Texture& texture) {
    for (vec4& pixel : image.pixels) {
        if (premultiplied && pixel.a > 1e-6f) pixel = vec4(vec3(pixel) / pixel.a, pixel.a);
        if (max_component(vec3(pixel)) > 1) texture.gains.resize(image.pixels.size());
    }
    for_each_index(image.pixels.size(), element_grain, [&](size_t i) { set_texel(texture, i, image.pixels[i]); });
}

// The first level is black, and there is room for the others.
Texture blank_texture(ivec2 size, TextureRole role) {
    Texture texture{.width = size.x, .height = size.y, .srgb = role == TextureRole::color};
    const size_t count = static_cast<size_t>(size.x) * size.y;
    texture.texels.reserve(count * 4 / 3 + size.x + size.y);
    texture.texels.resize(count);
    return texture;
}

uint8_t* bytes_of(Texture& texture) { return reinterpret_cast<uint8_t*>(texture.texels.data()); }

// OpenImageIO 2.4 premultiplies WebP whatever it is told, which loses colour.
Texture read_webp(std::string_view bytes, TextureRole role) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    ivec2 size(0);
    if (WebPGetInfo(data, bytes.size(), &size.x, &size.y) == 0) refuse("the WebP image is truncated or corrupt");
    check_size(size);
    Texture texture = blank_texture(size, role);
    if (WebPDecodeRGBAInto(data, bytes.size(), bytes_of(texture), 4 * texture.texels.size(), 4 * size.x) == nullptr) {
        refuse("the WebP image is truncated or corrupt");
    }
    return texture;
}

// OpenImageIO reads AVIF only from a file.
Texture read_avif(std::string_view bytes, TextureRole role) {
    const std::unique_ptr<avifDecoder, decltype(&avifDecoderDestroy)> decoder(avifDecoderCreate(), avifDecoderDestroy);
    const auto check = [](avifResult result) {
        if (result != AVIF_RESULT_OK) refuse("the AVIF image is truncated or corrupt ({})", avifResultToString(result));
    };
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    check(avifDecoderSetIOMemory(decoder.get(), reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()));
    check(avifDecoderParse(decoder.get()));
    check_size(ivec2(decoder->image->width, decoder->image->height));
    check(avifDecoderNextImage(decoder.get()));
    Texture texture = blank_texture(ivec2(decoder->image->width, decoder->image->height), role);
    avifRGBImage pixels;
    avifRGBImageSetDefaults(&pixels, decoder->image);
    pixels.depth = 8;
    pixels.pixels = bytes_of(texture);
    pixels.rowBytes = 4 * pixels.width;
    check(avifImageYUVToRGB(decoder->image, &pixels));
    return texture;
}

Texture read_other(std::string_view bytes, const std::string& name, TextureRole role) {
    Reader reader(bytes, name);
    Texture texture = blank_texture(reader.size(), role);
    if (reader.is_floating_point()) {
        quantize(reader.read_floats(), reader.is("openexr"), texture);
    } else {
        reader.read_rgba<uint8_t>(bytes_of(texture), 255);
    }
    return texture;
}

}  // namespace

Texture decode_texture(std::string_view bytes, const std::string& name, TextureRole role) {
    const bool webp = bytes.starts_with("RIFF") && bytes.substr(0, 12).ends_with("WEBP");
    const bool avif = bytes.substr(0, 11).ends_with("ftypavi");
    Texture texture = webp ? read_webp(bytes, role) : avif ? read_avif(bytes, role) : read_other(bytes, name, role);
    build_levels(texture);
    return texture;
}

Image decode_environment(std::string_view bytes, const std::string& name) {
    Reader reader(bytes, name);
    Image image = reader.read_floats();
    const bool srgb = !reader.is_floating_point();
    for_each_index(image.pixels.size(), element_grain, [&](size_t i) {
        vec4& pixel = image.pixels[i];
        pixel = srgb ? vec4(srgb_to_linear(vec3(pixel)), 1) : vec4(vec3(pixel), 1);
    });
    return image;
}

}  // namespace hoarfrost::inline assets
