#pragma once

#include <memory>
#include <string>

#include "image/image.h"

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace hoarfrost::inline output {

// DejaVu Sans, drawn by FreeType. OpenImageIO's own text drawing garbles everything beyond ASCII.
class Font {
public:
    Font();

    // The coverage of a line of UTF-8, with `size` pixels to the em. Lines of one size share a height and a baseline.
    Grid<float> draw(const std::string& text, int size);

private:
    std::shared_ptr<FT_LibraryRec_> library_;
    FT_FaceRec_* face_ = nullptr;  // the library owns it
};

}  // namespace hoarfrost::inline output
