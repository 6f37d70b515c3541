#include "studio/catalog.h"

#include <algorithm>
#include <cmath>

#include <span>

#include <glm/ext/matrix_transform.hpp>

#include "core/text.h"
#include "scene/overlay_spec.h"
#include "studio/set.h"

namespace hoarfrost::inline studio {

namespace {

// Lengths on the page are shares of the picture's height, from its top left.
constexpr float page_margin = 0.03f;
constexpr float title_size = 0.055f, logo_size = 0.07f;
constexpr float metres_high = 10;

struct Viewpoint {
    float angle;      // in degrees
    float elevation;  // in radians
};

struct Cell {
    vec2 extent;  // of the model as the camera sees it, in metres
    vec2 base;    // the middle of its lower edge, in metres from the point that it stands on
    bool starts_group = false;
    float scale = 1;  // from those metres to the page
    vec2 foot{0};     // where its base is on the page
    float width = 0;
};

struct Page {
    vec2 corner, size;
    float aspect;
    float share;  // the side of a square that is one cell's part of it
    float gap, label_size, label_height, least_width;
};

// Fills rows in order, and spreads them over the page. Returns whether they fit it.
bool lay_in_rows(std::vector<Cell>& cells, const Page& page, float scale, bool in_grid) {
    struct Row {
        std::span<Cell> cells;
        float width = 0, height = 0;
    };
    std::vector<Row> rows;
    const auto lead = [&](const Row& row, const Cell& cell) {
        return &cell == row.cells.data() ? 0 : page.gap * (cell.starts_group && !in_grid ? 2.5f : 1);
    };
    for (Cell& cell : cells) {
        cell.scale = in_grid ? scale / std::max(cell.extent.x, cell.extent.y) : scale;
        cell.width = std::max(in_grid ? scale : cell.extent.x * scale, page.least_width);
        if (rows.empty() || rows.back().width + lead(rows.back(), cell) + cell.width > page.size.x)
            rows.push_back({{&cell, 0}});
        Row& row = rows.back();
        row.width += lead(row, cell) + cell.width;
        row.height = std::max(row.height, in_grid ? scale : cell.extent.y * scale);
        row.cells = {row.cells.data(), row.cells.size() + 1};
    }
    float spare = page.size.y + page.gap;
    for (const Row& row : rows) spare -= row.height + page.label_height + page.gap;
    const float row_gap = spare / static_cast<float>(rows.size());
    float y = page.corner.y + row_gap / 2;
    for (const Row& row : rows) {
        // A grid keeps its columns, and a short last row is not stretched.
        const Row& measure = in_grid ? rows[0] : row;
        const float extra =
            std::min((page.size.x - measure.width) / static_cast<float>(measure.cells.size()), 0.5f * row.height);
        float x =
            page.corner.x + (page.size.x - measure.width - extra * static_cast<float>(measure.cells.size() - 1)) / 2;
        for (Cell& cell : row.cells) {
            x += lead(row, cell);
            cell.foot = {x + cell.width / 2, y + row.height};
            x += cell.width + extra;
        }
        y += row.height + page.label_height + page.gap + row_gap;
    }
    return spare >= 0 && std::ranges::all_of(rows, [&](const Row& row) { return row.width <= page.size.x; });
}

// At the largest scale that fits.
void lay_out(std::vector<Cell>& cells, const Page& page, bool in_grid) {
    float low = -40, high = 40;
    for (int step = 0; step < 30; ++step) {
        const float middle = (low + high) / 2;
        (lay_in_rows(cells, page, std::exp2(middle), in_grid) ? low : high) = middle;
    }
    lay_in_rows(cells, page, std::exp2(low), in_grid);
}

// In lower case, with numbers padded so that "wall_2" comes before "wall_10".
std::string sort_key(const std::string& name) {
    std::string key;
    for (size_t at = 0; at < name.size();) {
        const size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
        if (digits > 0) key.append(10 - std::min<size_t>(digits, 10), '0');
        key += name.substr(at, std::max<size_t>(digits, 1));
        at += std::max<size_t>(digits, 1);
    }
    return lower_case(key);
}

std::string group_of(const std::string& name) {
    return lower_case(name.substr(0, name.find_first_of("_-. 0123456789", 1)));
}

std::vector<Cell> cells_for(const std::vector<Exhibit>& exhibits, Viewpoint view) {
    const mat3 to_view(
        glm::rotate(glm::rotate(mat4(1), view.elevation, {1, 0, 0}), glm::radians(view.angle), {0, 1, 0}));
    std::vector<Cell> cells;
    for (size_t i = 0; i < exhibits.size(); ++i) {
        const Exhibit& exhibit = exhibits[i];
        const vec3 origin = to_view * vec3(exhibit.staging.pivot.x, exhibit.bounds.low.y, exhibit.staging.pivot.y);
        const Bounds bounds = clip_bounds(exhibit.shown, to_view), seen{bounds.low - origin, bounds.high - origin};
        cells.push_back({.extent = glm::max(vec2(bounds.size()), 1e-9f),
                         .base = {seen.center().x, seen.low.y},
                         .starts_group = i > 0 && group_of(exhibit.name) != group_of(exhibits[i - 1].name)});
    }
    return cells;
}

// What the title and the logo leave of the picture.
Page page_for(const TurntableRequest& request, bool has_labels, size_t cells) {
    const float aspect = static_cast<float>(request.size.x) / static_cast<float>(request.size.y);
    const float top =
        request.title ? overlay_margin + std::max(title_size * line_height, logo_size) + 0.01f : page_margin;
    const float bottom = request.logo && !request.title ? overlay_margin + logo_size + 0.01f : page_margin;
    const vec2 room(aspect - 2 * page_margin * std::min(aspect, 1.0f), 1 - top - bottom);
    const float share = std::sqrt(room.x * room.y / static_cast<float>(cells));
    const float label_size = std::min(0.115f * share, 0.03f);
    return {.corner = {(aspect - room.x) / 2, top},
            .size = room,
            .aspect = aspect,
            .share = share,
            .gap = std::min(0.07f * share, 0.03f),
            .label_size = label_size,
            .label_height = has_labels ? 1.4f * label_size : 0,
            .least_width = has_labels ? std::min(0.6f * share, room.x) : 0};
}

// All but the objects, their labels and the camera.
SceneData catalog_set(const TurntableRequest& request, const std::vector<Exhibit>& exhibits, const std::string& name) {
    float light = 0;
    for (const Exhibit& exhibit : exhibits) light += exhibit.staging.light / static_cast<float>(exhibits.size());
    SceneData scene = set_for(request, light, false);
    // A pack has dark models among its light ones.
    if (!request.background && !request.has_effect()) scene["background"] = "#4a505d";
    if (request.logo)
        scene["overlays"][0].update({{"size", logo_size}, {"anchor", request.title ? "top_right" : "bottom_right"}});
    if (request.title) {
        SceneData& title = scene["overlays"].emplace_back(title_overlay(*request.title, name));
        title.update({{"size", title_size}, {"width", request.logo ? 0.35 : 0.92}});
    }
    return scene;
}

SceneData standing_in_cell(const TurntableRequest& request, const Exhibit& exhibit, const Cell& cell, const Page& page,
                           Viewpoint view) {
    const float scale = cell.scale * metres_high;
    // Where its origin must show, and the point of the floor that does.
    const vec2 shown = vec2(cell.foot.x - page.aspect / 2, 0.5f - cell.foot.y) * metres_high - scale * cell.base;
    SceneData placed{{"position", {shown.x, 0, -shown.y / std::sin(view.elevation)}},
                     {"rotation", {0, view.angle, 0}},
                     {"scale", scale}};
    placed.update(effects_of(request, Motion::still, request.frames));
    placed["children"].push_back(standing(exhibit, request.frames, request.fps));
    return placed;
}

SceneData label_overlay(const std::string& object, const Cell& cell, const Page& page) {
    return {{"text", "{name}"},
            {"object", object},
            {"position", {cell.foot.x / page.aspect, cell.foot.y + 0.15f * page.label_size}},
            {"size", std::max(page.label_size, 0.001f)},
            {"width", std::clamp(cell.width / page.aspect, 0.001f, 1.0f)},
            {"opacity", 0.8}};
}

void add_floor_and_camera(const TurntableRequest& request, const Page& page, Viewpoint view, SceneData& scene) {
    const float depth = metres_high / std::sin(view.elevation);
    if (request.shadow)
        scene["objects"].push_back(
            floor_object(4 * std::hypot(page.aspect * metres_high, depth), page.share * metres_high));
    scene["camera"] = {{"orbit", {{"angle", 0}, {"elevation", glm::degrees(view.elevation)}, {"distance", 2 * depth}}},
                       {"look_at", {0, 0, 0}},
                       {"ortho_height", metres_high}};
}

}  // namespace

SceneData catalog_scene(const TurntableRequest& request, const CatalogLayout& layout, std::vector<Exhibit> exhibits,
                        std::string name) {
    while (std::ranges::contains(exhibits, name, &Exhibit::name)) name += " pack";
    std::ranges::sort(exhibits, {},
                      [](const Exhibit& exhibit) { return std::pair(sort_key(exhibit.name), exhibit.name); });
    const Viewpoint view{request.angle.value_or(-30),
                         glm::radians(std::clamp(request.elevation.value_or(28), 5.0f, 85.0f))};
    std::vector<Cell> cells = cells_for(exhibits, view);
    const Page page = page_for(request, layout.labels, cells.size());
    lay_out(cells, page, layout.fills_cells);

    SceneData scene = catalog_set(request, exhibits, name);
    SceneData pack{{"name", name}};
    for (size_t i = 0; i < cells.size(); ++i) {
        pack["children"].push_back(standing_in_cell(request, exhibits[i], cells[i], page, view));
        if (layout.labels) scene["overlays"].push_back(label_overlay(exhibits[i].name, cells[i], page));
    }
    scene["objects"].push_back(pack);
    add_floor_and_camera(request, page, view, scene);
    scene["render"]["edge_fade"] = 0.02;
    return scene;
}

}  // namespace hoarfrost::inline studio
