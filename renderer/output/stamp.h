#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hoarfrost::inline output {

// A stamp is a line of text near the start of every file that we write. It holds the file's length, its checksum and
// what made it.

// The name of the PNG text chunk, EXR attribute or video tag. A JPEG, GIF or scene holds the stamp as a comment.
inline constexpr std::string_view stamp_key = "hoarfrost";

// Printable ASCII without '/'. A stamp of 0.1.0 has only the fingerprint, and the others are then read as empty.
struct Provenance {
    static constexpr const char* none = "0000000000000000";

    std::string fingerprint;    // of all that shapes the file
    std::string shot = none;    // of what is constant over a frame's shot
    std::string source = none;  // of the model or scene that the file was named after

    bool operator==(const Provenance&) const = default;
};

std::string blank_stamp(const Provenance& provenance);

// Fills in the length and checksum. Returns false if the bytes hold no stamp.
bool seal(std::string& bytes);

// Gives a stamped file another provenance of the same length.
void restamp(std::string& bytes, const Provenance& provenance);

struct Stamp {
    enum class State { absent, intact, altered, shortened, lengthened };
    State state = State::absent;
    Provenance provenance;  // to be trusted only if intact
};

Stamp read_stamp(std::string_view bytes);

// The low four bytes, as a PNG holds a chunk's length and CRC.
std::string big_endian(uint64_t value);

}  // namespace hoarfrost::inline output
