#include <algorithm>
#include <map>

#include <meshoptimizer.h>

#include "assets/conventions.h"
#include "assets/geometry.h"
#include "core/color.h"

namespace hoarfrost::inline assets {
namespace {

using glm::dvec3;

// Triangles that hang together by position, whatever their materials.
struct Hull {
    Bounds bounds;
    double area = 0, moment = 0;
    dvec3 area_vector{0}, weighted_centre{0};
    Shell shell = Shell::none;
    const PlacedMesh* placed = nullptr;

    // About its centre, so that one with a gap has one too. Negative if it faces inwards.
    double volume() const { return (moment - glm::dot(weighted_centre / area, area_vector)) / 3; }
    bool is_sheet() const { return glm::length(area_vector) >= 0.4 * area; }
    bool is_inward() const { return !is_sheet() && volume() < -0.002 * std::pow(area, 1.5); }

    bool hugs(const Hull& inner) const {
        const float size = max_component(bounds.size());
        const vec3 below = inner.bounds.low - bounds.low, above = bounds.high - inner.bounds.high;
        const double share = std::abs(inner.volume() / volume());
        return min_component(glm::min(below, above)) > -0.01f * size &&
               max_component(glm::max(below, above)) < 0.15f * size && share > 0.25 && share < 1;
    }
};

struct Face {
    uint32_t hull;
    float area;
};

using Faces = std::map<const Primitive*, std::vector<Face>>;

void find_hulls(const PlacedMesh& placed, std::vector<Hull>& hulls, Faces& faces) {
    std::vector<vec3> positions;
    for (const Primitive& primitive : placed.mesh->primitives) {
        positions.append_range(primitive.vertices.positions);
    }
    // Without indices it wants whole triangles of vertices.
    std::vector<uint32_t> welded((positions.size() + 2) / 3 * 3);
    positions.resize(welded.size());
    Islands islands(meshopt_generateVertexRemap(welded.data(), static_cast<const unsigned*>(nullptr), welded.size(),
                                                positions.data(), positions.size(), sizeof(vec3)));
    const auto for_each_triangle = [&](const auto& visit) {
        uint32_t first = 0;
        for (const Primitive& primitive : placed.mesh->primitives) {
            for (const uvec3 triangle : primitive.triangles) visit(primitive, triangle + first);
            first += primitive.vertices.positions.size();
        }
    };
    for_each_triangle([&](const Primitive&, uvec3 at) { islands.join({welded[at.x], welded[at.y], welded[at.z]}); });

    constexpr uint32_t unseen = ~0U;
    std::vector<uint32_t> numbers(positions.size(), unseen);
    const double winding = glm::determinant(glm::dmat3(placed.to_model)) < 0 ? -0.5 : 0.5;
    for_each_triangle([&](const Primitive& primitive, uvec3 at) {
        uint32_t& number = numbers[islands.root_of(welded[at.x])];
        if (number == unseen) number = hulls.size(), hulls.push_back({.placed = &placed});
        Hull& hull = hulls[number];
        glm::dmat3 corners;
        for (int i = 0; i < 3; ++i) {
            corners[i] = transform_point(placed.to_model, positions[at[i]]);
            hull.bounds.extend(vec3(corners[i]));
        }
        const dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]) * winding;
        const double area = glm::length(normal);
        hull.area += area;
        hull.area_vector += normal;
        hull.moment += glm::dot(corners[0], normal);
        hull.weighted_centre += corners * dvec3(area / 3);
        faces[&primitive].push_back({number, static_cast<float>(area)});
    });
}

// One that hugs a solid is its outline. One that a solid hugs is the inner wall of something hollow.
void classify(std::vector<Hull>& hulls) {
    const auto middle = [](const Hull* hull) { return hull->bounds.center().x; };
    std::vector<const Hull*> solids;
    for (const Hull& hull : hulls) {
        if (hull.volume() > 0) solids.push_back(&hull);
    }
    std::ranges::sort(solids, {}, middle);
    for (Hull& hull : hulls) {
        if (!hull.is_inward()) continue;
        const float reach = 0.15f * max_component(hull.bounds.size());
        const auto first = std::ranges::lower_bound(solids, middle(&hull) - reach, {}, middle);
        const auto last = std::ranges::upper_bound(solids, middle(&hull) + reach, {}, middle);
        if (std::any_of(first, last, [&](const Hull* solid) { return hull.hugs(*solid); })) {
            hull.shell = Shell::outline;
        } else if (std::none_of(first, last, [&](const Hull* solid) { return solid->hugs(hull); })) {
            hull.shell = Shell::inside_out;
        }
    }
}

// Sheets are the walls of a room if nearly all face their common middle, from all round, and close much of it in.
void find_walls(std::vector<Hull>& hulls) {
    constexpr size_t most_sheets = 1'000'000;
    struct Sheet {
        Hull* hull;
        dvec3 centre, area_vector;
    };
    std::vector<Sheet> sheets;
    Bounds bounds;
    for (Hull& hull : hulls) {
        if (!hull.is_sheet() || !(hull.area > 0)) continue;
        if (sheets.size() > most_sheets) return;
        const Sheet first{&hull, hull.weighted_centre / hull.area, hull.area_vector};
        sheets.push_back(first);
        bounds.extend(hull.bounds);
        for (const mat4& copy : hull.placed->copies) {
            const mat4 move = copy * glm::inverse(hull.placed->to_model);
            const glm::dmat3 linear(move);
            sheets.push_back({&hull, transform_point(move, first.centre),
                              first.area_vector * glm::inverse(linear) * std::abs(glm::determinant(linear))});
            bounds.extend(vec3(sheets.back().centre));
        }
    }
    const dvec3 size = bounds.size();
    // Above zero for a sheet that faces the middle from afar, and below for one that turns its back on it.
    const auto facing = [&](const Sheet& sheet) {
        const dvec3 reach = glm::abs(sheet.area_vector) * size;
        const double depth =
            glm::dot(sheet.area_vector, dvec3(bounds.center()) - sheet.centre) / (reach.x + reach.y + reach.z);
        return depth > 0.2 ? 1 : depth < -0.2 ? -1 : 0;
    };
    double inward = 0, outward = 0;
    dvec3 unbalanced(0);
    for (const Sheet& sheet : sheets) {
        if (facing(sheet) > 0) inward += glm::length(sheet.area_vector), unbalanced += sheet.area_vector;
        if (facing(sheet) < 0) outward += glm::length(sheet.area_vector);
    }
    const double half_box = size.x * size.y + size.y * size.z + size.z * size.x;
    if (!(inward > half_box && outward < 0.2 * inward && glm::length(unbalanced) < 0.4 * inward)) return;
    for (const Sheet& sheet : sheets) {
        if (facing(sheet) > 0) sheet.hull->shell = Shell::wall;
    }
}

// The primitive's triangles of one class, with just their vertices.
Primitive part_of(Primitive whole, const std::vector<Shell>& classes, Shell shell) {
    size_t kept = 0;
    for (size_t i = 0; i < classes.size(); ++i) {
        if (classes[i] != shell) continue;
        if (!whole.inner_edges.empty()) whole.inner_edges[kept] = whole.inner_edges[i];
        whole.triangles[kept++] = whole.triangles[i];
    }
    whole.triangles.resize(kept);
    whole.inner_edges.resize(std::min(kept, whole.inner_edges.size()));
    std::map<uint32_t, uint32_t> numbers;
    std::vector<uint32_t> sources;
    for (uint32_t& corner : corner_indices(whole)) {
        const auto [entry, is_new] = numbers.try_emplace(corner, sources.size());
        if (is_new) sources.push_back(corner);
        corner = entry->second;
    }
    select_vertices(whole, sources);
    whole.shell = shell;
    return whole;
}

bool is_ink(const Material& material) { return !material.color_texture && luminance(material.color) < 0.1f; }

}  // namespace

void mark_shells(Model& model) {
    const auto may_be_shell = [&](const Material& material) {
        return model.declares_sides ? !material.double_sided && material.transmission == 0 : is_ink(material);
    };
    if (std::ranges::none_of(model.materials, may_be_shell)) return;
    const std::vector<PlacedMesh> meshes = placed_meshes(model);
    std::vector<Hull> hulls;
    Faces faces;
    for (const PlacedMesh& placed : meshes) find_hulls(placed, hulls, faces);
    classify(hulls);
    find_walls(hulls);

    // A material that is on outlines and hardly any solids is outline throughout, even around what is open or thin.
    std::vector<double> votes(model.materials.size());
    for (const PlacedMesh& placed : meshes) {
        for (const Primitive& primitive : placed.mesh->primitives) {
            for (const Face& face : faces[&primitive]) {
                const Hull& hull = hulls[face.hull];
                if (hull.shell == Shell::outline) votes[primitive.material] += face.area;
                if (hull.shell == Shell::none) votes[primitive.material] -= face.area * (hull.volume() > 0 ? 8 : 1);
            }
        }
    }
    for (const PlacedMesh& placed : meshes) {
        std::vector<Primitive> parts;
        for (Primitive& primitive : placed.mesh->primitives) {
            Material& material = model.materials[primitive.material];
            const bool all_outline = votes[primitive.material] > 0 && may_be_shell(material);
            if (all_outline) material.double_sided = false;
            std::vector<Shell> classes;
            for (const Face& face : faces[&primitive]) {
                classes.push_back(all_outline             ? Shell::outline
                                  : material.double_sided ? Shell::none
                                                          : hulls[face.hull].shell);
            }
            if (std::ranges::adjacent_find(classes, std::not_equal_to()) == classes.end()) {
                primitive.shell = classes.empty() ? Shell::none : classes[0];
                parts.push_back(std::move(primitive));
                continue;
            }
            for (const Shell shell : {Shell::none, Shell::outline, Shell::inside_out, Shell::wall}) {
                if (std::ranges::contains(classes, shell)) parts.push_back(part_of(primitive, classes, shell));
            }
        }
        placed.mesh->primitives = std::move(parts);
    }
}

}  // namespace hoarfrost::inline assets
