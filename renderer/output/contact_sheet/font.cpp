#include "output/contact_sheet/font.h"

#include <algorithm>

#include <fmt/format.h>
#include <freetype/freetype.h>

#include "core/error.h"
#include "platform/installation.h"

namespace hoarfrost::inline output {
namespace {

std::u32string code_points(const std::string& text) {
    try {
        return Path(text).u32string();
    } catch (const std::filesystem::filesystem_error&) {
        throw InputError(fmt::format("the label '{}' is not UTF-8", text));
    }
}

}  // namespace

Font::Font() {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) throw IoError("cannot start FreeType");
    library_.reset(library, FT_Done_FreeType);
    const Path file = data_folder() / "DejaVuSans.ttf";
    if (FT_New_Face(library, file.c_str(), 0, &face_) != 0) {
        throw IoError(fmt::format("cannot read {}; install the program again", file.string()));
    }
}

Grid<float> Font::draw(const std::string& text, int size) {
    FT_Set_Pixel_Sizes(face_, 0, size);
    const std::u32string letters = code_points(text);
    const auto each_glyph = [&](const auto& use) {
        int pen = 1;
        for (const char32_t letter : letters) {
            if (FT_Load_Char(face_, letter, FT_LOAD_RENDER) != 0) continue;
            use(*face_->glyph, pen);
            pen += static_cast<int>(face_->glyph->advance.x / 64);
        }
        return pen + 1;
    };
    Grid<float> coverage(each_glyph([](const FT_GlyphSlotRec&, int) {}), size * 4 / 3);
    each_glyph([&](const FT_GlyphSlotRec& glyph, int pen) {
        const ivec2 corner(pen + glyph.bitmap_left, size - glyph.bitmap_top);
        const ivec2 end =
            glm::min(corner + ivec2(glyph.bitmap.width, glyph.bitmap.rows), {coverage.width, coverage.height});
        for (int y = std::max(corner.y, 0); y < end.y; ++y) {
            for (int x = std::max(corner.x, 0); x < end.x; ++x) {
                const float ink =
                    static_cast<float>(glyph.bitmap.buffer[(y - corner.y) * glyph.bitmap.pitch + x - corner.x]) / 255;
                coverage.at(x, y) = std::max(coverage.at(x, y), ink);
            }
        }
    });
    return coverage;
}

}  // namespace hoarfrost::inline output
