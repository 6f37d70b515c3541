#pragma once

#include "kernel/data/frame_data.h"
#include "kernel/texture.h"

namespace hoarfrost::HOARFROST_ISA {

struct Hit {
    Float distance, u, v;
    UInt instance, triangle;
};

struct Affine {
    Quad x, y, z;

    HOARFROST_INLINE Vec3 vector(const Vec3& v) const { return {dot(Vec3(x), v), dot(Vec3(y), v), dot(Vec3(z), v)}; }
    HOARFROST_INLINE Vec3 translation() const { return {x.w, y.w, z.w}; }
    HOARFROST_INLINE Vec3 point(const Vec3& p) const { return vector(p) + translation(); }
    // -1 where it mirrors.
    HOARFROST_INLINE Float handedness() const { return copy_sign(1.0f, dot(Vec3(x), cross(Vec3(y), Vec3(z)))); }
};

// The triangles that a packet has hit. Each lane may be on another instance.
class Triangles {
public:
    struct Corners {
        Quad a, b, c;
    };

    HOARFROST_INLINE Triangles(const FrameData& data, const Hit& hit) : u_(hit.u), v_(hit.v) {
        const UInts instance_ids(hit.instance);
        const UInts triangle_ids(hit.triangle);
        for (int lane = 0; lane < lanes; ++lane) {
            instances_[lane] = &data.instances[instance_ids[lane]];
            indices_[lane] = instances_[lane]->triangles + triangle_ids[lane];
        }
        // Camera packets often lie on one triangle and mostly on one instance, and broadcasts are nearly free.
        one_instance_ = !any(hit.instance != instance_ids[0]);
        one_triangle_ = one_instance_ && !any(hit.triangle != triangle_ids[0]);
    }

    const KernelInstance& instance(int lane) const { return *instances_[lane]; }

    UInt inner_edges() const {
        UInts bits;
        for (int lane = 0; lane < lanes; ++lane) {
            const KernelInstance& own = *instances_[lane];
            bits[lane] = own.inner_edges != nullptr ? own.inner_edges[indices_[lane] - own.triangles] : 0;
        }
        return UInt::load(bits.values);
    }

    // `array` picks a vertex array of a KernelInstance.
    template <class Array>
    HOARFROST_INLINE Corners corners(Array array) const {
        const auto corner = [&](uint32_t uvec3::* index) {
            return load(one_triangle_, [&](int lane) { return array(*instances_[lane]) + indices_[lane]->*index; });
        };
        return {corner(&uvec3::x), corner(&uvec3::y), corner(&uvec3::z)};
    }

    UInt vertex_ids(uint32_t uvec3::* corner) const {
        UInts ids;
        for (int lane = 0; lane < lanes; ++lane) ids[lane] = indices_[lane]->*corner;
        return UInt::load(ids.values);
    }

    HOARFROST_INLINE Vec2 barycentric() const { return {u_, v_}; }

    template <class Pick>
    HOARFROST_INLINE Affine transform(Pick placement) const {
        const auto row = [&](vec4 Rows::* member) {
            return load(one_instance_, [&](int lane) { return &(placement(*instances_[lane]).to_world.*member); });
        };
        return {row(&Rows::x), row(&Rows::y), row(&Rows::z)};
    }

    template <class Pick>
    Vec3 position(Pick placement) const {
        return transform(placement).point(
            blend(corners([&](const KernelInstance& instance) { return placement(instance).positions; })));
    }

    HOARFROST_INLINE Float blend(Float a, Float b, Float c) const { return mul_add(b - a, u_, mul_add(c - a, v_, a)); }
    HOARFROST_INLINE Vec3 blend(const Vec3& a, const Vec3& b, const Vec3& c) const {
        return {blend(a.x, b.x, c.x), blend(a.y, b.y, c.y), blend(a.z, b.z, c.z)};
    }
    HOARFROST_INLINE Vec3 blend(const Corners& at) const { return blend(Vec3(at.a), Vec3(at.b), Vec3(at.c)); }

    UInt field(uint32_t KernelInstance::* member) const {
        if (one_instance_) return instances_[0]->*member;
        UInts values;
        for (int lane = 0; lane < lanes; ++lane) values[lane] = instances_[lane]->*member;
        return UInt::load(values.values);
    }

private:
    template <class Address>
    HOARFROST_INLINE static Quad load(bool uniform, const Address& address) {
        if (!uniform) return load_quads(address);
        const auto* values = reinterpret_cast<const float*>(address(0));
        return {values[0], values[1], values[2], values[3]};
    }

    const KernelInstance* instances_[lanes];
    const uvec3* indices_[lanes];
    Float u_, v_;
    bool one_instance_, one_triangle_;
};

// A point on a surface. What every ray needs is found at once, and the rest on request.
class SurfaceInteraction {
public:
    Triangles triangles;
    Vec3 position;
    Vec3 facing;  // the triangle's normal, on the side that the ray came from
    Mask front;

    SurfaceInteraction(const FrameData& data, const Attributes& attributes, const Hit& hit, const Vec3& direction,
                       Float ray_width)
        : triangles(data, hit), attributes_(attributes), ray_width_(ray_width) {
        to_world_ =
            triangles.transform([](const KernelInstance& instance) -> const Placement& { return instance.now; });
        const auto corners = triangles.corners([](const KernelInstance& instance) { return instance.now.positions; });
        corner_ = Vec3(corners.a);
        edges_[0] = Vec3(corners.b) - corner_;
        edges_[1] = Vec3(corners.c) - corner_;
        within_ = mul_add(edges_[0], hit.u, edges_[1] * hit.v);
        position = to_world_.point(corner_ + within_);

        const Vec3 world_u = to_world_.vector(edges_[0]);
        const Vec3 world_v = to_world_.vector(edges_[1]);
        extent_ = abs(world_u) + abs(world_v);
        handedness_ = to_world_.handedness();
        // Scaled first, since the squared area of a very small or large triangle leaves a float's range.
        const Float size = max(max_component(extent_), 1e-18f);
        const Vec3 scaled_normal = cross(world_u / size, world_v / size);
        const Float scaled_area = max(length(scaled_normal), 1e-18f);
        twice_area_ = scaled_area * sqr(size);
        const Float outwards = select(triangles.field(&KernelInstance::clockwise) == 0U, handedness_, -handedness_);
        const Vec3 normal = scaled_normal * (outwards / scaled_area);
        front = dot(normal, direction) < 0.0f;
        facing = select(front, normal, -normal);
    }

    // How far a new ray must start from the surface: a bound on the rounding errors along its normal.
    Float clearance() const {
        const Vec3 size = abs(corner_);
        const Vec3 reach = extent_ + abs(to_world_.translation()) +
                           Vec3(dot(abs(Vec3(to_world_.x)), size), dot(abs(Vec3(to_world_.y)), size),
                                dot(abs(Vec3(to_world_.z)), size));
        return mul_add(dot(abs(facing), reach), 0x1p-21f, max_component(reach) * 0x1p-26f);
    }

    // Makes the surface face a direction, from a position that is clear of the true one.
    void turn_to(const Vec3& direction) {
        position = mul_add(facing, 4.0f * clearance(), position);
        facing = direction;
    }

    struct Smooth {
        Vec3 normal;  // outwards, whichever side the ray is on
        Vec3 bulge;   // from the flat triangle to the curved surface that its normals describe (Hanika 2021)
    };

    Smooth smooth() const {
        const Vec3 flat = select(front, facing, -facing);
        if (!attributes_.normals) return {flat, Vec3(0.0f)};
        const auto normals = triangles.corners([](const KernelInstance& instance) { return instance.normals; });
        const auto lift = [](const Vec3& from_corner, const Quad& normal) {
            return Vec3(normal) * max(-dot(from_corner, Vec3(normal)), 0.0f);
        };
        const Vec3 bulge = triangles.blend(lift(within_, normals.a), lift(within_ - edges_[0], normals.b),
                                           lift(within_ - edges_[1], normals.c));
        const Vec3 local = triangles.blend(normals);
        const Vec3 x(to_world_.x), y(to_world_.y), z(to_world_.z);
        const Vec3 world(dot(cross(y, z), local), dot(cross(z, x), local), dot(cross(x, y), local));
        const Vec3 normal = normalize(world / max(max_component(abs(world)), 1e-30f));
        // Exporters write normals that disagree with the winding, or that cancel.
        const Float agreement = dot(normal, flat);
        return {select(abs(agreement) > 0.01f, normal * copy_sign(1.0f, agreement), flat),
                only(front, to_world_.vector(bulge) * 0.6f)};
    }

    // The axes that a normal map's red, green and blue stand for. Without tangents, X runs round the vertical.
    Basis tangent_frame(const Vec3& normal) const {
        Vec3 along(normal.z + 1e-6f, 0.0f, -normal.x);
        Float side = 1.0f;
        if (attributes_.tangents) {
            const auto tangents = triangles.corners([](const KernelInstance& instance) { return instance.tangents; });
            along = to_world_.vector(triangles.blend(tangents));
            side = tangents.a.w * handedness_;
        }
        const Vec3 tangent = normalize(mul_add(normal, -dot(normal, along), along));
        return {tangent, cross(normal, tangent) * side, normal};
    }

    // The same for a texture that is projected along three axes.
    Basis projected_frame(const TextureSlot& slot, const Vec3& normal) const {
        const Vec3 n = abs(projection_normal(slot));
        const auto on_surface = [&](Vec3 axis) {
            if (slot.projection == Projection::mesh) axis = to_world_.vector(axis);
            return normalize(mul_add(normal, -dot(normal, axis), axis));
        };
        return {on_surface({n.y + n.z, 0.0f, -n.x}), on_surface({0.0f, n.x + n.z, -n.y}), normal};
    }

    const TexturePoint& texture_point(int uv_set) const {
        if (!attributes_.uvs[uv_set]) uv_set = 0;
        if (!has_texture_point_[uv_set]) texture_points_[uv_set] = find_texture_point(uv_set);
        has_texture_point_[uv_set] = true;
        return texture_points_[uv_set];
    }

    Texels texels(const TextureSlot& slot) const { return {slot, texture_point(slot.uv_set)}; }

    // Godot's triplanar mapping: the image is laid along each axis, and shows as far as the surface faces that way.
    [[gnu::noinline]] Quad projected(const TextureSlot& slot, bool finest = false) const {
        const bool in_world = slot.projection == Projection::world;
        const Vec3 at = (in_world ? position : pattern_position(Space::mesh)) * Vec3(slot.projection_scale) +
                        Vec3(slot.projection_offset);
        const Vec3 facing_axes = abs(projection_normal(slot)), n = facing_axes / max(max_component(facing_axes), 1e-6f);
        const Vec3 weights(pow(n.x, slot.sharpness), pow(n.y, slot.sharpness), pow(n.z, slot.sharpness));
        const Float total = max(weights.x + weights.y + weights.z, 1e-6f);
        Float footprint = finest ? 0.0f : sqr(ray_width_ * min_component(abs(Vec3(slot.projection_scale))));
        if (!in_world) {
            const Affine to_mesh = triangles.transform([](const KernelInstance& instance) -> const Placement& {
                return instance.pattern[static_cast<int>(Space::mesh)];
            });
            footprint *= length(cross(to_mesh.vector(edges_[0]), to_mesh.vector(edges_[1]))) / max(twice_area_, 1e-30f);
        }
        Vec3 color(0.0f);
        Float alpha = 0.0f;
        const auto add = [&](Float weight, Float u, Float v) {
            const Texels plane(slot, {{u, v}, footprint});
            color = mul_add(plane.rgb(), weight / total, color);
            alpha = mul_add(plane.channel(3), weight / total, alpha);
        };
        add(weights.x, -at.z, -at.y);
        add(weights.y, at.x, at.z);
        add(weights.z, at.x, -at.y);
        return with_w(color, alpha);
    }

    HOARFROST_INLINE Vec3 rgb(const TextureSlot& slot) const {
        return slot.projection == Projection::uv ? texels(slot).rgb() : Vec3(projected(slot));
    }

    // A factor times the slot's channel, if it has a texture.
    HOARFROST_INLINE Float scaled(float factor, const TextureSlot& slot) const {
        if (!slot || factor == 0) return factor;
        return (slot.projection == Projection::uv ? texels(slot).channel(slot.channel)
                                                  : component(projected(slot), slot.channel)) *
               factor;
    }
    HOARFROST_INLINE Vec3 scaled(const vec3& factor, const TextureSlot& slot) const {
        return slot ? rgb(slot) * Vec3(factor) : Vec3(factor);
    }

    Quad vertex_color() const {
        const auto colors = triangles.corners([](const KernelInstance& instance) { return instance.colors; });
        return with_w(triangles.blend(colors), triangles.blend(colors.a.w, colors.b.w, colors.c.w));
    }

    Vec3 pattern_position(Space space) const {
        return triangles.position([&](const KernelInstance& instance) -> const Placement& {
            return instance.pattern[static_cast<int>(space)];
        });
    }

    // The same axes of the triangle as it is now and in the anchor space, which turn directions from one to the other.
    struct Anchored {
        Vec3 position;
        Basis now, rest;
    };

    Anchored anchored() const {
        constexpr int space = static_cast<int>(Space::anchor);
        const Affine to_anchor = triangles.transform(
            [](const KernelInstance& instance) -> const Placement& { return instance.pattern[space]; });
        const auto rest =
            triangles.corners([](const KernelInstance& instance) { return instance.pattern[space].positions; });
        const auto axes = [](const Affine& transform, const Vec3& first, const Vec3& second) {
            const Vec3 x = normalize(transform.vector(first)),
                       z = normalize(cross(x, normalize(transform.vector(second))));
            return Basis(x, cross(z, x), z);
        };
        return {to_anchor.point(triangles.blend(rest)), axes(to_world_, edges_[0], edges_[1]),
                axes(to_anchor, Vec3(rest.b) - Vec3(rest.a), Vec3(rest.c) - Vec3(rest.a))};
    }

    // How far the ray passes from the nearest edge of the file's polygon, in widths of its beam.
    Float distance_to_outline(const Vec3& wo) const {
        const Vec3 u = to_world_.vector(edges_[0]), v = to_world_.vector(edges_[1]), at = to_world_.vector(within_);
        const UInt inner = triangles.inner_edges();
        const auto distance = [&](uint32_t bit, const Vec3& offset, const Vec3& edge) {
            return select((inner & bit) == 0U, abs(dot(offset, normalize(cross(normalize(edge), wo)))), infinity);
        };
        return min(distance(1, at, u), min(distance(2, at - u, v - u), distance(4, at, v))) / max(ray_width_, 1e-30f);
    }

    // The width of the ray's beam, in a space where the triangle's edges are 1 long.
    Float barycentric_beam() const { return ray_width_ / sqrt(max(twice_area_, 1e-30f)); }

    // The least scale about its first corner at which the triangle holds the point.
    Float extent() const { return triangles.blend(0.0f, 1.0f, 1.0f); }

    const Attributes& attributes() const { return attributes_; }

private:
    Vec3 projection_normal(const TextureSlot& slot) const {
        const Vec3 normal = smooth().normal;
        if (slot.projection == Projection::world) return normal;
        return normalize(
            mul_add(Vec3(to_world_.x), normal.x, mul_add(Vec3(to_world_.y), normal.y, Vec3(to_world_.z) * normal.z)));
    }

    TexturePoint find_texture_point(int uv_set) const {
        if (!attributes_.uvs[uv_set]) return {{0.0f, 0.0f}, 0.0f};
        const auto [a, b, c] = triangles.corners([&](const KernelInstance& instance) { return instance.uvs[uv_set]; });
        const Float twice_uv_area = abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
        return {{triangles.blend(a.x, b.x, c.x), triangles.blend(a.y, b.y, c.y)},
                sqr(ray_width_) * twice_uv_area / max(twice_area_, 1e-30f)};
    }

    const Attributes& attributes_;
    Float ray_width_, twice_area_, handedness_;
    Affine to_world_;
    Vec3 corner_, edges_[2], within_;  // before the transform
    Vec3 extent_;
    mutable TexturePoint texture_points_[2];
    mutable bool has_texture_point_[2] = {false, false};
};

}  // namespace hoarfrost::HOARFROST_ISA
