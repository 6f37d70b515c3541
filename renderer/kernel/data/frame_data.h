#pragma once

#include <array>
#include <vector>

#include "assets/material.h"
#include "kernel/data/embree.h"
#include "kernel/data/layer_data.h"
#include "kernel/data/light_data.h"

namespace hoarfrost::inline kernel_data {

// An affine transform by rows.
struct alignas(16) Rows {
    vec4 x, y, z;

    Rows() = default;
    explicit Rows(const mat4& matrix) {
        const mat4 rows = glm::transpose(matrix);
        x = rows[0], y = rows[1], z = rows[2];
    }
    vec3 point(vec3 p) const { return {glm::dot(x, vec4(p, 1)), glm::dot(y, vec4(p, 1)), glm::dot(z, vec4(p, 1))}; }
    mat4 matrix() const { return glm::transpose(mat4(x, y, z, vec4(0, 0, 0, 1))); }
};

struct Placement {
    Rows to_world;
    const vec3* positions = nullptr;

    std::array<vec3, 3> corners(uvec3 triangle) const {
        return {to_world.point(positions[triangle.x]), to_world.point(positions[triangle.y]),
                to_world.point(positions[triangle.z])};
    }
};

// What cuts leave of a triangle in all the frames of a block.
enum class Remains : uint8_t { some, none, all };

// One primitive where it stands in the world.
struct KernelInstance {
    Placement now;
    const uvec3* triangles = nullptr;
    const uint8_t* inner_edges = nullptr;  // as Primitive has them
    const vec3* normals = nullptr;
    const vec4* tangents = nullptr;
    std::array<const vec2*, 2> uvs{};
    const vec4* colors = nullptr;
    uint32_t stack = 0;
    uint32_t object = 0;
    uint32_t mesh_id = 0;       // shared by the primitives of one mesh, which together enclose its inside
    uint32_t matte = 0;         // names the object and material for Cryptomatte
    uint32_t clockwise = 0;     // 1 when skinning or morphing has mirrored its vertices
    bool bvh_mirrored = false;  // the BVH holds it with its winding reversed
    const CellGrid* cells = nullptr;
    const Remains* remains = nullptr;  // for each triangle, if it is known
    // For each triangle and then each frame, how much of it is there, as a scale about its first corner.
    const float* extents = nullptr;
    std::array<Placement, 3> pattern;     // by Space
    std::array<Placement, 2> neighbours;  // at the previous and next frames, for motion vectors
    // For shaders: the vertices before any moves them, in the space that Godot gives a mesh, and that space's place.
    Placement mesh, model;
    const vec3* mesh_normals = nullptr;

    // Whether its triangles wind the other way in one of its placements.
    bool is_mirrored(const Placement& at) const {
        return (glm::determinant(mat3(at.to_world.matrix())) < 0) != (clockwise != 0);
    }
};

// Which of a KernelInstance's arrays exist.
struct Attributes {
    bool normals = false;
    bool tangents = false;
    std::array<bool, 2> uvs{};
    bool colors = false;  // and they tint the material
    bool stored_colors = false;

    auto operator<=>(const Attributes&) const = default;
};

// The inside of solid glass.
struct Medium {
    static constexpr int bits = 10;  // of its number, so that a path can be within three at once

    vec3 log_color{0};  // log2 of what one metre leaves of the light
    float ior = 1;
};

// A material under the overlays that cover it.
struct Surface {
    enum class Role { plain, inside, catcher };

    Material material;
    Attributes attributes;
    Role role = Role::plain;
    bool culls = false;        // the camera sees through its back
    bool culls_front = false;  // instead
    int shader = -1;  // the layer that says what it looks like; `material` then only tells whether it has alpha
    std::shared_ptr<const Material> model;  // what that took the place of, if it or an overlay reads that
    std::vector<int> overlays;              // layers, bottom to top
    int pass = -1;                          // among the layers' passes, the one that shows this surface
    bool colors_glow = false;               // vertex colours tint its emission, and not its base colour
    bool has_lit_overlay = false;           // one whose emission is sampled as a light
    uint32_t medium = 0;                    // behind it; 0 unless it is a solid that light enters
    vec3 fade_scale{0};                     // of a catcher: from its own space to one in which it fades out at 0.5
};

// The surfaces that a layer puts in place of the one below.
struct Cut {
    static constexpr int hole = -1;

    struct Region {
        int surface = hole;
        int inside = hole;           // in its place on a back face that is seen through the cut
        bool clear_is_hole = false;  // wherever the surface's alpha is under 1
    };

    int layer = 0;
    // As the layer's kernel numbers them, from the one behind its front on. A higher number keeps the surface below.
    std::vector<Region> regions;
    int inside = hole;   // for what is kept; `hole` if no inside is to show
    bool opens = false;  // makes holes, in this frame or another
};

// Ray masks. An instance is of the same kind in every frame.
inline constexpr unsigned opaque_kind = 1;
inline constexpr unsigned see_through_kind = 2;  // with alpha or glass
inline constexpr unsigned cut_kind = 4;          // opaque but for a cut's holes

// An instance's mask is its kind's, times one of these.
inline constexpr unsigned plain_tier = 1;
inline constexpr unsigned outline_tier = 1U << 3;     // met only by the camera's rays
inline constexpr unsigned inside_out_tier = 1U << 6;  // not met by rays that start in FrameData::lit_through
inline constexpr unsigned veil_tier = 1U << 9;        // not met by rays that seek light

// Decides which surface, if any, a ray meets on an instance.
struct LayerStack {
    int surface = 0;       // where no cut applies; its alpha masks every region
    int surfaces_end = 0;  // the cuts' surfaces follow that one, up to this
    std::vector<Cut> cuts;
    bool needs_any_hit = false;  // has cuts, alpha or extents
    bool has_extents = false;
    unsigned kind = opaque_kind;
    unsigned tier = plain_tier;
    bool glows = false;
};

struct CameraData {
    vec3 position{0};
    vec3 right{1, 0, 0}, up{0, 1, 0}, forward{0, 0, -1};
    vec2 half_size{1};  // of the picture: one unit away, or everywhere when orthographic
    vec2 shift{0};      // of its centre, in those half sizes
    bool orthographic = false;
    float lens_radius = 0;
    float focus_distance = 1;
};

// Boxes around the instances that cuts make holes in. Rays are clipped to them, so that only hits near a border need a
// closer look.
struct CutZone {
    Bounds present;  // outside it, all is hole
    Bounds solid;    // inside it, nothing is
    Bounds uncertain;
    std::array<vec2, max_block> heights;  // of what is present in each frame
    uint32_t only_object = ~0U;           // when all the instances belong to one
};

// All that the kernel reads to trace a block of frames.
struct FrameData {
    int frames = 1;
    CameraData camera;
    std::array<CameraData, 2> neighbour_cameras;

    RTCScene bvh = nullptr;
    std::vector<uint32_t> geometry_starts;  // by Embree instance + 1: where its geometries begin in geometry_instances
    std::vector<uint32_t> geometry_instances;
    unsigned kinds = 0;  // the ray masks in use
    CutZone cut_zone;
    bool knows_remains = false;  // of any instance
    bool has_tiers = false;
    std::vector<Bounds> lit_through;  // around the rooms and inside-out instances, while the camera is in none

    std::vector<KernelInstance> instances;
    std::vector<LayerStack> stacks;
    std::vector<Surface> surfaces;
    std::vector<Medium> media;  // air comes first
    bool has_tinted_media = false;
    bool has_rough_glass = false;  // through which the page shows with noise
    std::vector<LayerData> layers;
    RTCScene sprite_bvh = nullptr;  // of two triangles for each
    std::vector<Sprite> sprites;
    bool filters_highlights = false;

    EnvironmentData environment;
    bool environment_visible = true;
    vec3 page{1};  // the backdrop's mean colour, which tinted glass filters and shadows darken
    std::vector<LightData> lights;
    Emitters emitters;
    float glow_cap = infinity;  // glow above this luminance passes glass as straight shadow rays, not as caustics
    float exposure = 1;         // at which noise and fireflies are judged
    float light_level = 1;      // the radiance of a typical lit surface, against which faint rays are judged
};

}  // namespace hoarfrost::inline kernel_data
