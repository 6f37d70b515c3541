#pragma once

#include <cstdint>
#include <vector>

#include "image/image.h"
#include "scene/scene.h"

namespace hoarfrost::inline kernel_data {

// Suns, points and spots are discs seen from the surface; without size they cannot be hit.
struct LightData {
    LightType type = LightType::point;
    vec3 intensity{0};
    vec3 position{0};
    vec3 direction{0, -1, 0};
    float radius = 0;  // for a sun, the sine of its angular radius
    float cos_outer = -2;
    float cos_inner = -1;
    vec3 half_u{0}, half_v{0};  // an area's half edges
    float area = 0;
    float falloff = 2, range = infinity;
    bool has_shadows = true;
};

// An equirectangular image, and smaller forms of it that light rough surfaces without waiting for memory.
struct EnvironmentMap {
    static constexpr uint32_t row_entries = 65536;
    static constexpr uint32_t entries_per_column = 4;

    const Image* image = nullptr;
    float mean = 0;  // luminance over the sphere
    bool has_sun = false;
    Image cells;   // mean radiance, and the sampling density over the image's unit square
    Image coarse;  // mean radiance, and whether any cell within is sampled

    // Each entry is equally likely and names a row or a column of `cells`, so that a sample costs two look-ups, keeps
    // its stratification and has an exactly known density. Empty when the sky is so even that BSDF rays find it best.
    std::vector<uint16_t> row_table;
    std::vector<uint16_t> column_table;
};

struct EnvironmentData {
    const EnvironmentMap* map = nullptr;  // null for a plain colour
    vec3 tint{0};
    float turn = 0;
    bool is_oversampled = false;  // at the first hit: it is the main light, and too wide for one sample
    float glass_cap = infinity;   // light above this luminance passes glass as straight shadow rays, not as caustics
};

// A small glowing triangle: a piece of a mesh's own.
struct alignas(16) EmitterCell {
    vec3 corner;
    float density;  // by area
    vec3 edge_u;
    float radiance;  // an estimate
    vec3 edge_v;
    float span;  // of the cell in barycentric units; negative for one that points down
    uint32_t instance;
    uint32_t triangle;
    vec2 barycentric;
};

struct Emitters {
    std::vector<EmitterCell> cells;
    std::vector<uint32_t> table;  // equally likely entries, each naming a cell
};

// How an instance's triangles are cut into cells, to find the density of a point that a ray has hit.
struct CellGrid {
    struct Triangle {
        uint32_t first : 25;
        uint32_t divisions : 7;  // of each edge; 0 when the triangle has no cells
    };
    std::vector<Triangle> triangles;
    std::vector<float> density;  // at first + 2 * (row * divisions + column) + points down
};

}  // namespace hoarfrost::inline kernel_data
