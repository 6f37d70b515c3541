#include "output/contact_sheet.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/parallel.h"
#include "output/dressing/font.h"

namespace hoarfrost::inline output {
namespace {

constexpr int gap = 8;
constexpr int least_text_size = 9;

// The largest size at which every label fits under its picture.
int text_size_for(Font& font, const std::vector<SheetCell>& cells, int width) {
    int size = std::clamp(width / 18, 12, 32);
    for (const SheetCell& cell : cells) {
        while (size > least_text_size && font.width(cell.label, size) + 2 > width) --size;
    }
    return size;
}

Grid<float> label_of(Font& font, const std::string& text, int size) {
    Grid<float> coverage(static_cast<int>(font.width(text, size)) + 2, size * 4 / 3);
    font.draw(text, size, 0, vec2(1, size), coverage);
    return coverage;
}

Rgba8 mixed(vec3 below, vec3 above, float share) { return {glm::mix(below, above, share) + 0.5f, 255}; }

// Transparent pictures are laid over a chequerboard, as a browser would.
void place(Frame& sheet, const Frame& picture, ivec2 corner) {
    for_each_pixel(picture, [&](int x, int y) {
        const vec4 pixel(picture.at(x, y));
        sheet.at(corner.x + x, corner.y + y) = mixed(vec3((x / 8 + y / 8) % 2 == 0 ? 89 : 111), pixel, pixel.a / 255);
    });
}

// A label that is too wide loses its beginning, because a sweep's value comes last.
void print(Frame& sheet, const Grid<float>& text, ivec2 corner, int width) {
    const vec3 ink(231);
    const int shift = text.width > width ? width - text.width : (width - text.width) / 2;
    for (int y = 0; y < text.height; ++y) {
        for (int x = std::max(0, -shift); x < text.width; ++x) {
            Rgba8& pixel = sheet.at(corner.x + shift + x, corner.y + y);
            pixel = mixed(vec3(pixel), ink, text.at(x, y));
        }
    }
}

}  // namespace

void check_label(const std::string& label) { Font(Font::own(false)).width(label, least_text_size); }

Frame contact_sheet(const std::vector<SheetCell>& cells) {
    if (cells.empty()) throw InputError("a contact sheet needs at least one picture");
    ivec2 slot(0);
    for (const SheetCell& cell : cells) slot = glm::max(slot, size_of(cell.picture));
    Font font(Font::own(false));
    const int text_size = text_size_for(font, cells, slot.x);
    const ivec2 pitch = slot + ivec2(gap, gap + gap / 2 + label_of(font, "", text_size).height);

    const int count = static_cast<int>(cells.size());
    const int rows = count <= 4 ? 1 : static_cast<int>(std::sqrt(count));
    const int columns = (count + rows - 1) / rows;
    Frame sheet(gap + columns * pitch.x, gap + rows * pitch.y, Rgba8(26, 26, 28, 255));
    for (int i = 0; i < count; ++i) {
        const Frame& image = cells[i].picture;
        const ivec2 corner = gap + ivec2(i % columns, i / columns) * pitch;
        place(sheet, image, corner + (slot - size_of(image)) / 2);
        print(sheet, label_of(font, cells[i].label, text_size), corner + ivec2(0, slot.y + gap / 2), slot.x);
    }
    return sheet;
}

}  // namespace hoarfrost::inline output
