#include "output/dressing/font.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <freetype/freetype.h>
#include <freetype/ftglyph.h>
#include <freetype/ftstroke.h>
#include <raqm.h>

#include "core/error.h"
#include "platform/files.h"
#include "platform/installation.h"

namespace hoarfrost::inline output {

namespace {

// Text is shaped at this size and scaled, so that no length is rounded to a small size's pixels.
constexpr int shaping_size = 1024;

std::vector<uint32_t> code_points(const std::string& text) {
    try {
        const std::u32string letters = Path(text).u32string();
        return {letters.begin(), letters.end()};
    } catch (const std::filesystem::filesystem_error&) {
        throw InputError(fmt::format("the text '{}' is not UTF-8", text));
    }
}

std::vector<raqm_glyph_t> shaped(FT_Face face, const std::vector<uint32_t>& letters) {
    if (letters.empty()) return {};
    const std::unique_ptr<raqm_t, void (*)(raqm_t*)> layout(raqm_create(), raqm_destroy);
    // Left to the locale, the language would make the picture depend on the machine.
    if (!raqm_set_text(layout.get(), letters.data(), letters.size()) || !raqm_set_freetype_face(layout.get(), face) ||
        !raqm_set_language(layout.get(), "und", 0, letters.size()) || !raqm_layout(layout.get())) {
        throw IoError("cannot shape text");
    }
    size_t count = 0;
    const raqm_glyph_t* glyphs = raqm_get_glyphs(layout.get(), &count);
    return {glyphs, glyphs + count};
}

void add_bitmap(const FT_BitmapGlyphRec& glyph, Grid<float>& coverage) {
    const ivec2 corner(glyph.left, -glyph.top);
    const ivec2 end =
        glm::min(corner + ivec2(glyph.bitmap.width, glyph.bitmap.rows), {coverage.width, coverage.height});
    for (int y = std::max(corner.y, 0); y < end.y; ++y) {
        for (int x = std::max(corner.x, 0); x < end.x; ++x) {
            const float ink =
                static_cast<float>(glyph.bitmap.buffer[(y - corner.y) * glyph.bitmap.pitch + x - corner.x]) / 255;
            coverage.at(x, y) = std::min(coverage.at(x, y) + ink, 1.0f);
        }
    }
}

}  // namespace

Font::Font(const Path& file) : file_(file), bytes_(read_file(file)) {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) throw IoError("cannot start FreeType");
    library_.reset(library, FT_Done_FreeType);
    if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(bytes_.data()),
                           static_cast<FT_Long>(bytes_.size()), 0, &face_) != 0 ||
        !FT_IS_SCALABLE(face_) || FT_Set_Pixel_Sizes(face_, 0, shaping_size) != 0) {
        throw InputError(fmt::format("{} is not a TrueType or OpenType font with outlines", display_path(file)));
    }
}

Path Font::own(bool bold) { return data_folder() / (bold ? "DejaVuSans-Bold.ttf" : "DejaVuSans.ttf"); }

void Font::require_glyphs(const std::string& line) {
    const std::vector<uint32_t> letters = code_points(line);
    for (const raqm_glyph_t& glyph : shaped(face_, letters)) {
        if (glyph.index != 0) continue;
        const uint32_t letter = letters[glyph.cluster];
        throw InputError(fmt::format("{} has no '{}' (U+{:04X}); give a 'font' that has", file_.filename().string(),
                                     Path(std::u32string(1, letter)).string(), letter));
    }
}

float Font::width(const std::string& line, float size) {
    double advance = 0;
    for (const raqm_glyph_t& glyph : shaped(face_, code_points(line))) advance += glyph.x_advance;
    return static_cast<float>(advance) / 64 * size / shaping_size;
}

void Font::draw(const std::string& line, float size, float outline, vec2 start, Grid<float>& coverage) {
    FT_Stroker made = nullptr;
    FT_Stroker_New(library_.get(), &made);
    const std::unique_ptr<FT_StrokerRec_, void (*)(FT_Stroker)> stroker(made, FT_Stroker_Done);
    FT_Stroker_Set(made, std::lround(64 * outline), FT_STROKER_LINECAP_ROUND, FT_STROKER_LINEJOIN_ROUND, 0);
    const double scale = size / shaping_size;
    FT_Matrix to_size{std::lround(scale * 0x10000), 0, 0, std::lround(scale * 0x10000)};
    double pen = 0;
    for (const raqm_glyph_t& placed : shaped(face_, code_points(line))) {
        FT_Vector origin{std::lround(64 * start.x + (pen + placed.x_offset) * scale),
                         std::lround(-64 * start.y + placed.y_offset * scale)};
        pen += placed.x_advance;
        FT_Glyph glyph = nullptr;
        if (FT_Load_Glyph(face_, placed.index, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0 ||
            FT_Get_Glyph(face_->glyph, &glyph) != 0)
            continue;
        FT_Glyph_Transform(glyph, &to_size, &origin);
        if (outline > 0) FT_Glyph_Stroke(&glyph, made, 1);
        if (FT_Glyph_To_Bitmap(&glyph, FT_RENDER_MODE_NORMAL, nullptr, 1) == 0)
            add_bitmap(*reinterpret_cast<FT_BitmapGlyph>(glyph), coverage);
        FT_Done_Glyph(glyph);
    }
}

}  // namespace hoarfrost::inline output
