#include "output/frame_file.h"

#include <fmt/format.h>

#include "core/error.h"
#include "output/image_codec.h"
#include "output/stamp.h"
#include "output/still.h"

namespace hoarfrost {
namespace {

using State = Inspection::State;
using namespace std::string_view_literals;

constexpr const char* unreadable = "is damaged or is not an image";

// Decoders forgive a PNG or JPEG that has lost its end.
bool is_cut_short(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG")) return bytes.rfind("IEND\xae\x42\x60\x82"sv) == std::string_view::npos;
    if (!bytes.starts_with("\xff\xd8")) return false;
    // Segments are stepped over up to the scan, because a thumbnail in one has an end marker of its own.
    size_t at = 2;
    while (at + 4 <= bytes.size() && bytes[at] == '\xff' && bytes[at + 1] != '\xda') {
        at += bytes[at + 1] == '\xff'
                  ? 1
                  : 2 + static_cast<uint8_t>(bytes[at + 2]) * 256 + static_cast<uint8_t>(bytes[at + 3]);
    }
    return bytes.find("\xff\xd9", at) == std::string_view::npos;
}

// What can be told without decoding: `foreign` here may yet prove damaged.
Inspection inspect_bytes(const Path& file) {
    std::error_code error;
    if (std::filesystem::status(file, error).type() == std::filesystem::file_type::not_found) {
        return {State::missing, "", "is missing"};
    }
    const std::string bytes = read_file(file);
    if (bytes.empty()) return {State::damaged, "", "is empty"};
    const Stamp stamp = read_stamp(bytes);
    if (stamp.state == Stamp::State::intact) return {State::ours, stamp.fingerprint, ""};
    if (stamp.state == Stamp::State::broken) return {State::damaged, "", "is damaged: its checksum does not match"};
    if (is_cut_short(bytes)) return {State::damaged, "", "is damaged: it is cut short"};
    return {State::foreign, "",
            stamp.state == Stamp::State::absent ? "was not written by hoarfrost" : "was edited by another program"};
}

}  // namespace

Inspection inspect(const Path& file) {
    try {
        Inspection found = inspect_bytes(file);
        if (found.state == State::foreign && !decode_image(file, View::srgb)) return {State::damaged, "", unreadable};
        return found;
    } catch (const InputError& error) {
        throw IoError(error.what());  // here the file is an output, not the user's input
    }
}

Frame read_frame(const Path& file, View view) {
    const Inspection found = inspect_bytes(file);
    if (found.state == State::missing || found.state == State::damaged) {
        throw InputError(fmt::format("{} {}", file.string(), found.reason));
    }
    std::optional<Frame> frame = decode_image(file, view);
    if (!frame) throw InputError(fmt::format("{} {}", file.string(), unreadable));
    return std::move(*frame);
}

}  // namespace hoarfrost
