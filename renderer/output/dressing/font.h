#pragma once

#include <memory>
#include <string>

#include "core/path.h"
#include "image/image.h"

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace hoarfrost::inline output {

// Text shaped by Raqm, in either direction, and drawn by FreeType. Lines are UTF-8, and sizes are pixels to the em.
// Everything throws InputError.
class Font {
public:
    explicit Font(const Path& file);

    // One of those that are installed with the program.
    static Path own(bool bold);

    // Of its file.
    const std::string& bytes() const { return bytes_; }

    // Names the first character that the font lacks.
    void require_glyphs(const std::string& line);

    float width(const std::string& line, float size);

    // Adds the coverage of the line, or of a stroke `outline` pixels to either side of its edges, from `start` on its
    // baseline.
    void draw(const std::string& line, float size, float outline, vec2 start, Grid<float>& coverage);

private:
    Path file_;
    std::string bytes_;
    std::shared_ptr<FT_LibraryRec_> library_;
    FT_FaceRec_* face_ = nullptr;  // the library owns it
};

}  // namespace hoarfrost::inline output
