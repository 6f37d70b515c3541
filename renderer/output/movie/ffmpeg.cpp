#include "output/movie/ffmpeg.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/error.h"
#include "platform/process.h"

namespace hoarfrost::inline output {
namespace {

using Arguments = std::vector<std::string>;

// x264's bytes depend on its thread count, so that is the same on every machine.
constexpr const char* encoder_threads = "8";

struct Codec {
    const char* format;
    const char* encoder;
    const char* setting;  // what loss changes
    double best;
    double worst;

    double setting_at(double loss) const { return std::round(std::lerp(best, worst, loss) * 10) / 10; }
};

Codec codec_for(Format format) {
    switch (format) {
        case Format::webp:
            return {"WebP", "libwebp_anim", "quality", 92, 5};
        case Format::apng:
            return {"APNG", "apng", "a colour step of", 1, 12};
        case Format::mp4:
            return {"MP4", "libx264", "CRF", 16, 42};
        case Format::mov:
            return {"ProRes", "prores_ks", "a quantiser of", 4, 60};
        default:
            return {"WebM", "libvpx-vp9", "CRF", 20, 63};
    }
}

Arguments codec_arguments(Format format, double setting, bool alpha) {
    const auto bt709 = [](const std::string& layout, Arguments rest) {
        // The curve is sRGB's, as the page's is. The tags are set on the frames, because from ffmpeg 7.1 on theirs win
        // over the output's options.
        rest.insert(rest.end(),
                    {"-vf",
                     "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,"
                     "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv,format=" +
                         layout});
        return rest;
    };
    const std::string value = fmt::format("{}", setting);
    switch (format) {
        case Format::webp:
            return {"-quality", value, "-pix_fmt", "bgra", "-loop", "0", "-f", "webp"};
        case Format::apng:
            return {"-pred", "paeth", "-pix_fmt", alpha ? "rgba" : "rgb24", "-plays", "0", "-f", "apng"};
        case Format::mp4:
            return bt709("yuv420p", {"-crf", value, "-rc-lookahead", "16", "-movflags", "+faststart+use_metadata_tags",
                                     "-f", "mp4"});
        case Format::mov:
            return bt709(alpha ? "yuva444p10le" : "yuv444p10le",
                         {"-profile:v", "4444", "-qscale:v", value, "-alpha_bits", alpha ? "8" : "0", "-vendor", "apl0",
                          "-movflags", "+faststart+use_metadata_tags", "-f", "mov"});
        default:
            return bt709(alpha ? "yuva420p" : "yuv420p", {"-crf", std::to_string(std::lround(setting)), "-b:v", "0",
                                                          "-cpu-used", "4", "-row-mt", "1", "-f", "webm"});
    }
}

Frame extended(const Frame& frame, ivec2 size) {
    Frame result(size.x, size.y);
    for (int y = 0; y < size.y; ++y) {
        std::copy_n(&frame.at(0, std::min(y, frame.height - 1)), frame.width, &result.at(0, y));
        result.at(size.x - 1, y) = result.at(frame.width - 1, y);
    }
    return result;
}

// APNG is lossless, so it shrinks only with coarser levels. They are counted from the page colour, to keep that.
void coarsen(Frame& frame, double step, Rgba8 page) {
    std::array<std::array<uint8_t, 256>, 3> levels{};
    for (int channel = 0; channel < 3; ++channel) {
        for (int value = 0; value < 256; ++value) {
            const double level = page[channel] + std::round((value - page[channel]) / step) * step;
            levels[channel][value] = static_cast<uint8_t>(std::clamp(std::round(level), 0.0, 255.0));
        }
    }
    for (Rgba8& pixel : frame.pixels) pixel = {levels[0][pixel.r], levels[1][pixel.g], levels[2][pixel.b], pixel.a};
}

// Frames go in as raw pixels and the movie comes out under a name of ours, so ffmpeg never parses a user's file name.
ProcessResult run_ffmpeg(Format format, FrameSequence& sequence, const Rendition& rendition, double setting,
                         const Provenance& provenance, const Path& file) {
    const ivec2 size = coded_size(format, rendition.size);
    Arguments command{"ffmpeg",
                      "-v",
                      "error",
                      "-xerror",
                      "-y",
                      "-filter_threads",
                      "1",
                      "-f",
                      "rawvideo",
                      "-pix_fmt",
                      "rgba",
                      "-video_size",
                      fmt::format("{}x{}", size.x, size.y),
                      "-framerate",
                      fmt::format("{:.6f}", rendition.frames / sequence.seconds()),
                      "-i",
                      "pipe:0",
                      "-threads",
                      encoder_threads,
                      "-fflags",
                      "+bitexact",
                      "-c:v",
                      codec_for(format).encoder};
    command.append_range(codec_arguments(format, setting, sequence.has_alpha()));
    if (format >= Format::mp4) {
        command.insert(command.end(), {"-metadata", fmt::format("{}={}", stamp_key, blank_stamp(provenance))});
    }
    command.push_back("file:" + file.string());

    FrameReader reader(sequence, rendition);
    Frame frame;
    int next = 0;
    return run_process(command, sequence.stop(), Feed([&]() -> std::string_view {
                           if (next == rendition.frames) return {};
                           frame = extended(*reader.frame(next++), size);
                           if (format == Format::mp4 && sequence.has_alpha()) flatten(frame);
                           if (format == Format::apng && setting > 1)
                               coarsen(frame, setting, sequence.page().value_or(Rgba8(0)));
                           return {reinterpret_cast<const char*>(frame.pixels.data()),
                                   frame.pixels.size() * sizeof(Rgba8)};
                       }));
}

}  // namespace

void require_encoder(Format format) {
    if (!needs_ffmpeg(format)) return;
    const Codec codec = codec_for(format);
    if (!find_program("ffmpeg")) {
        throw InputError(
            fmt::format("{} needs ffmpeg, which is not on PATH: install it, or write a GIF", codec.format));
    }
    const std::atomic<bool> never{false};
    const ProcessResult listed = run_process({"ffmpeg", "-hide_banner", "-encoders"}, never);
    if (listed.status != 0) throw IoError(fmt::format("ffmpeg failed (status {}): {}", listed.status, listed.errors));
    if (!listed.output.contains(fmt::format(" {} ", codec.encoder))) {
        throw InputError(fmt::format("{} needs the {} encoder, which this ffmpeg lacks", codec.format, codec.encoder));
    }
}

Encoder video_encoder(Format format, FrameSequence& sequence, const Path& name, const Provenance& provenance) {
    const Codec codec = codec_for(format);
    return {.encode =
                [=, &sequence](const Rendition& rendition, double loss, PendingFile& file) {
                    const ProcessResult result =
                        run_ffmpeg(format, sequence, rendition, codec.setting_at(loss), provenance, file.temporary());
                    // ffmpeg can print that it failed to finish the file and still exit with 0.
                    if (result.status == 0 && result.errors.empty()) return;
                    throw IoError(fmt::format("{}: ffmpeg failed (status {}): {}", name.string(), result.status,
                                              result.errors.substr(0, result.errors.find_last_not_of('\n') + 1)));
                },
            .describe =
                [=](double loss) {
                    const double setting = codec.setting_at(loss);
                    return setting == codec.best ? ""
                                                 : fmt::format("finer detail lost ({} {:g} instead of {:g})",
                                                               codec.setting, setting, codec.best);
                }};
}

}  // namespace hoarfrost::inline output
