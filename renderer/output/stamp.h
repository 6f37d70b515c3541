#pragma once

#include <string>
#include <string_view>

namespace hoarfrost {

// A stamp is a line of text in a frame's header that holds its fingerprint, length and checksum.

// The name of the PNG text chunk or EXR attribute. A JPEG holds the stamp as a comment.
inline constexpr std::string_view stamp_key = "hoarfrost";

std::string blank_stamp(const std::string& fingerprint);

// Fills in the blank stamp of an encoded file.
void seal(std::string& bytes);

struct Stamp {
    enum class State {
        absent,
        intact,
        broken,   // the file was changed in place
        resized,  // the file was cut short, or saved again by a program that keeps metadata
    };
    State state = State::absent;
    std::string fingerprint;
};

Stamp read_stamp(std::string_view bytes);

}  // namespace hoarfrost
