#include "output/image/still.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/error.h"
#include "output/image/codec.h"
#include "output/size_fit.h"

namespace hoarfrost::inline output {
namespace {

int jpeg_quality(double loss) { return static_cast<int>(std::lround(95 - 90 * loss * loss)); }

}  // namespace

Written write_jpeg(Frame frame, const OutputSpec& spec, const Provenance& provenance) {
    flatten(frame);
    const Encoder encoder{
        .encode =
            [&](const Rendition& rendition, double loss, PendingFile& file) {
                file.append(encode_jpeg(fit_into(frame, rendition.size, Rgba8(255)), jpeg_quality(loss), provenance));
            },
        .describe =
            [](double loss) {
                const int quality = jpeg_quality(loss);
                return quality == jpeg_quality(0)
                           ? ""
                           : fmt::format("JPEG quality {} instead of {}", quality, jpeg_quality(0));
            }};
    return write_fitted(encoder, {size_of(frame)}, 1, spec);
}

void write_lossless(const OutputSpec& spec, const std::string& bytes) {
    if (spec.max_size && bytes.size() > *spec.max_size) {
        throw InputError(
            fmt::format("{}: needs {} bytes, over the limit of {}; of stills only a JPEG can be made to fit",
                        spec.path.string(), bytes.size(), *spec.max_size));
    }
    write_file(spec.path, bytes);
}

std::string write_still(const Path& file, Frame frame, bool opaque, const OutputSpec& spec,
                        const Provenance& provenance) {
    OutputSpec target = spec;
    target.path = file;
    if (format_of(spec.path) == Format::jpeg) return write_jpeg(std::move(frame), target, provenance).given_up;
    write_lossless(target, format_of(spec.path) == Format::exr
                               ? encode_exr({.scene = to_display(frame)}, spec, provenance)
                               : encode_png(frame, opaque, provenance));
    return {};
}

std::string write_still(const Path& file, const Picture& picture, const OutputSpec& spec, const Provenance& provenance,
                        const Dressing* dressing, int frame) {
    const Format format = format_of(spec.path);
    if (is_movie(format)) throw InputError(fmt::format("{}: a still must be an EXR, a PNG or a JPEG", file.string()));
    const bool opaque = picture.opaque || (dressing != nullptr && dressing->is_opaque());
    const auto dressed = [&](auto pixels) {
        if (dressing != nullptr) dressing->apply(pixels, frame);
        return pixels;
    };
    if (format != Format::exr && spec.bit_depth != 16) {
        const bool dithered = picture.bypass.page && picture.bypass.page->is_gradient();
        return write_still(file, dressed(to_srgb8(picture.display, dithered)), opaque, spec, provenance);
    }
    OutputSpec target = spec;
    target.path = file;
    write_lossless(target, format == Format::exr ? encode_exr(picture, spec, provenance)
                                                 : encode_png(dressed(to_srgb16(picture.display)), opaque, provenance));
    return {};
}

}  // namespace hoarfrost::inline output
