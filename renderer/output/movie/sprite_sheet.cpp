#include "output/movie/sprite_sheet.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "output/image/still.h"
#include "scene/limits.h"

namespace hoarfrost::inline output {

ivec2 sprite_grid(ivec2 frame_size, size_t frames) {
    const auto columns = static_cast<int>(std::ceil(std::sqrt(std::max<size_t>(frames, 1))));
    const ivec2 grid(columns, (frames + columns - 1) / columns), size = grid * frame_size;
    if (std::max(size.x, size.y) <= max_image_side) return grid;
    throw InputError(fmt::format("{} frames of {}x{} make a sprite sheet of {}x{}, over the limit of {} a side", frames,
                                 frame_size.x, frame_size.y, size.x, size.y, max_image_side));
}

Written write_sprite_sheet(FrameSequence& sequence, const OutputSpec& spec, const Provenance& provenance) {
    using Json = nlohmann::ordered_json;
    const Rendition whole{sequence.size(), sequence.frame_count()};
    const ivec2 cell = whole.size, grid = sprite_grid(cell, whole.frames);
    const Path image = files_of(spec.path).back();
    Frame sheet(grid.x * cell.x, grid.y * cell.y);
    Json atlas{{"meta",
                {{stamp_key, blank_stamp(provenance)},
                 {"image", image.filename().string()},
                 {"format", "RGBA8888"},
                 {"size", {{"w", sheet.width}, {"h", sheet.height}}},
                 {"scale", "1"}}}};
    const auto box = [&](ivec2 corner) { return Json{{"x", corner.x}, {"y", corner.y}, {"w", cell.x}, {"h", cell.y}}; };
    const auto milliseconds = [&](int frames) {
        return std::lround(1000 * sequence.seconds() * frames / whole.frames);
    };
    FrameReader reader(sequence, whole);
    for (int i = 0; i < whole.frames; ++i) {
        const SharedFrame frame = reader.frame(i);
        const ivec2 corner = ivec2(i % grid.x, i / grid.x) * cell;
        for (int y = 0; y < cell.y; ++y) std::copy_n(&frame->at(0, y), cell.x, &sheet.at(corner.x, corner.y + y));
        atlas["frames"].push_back({{"filename", fmt::format("{}.{:04}", image.stem().string(), i + 1)},
                                   {"frame", box(corner)},
                                   {"rotated", false},
                                   {"trimmed", false},
                                   {"spriteSourceSize", box(ivec2(0))},
                                   {"sourceSize", {{"w", cell.x}, {"h", cell.y}}},
                                   {"duration", milliseconds(i + 1) - milliseconds(i)}});
    }
    write_still(image, std::move(sheet), false, {.path = image, .max_size = spec.max_size}, provenance);
    std::string text = atlas.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
    seal(text);
    write_file(spec.path, text);
    return {file_size(image), grid * cell, whole.frames};
}

}  // namespace hoarfrost::inline output
