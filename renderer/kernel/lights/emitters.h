#pragma once

// Glowing meshes and layers' fronts.

#include "kernel/lights/light_sample.h"
#include "kernel/surface_interaction.h"

namespace hoarfrost::HOARFROST_ISA {

// The weight leaves out the radiance, which only the surface at `hit` can tell.
struct EmitterSample {
    LightSample light;
    Float likely_radiance;
    Hit hit;
};

HOARFROST_INLINE Float to_solid_angle(Float area_density, Float distance, Float cosine) {
    return area_density * sqr(distance) / max(abs(cosine), 1e-9f);
}

inline EmitterSample sample_emitter(const Emitters& emitters, const Vec3& from, Float choice, Vec2 random) {
    const auto entries = static_cast<uint32_t>(emitters.table.size());
    const UInts ids(gather(emitters.table.data(), to_index(choice * static_cast<float>(entries), entries)));
    const auto load = [&](auto member) {
        return load_quads([&](int lane) { return &(emitters.cells[ids[lane]].*member); });
    };
    const Quad corner = load(&EmitterCell::corner);
    const Quad edge_u = load(&EmitterCell::edge_u);
    const Quad edge_v = load(&EmitterCell::edge_v);
    const Quad place = load(&EmitterCell::instance);

    const Float root = sqrt(random.x);
    const Float u = root * random.y;
    const Float v = root - u;
    const Vec3 to_light = mul_add(Vec3(edge_u), u, mul_add(Vec3(edge_v), v, Vec3(corner) - from));
    const Float distance = max(length(to_light), 1e-12f);
    const Vec3 direction = to_light / distance;
    const Vec3 normal = normalize(cross(normalize(Vec3(edge_u)), normalize(Vec3(edge_v))));
    const Float pdf = max(to_solid_angle(corner.w, distance, dot(normal, direction)), 1e-20f);
    return {
        {direction, distance, Vec3(1.0f / pdf), pdf},
        edge_u.w,
        {distance, mul_add(u, edge_v.w, place.z), mul_add(v, edge_v.w, place.w), bits_of(place.x), bits_of(place.y)}};
}

// The density by area with which sample_emitter finds these points.
inline Float emitter_density(const Triangles& triangles, const Hit& hit, Mask active) {
    const UInts triangle_ids(hit.triangle);
    const Floats us(hit.u), vs(hit.v);
    Floats densities(Float(0.0f));
    for_each_lane(active, [&](int lane) {
        const CellGrid* grid = triangles.instance(lane).cells;
        if (grid == nullptr) return;
        const CellGrid::Triangle triangle = grid->triangles[triangle_ids[lane]];
        const int divisions = triangle.divisions;
        if (divisions == 0) return;
        const float u = us[lane] * static_cast<float>(divisions);
        const float v = vs[lane] * static_cast<float>(divisions);
        const int column = std::clamp(static_cast<int>(u), 0, divisions - 1);
        const int row = std::clamp(static_cast<int>(v), 0, divisions - 1 - column);
        const bool points_down = u + v > static_cast<float>(column + row + 1) && column + row + 1 < divisions;
        densities[lane] = grid->density[triangle.first + 2 * (row * divisions + column) + (points_down ? 1 : 0)];
    });
    return Float::load(densities.values);
}

}  // namespace hoarfrost::HOARFROST_ISA
