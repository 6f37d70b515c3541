#include "output/inspection.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/hash.h"
#include "image/container.h"
#include "output/image/codec.h"

namespace hoarfrost::inline output {
namespace {

using State = Inspection::State;

// A file that is cut shorter than this may have lost its stamp, and has no picture worth keeping.
constexpr size_t header_bytes = 4096;
// A larger file is read whole only if it has a stamp, so that a user's long video is refused at once.
constexpr size_t first_read = size_t{256} << 20;

constexpr const char* not_ours = "was not written by hoarfrost";
constexpr const char* edited = "was changed after hoarfrost wrote it";

bool has_first_release_mark(std::string_view bytes) {
    constexpr std::string_view movie_mark = "hoarfrost film encoder";
    return bytes.starts_with("# hoarfrost turntable wrote this scene") ||
           bytes.substr(0, header_bytes).contains(movie_mark) ||
           bytes.substr(bytes.size() - std::min(bytes.size(), header_bytes)).contains(movie_mark);
}

// No program leaves a still of exactly our length that cannot be decoded, but a failing disk does.
bool is_corrupt_still(const Path& file, std::string_view bytes) {
    const std::string name = plain_image_name(file, bytes);
    const bool is_still = (name.ends_with(".png") && bytes.find("acTL") > header_bytes) || name.ends_with(".jpg") ||
                          name.ends_with(".exr");
    return is_still && (is_cut_short(bytes) || !decode_image(file, bytes, ViewTransform()));
}

Inspection inspect_content(const Path& file) {
    std::string bytes = read_file(file, first_read);
    if (bytes.size() == first_read) {
        if (read_stamp(bytes).state == Stamp::State::absent) return {State::foreign, not_ours};
        bytes = read_file(file);
    }
    if (bytes.find_first_not_of('\0') == std::string::npos) return {State::torn, "is empty"};

    static const Inspection cut_short{State::torn, "is damaged: it is cut short"};
    const Stamp stamp = read_stamp(bytes);
    switch (stamp.state) {
        case Stamp::State::intact:
            return {State::ours, "", stamp.provenance};
        case Stamp::State::altered:
            if (is_corrupt_still(file, bytes)) return {State::torn, "is damaged: its checksum does not match"};
            return {State::foreign, edited};
        case Stamp::State::shortened:
            return is_cut_short(bytes) ? cut_short : Inspection{State::foreign, edited};
        case Stamp::State::lengthened:
            return {State::foreign, edited};
        case Stamp::State::absent:
            break;
    }
    const bool marked = has_first_release_mark(bytes);
    if ((marked || bytes.size() < header_bytes) && is_cut_short(bytes)) return cut_short;
    if (!marked) return {State::foreign, not_ours};
    return {State::foreign, "may have been changed since hoarfrost 0.1.0 wrote it", {}, hash_text(bytes)};
}

}  // namespace

Inspection inspect(const Path& file) {
    std::error_code error;
    const std::filesystem::file_status status = status_of(file, error);
    if (status.type() == std::filesystem::file_type::not_found) return {State::missing, "is missing"};
    if (!error && !is_regular_file(status)) throw IoError(fmt::format("{}: it is not a file", file.string()));
    try {
        return inspect_content(file);
    } catch (const InputError& failure) {
        throw IoError(failure.what());  // here the file is an output, not the user's input
    }
}

}  // namespace hoarfrost::inline output
