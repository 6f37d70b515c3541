#include "output/image/frame_file.h"

#include <fmt/format.h>

#include "core/error.h"
#include "image/container.h"
#include "output/image/codec.h"
#include "output/stamp.h"

namespace hoarfrost::inline output {

Frame read_frame(const Path& file, const ViewTransform& view, const std::string& fingerprint) {
    const bool is_there = is_file(file);
    const std::string bytes = is_there ? read_file(file) : "";
    const Stamp stamp = read_stamp(bytes);
    if (!fingerprint.empty() && (stamp.state != Stamp::State::intact || stamp.provenance.fingerprint != fingerprint)) {
        throw IoError(fmt::format("{} changed while it was being encoded; run again", file.string()));
    }
    const auto refuse = [&](const char* reason) { throw InputError(fmt::format("{} {}", file.string(), reason)); };
    if (bytes.empty()) refuse(is_there ? "is empty" : "is missing");
    if (stamp.state == Stamp::State::altered) refuse("is damaged: its checksum does not match");
    // Decoders forgive a PNG or JPEG that has lost its end.
    if (is_cut_short(bytes)) refuse("is damaged: it is cut short");
    std::optional<Frame> frame = decode_image(file, bytes, view);
    if (!frame) refuse("is damaged or is not an image");
    return std::move(*frame);
}

}  // namespace hoarfrost::inline output
