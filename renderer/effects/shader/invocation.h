#pragma once

#include "effects/shader/texture_reader.h"
#include "kernel/surface_interaction.h"

namespace hoarfrost::HOARFROST_ISA {

// One of a shader's programs at a packet of points. Only one may live on a thread at a time.
class Invocation {
public:
    Invocation(const gdshader::ShaderData& shader, const gdshader::BoundProgram& bound, const Surface& surface,
               const Triangles& triangles)
        : shader_(shader),
          bound_(bound),
          program_(*bound.program),
          surface_(surface),
          triangles_(triangles),
          registers_(register_file(program_.registers)) {
        load_scalars(0, 0, program_.shared_scalars);
        if (program_.attributes != 0) load_attributes();
    }

    void set_hit(const SurfaceInteraction& point, const Vec3& wo) {
        if (!reads(gdshader::ray_hit)) return;
        const Vec2 at = point.triangles.barycentric();
        store(gdshader::ray_hit,
              {with_w(wo, select(point.front, Float(1.0f), -1.0f)), {at.x, at.y, point.barycentric_beam(), 0.0f}});
    }

    // Frames go in order, from 0.
    void run(int frame) {
        const TextureReader textures(shader_, surface_.model ? *surface_.model : surface_.material, registers_);
        if (frame == 0) interpret(program_.per_point, *shader_.tables, registers_, textures);
        load_scalars(frame, program_.shared_scalars, program_.scalars.size());
        if (!program_.per_point_and_frame.runs.empty())
            interpret(program_.per_point_and_frame, *shader_.tables, registers_, textures);
    }

    HOARFROST_INLINE Float number(uint32_t output) const { return registers_[program_.outputs[output]]; }
    HOARFROST_INLINE Vec3 vector(uint32_t output) const {
        return {number(output), number(output + 1), number(output + 2)};
    }

private:
    using Corners = Triangles::Corners;

    static Float* register_file(size_t count) {
        thread_local std::vector<Float> registers;
        if (registers.size() < count) registers.resize(count);
        return registers.data();
    }

    HOARFROST_INLINE void load_scalars(int frame, size_t first, size_t end) {
        const float* values = bound_.scalars.data() + frame * program_.scalars.size();
        for (size_t i = first; i < end; ++i) registers_[program_.scalars[i]] = values[i];
    }

    HOARFROST_INLINE bool reads(gdshader::Attribute attribute) const {
        return (program_.attributes >> attribute & 1) != 0;
    }

    HOARFROST_INLINE void store(gdshader::Attribute attribute, const Corners& rows) {
        const uint16_t* targets = &program_.attribute_registers[size_t{attribute} * gdshader::attribute_size];
        for (const Quad* row : {&rows.a, &rows.b, &rows.c}) {
            for (const Float number : {row->x, row->y, row->z, row->w}) registers_[*targets++] = number;
        }
    }

    template <class Change>
    HOARFROST_INLINE static Corners changed(const Corners& at, const Change& change) {
        return {with_w(change(Vec3(at.a)), at.a.w), with_w(change(Vec3(at.b)), at.b.w),
                with_w(change(Vec3(at.c)), at.c.w)};
    }

    HOARFROST_INLINE static Corners alike(const Quad& value) { return {value, value, value}; }

    [[gnu::noinline]] Affine transform(Placement KernelInstance::* placement) const {
        return triangles_.transform(
            [&](const KernelInstance& instance) -> const Placement& { return instance.*placement; });
    }

    template <class Array>
    [[gnu::noinline]] Corners corners(const Array& array) const {
        return triangles_.corners(array);
    }

    Corners positions(Placement KernelInstance::* placement) const {
        const Affine to_space = transform(placement);
        return changed(corners([&](const KernelInstance& instance) { return (instance.*placement).positions; }),
                       [&](const Vec3& at) { return to_space.point(at); });
    }

    Corners normals(Placement KernelInstance::* placement, const vec3* KernelInstance::* array) const {
        const Affine to_space = transform(placement);
        if (!surface_.attributes.normals) {
            const Corners at = positions(placement);
            const Vec3 flat = cross(normalize(Vec3(at.b) - Vec3(at.a)), normalize(Vec3(at.c) - Vec3(at.a)));
            return alike(with_w(normalize(flat) * to_space.handedness(), 0.0f));
        }
        const Vec3 x(to_space.x), y(to_space.y), z(to_space.z);
        const Float sign = to_space.handedness();
        const Vec3 rows[3] = {cross(y, z) * sign, cross(z, x) * sign, cross(x, y) * sign};
        return changed(corners([&](const KernelInstance& instance) { return instance.*array; }),
                       [&](const Vec3& normal) {
                           return normalize({dot(rows[0], normal), dot(rows[1], normal), dot(rows[2], normal)});
                       });
    }

    // Without any, they run round the vertical.
    Corners tangents() const {
        if (!surface_.attributes.tangents) {
            Corners made = changed(normals(&KernelInstance::mesh, &KernelInstance::mesh_normals),
                                   [](const Vec3& normal) { return normalize({normal.z + 1e-6f, 0.0f, -normal.x}); });
            made.a.w = made.b.w = made.c.w = 1.0f;
            return made;
        }
        const Affine to_mesh = transform(&KernelInstance::mesh);
        return changed(corners([](const KernelInstance& instance) { return instance.tangents; }),
                       [&](const Vec3& tangent) { return normalize(to_mesh.vector(tangent)); });
    }

    Corners uvs(int set) const {
        if (!surface_.attributes.uvs[set]) return alike({0.0f, 0.0f, 0.0f, 0.0f});
        return corners([&](const KernelInstance& instance) { return instance.uvs[set]; });
    }

    Corners colors() const {
        if (!surface_.attributes.stored_colors) return alike({1.0f, 1.0f, 1.0f, 1.0f});
        return corners([](const KernelInstance& instance) { return instance.colors; });
    }

    Corners vertex_ids() const {
        const auto of = [&](uint32_t uvec3::* corner) { return Quad{from_bits(triangles_.vertex_ids(corner))}; };
        return {of(&uvec3::x), of(&uvec3::y), of(&uvec3::z)};
    }

    void load_attributes() {
        using namespace gdshader;
        if (reads(mesh_position)) store(mesh_position, positions(&KernelInstance::mesh));
        if (reads(mesh_normal)) store(mesh_normal, normals(&KernelInstance::mesh, &KernelInstance::mesh_normals));
        if (reads(mesh_tangent)) store(mesh_tangent, tangents());
        if (reads(mesh_uv)) store(mesh_uv, uvs(0));
        if (reads(mesh_uv2)) store(mesh_uv2, uvs(1));
        if (reads(mesh_color)) store(mesh_color, colors());
        if (reads(mesh_vertex_id)) store(mesh_vertex_id, vertex_ids());
        if (reads(world_position)) store(world_position, positions(&KernelInstance::now));
        if (reads(world_normal)) store(world_normal, normals(&KernelInstance::now, &KernelInstance::normals));
        if (!reads(model_matrix)) return;
        const Affine model = transform(&KernelInstance::model);
        store(model_matrix, {model.x, model.y, model.z});
    }

    const gdshader::ShaderData& shader_;
    const gdshader::BoundProgram& bound_;
    const gdshader::Program& program_;
    const Surface& surface_;
    const Triangles& triangles_;
    Float* registers_;
};

}  // namespace hoarfrost::HOARFROST_ISA
