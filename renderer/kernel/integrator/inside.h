#pragma once

// Whether a ray that meets a back face is looking at the inside of a solid that a cut has opened.

#include "kernel/integrator/visibility.h"
#include "kernel/integrator/visible_surfaces.h"

namespace hoarfrost::HOARFROST_ISA {

// Two-sided cut-outs are leaves and the like, which have no inside.
inline bool encloses(const FrameData& data, const LayerStack& stack) {
    const Material& material = data.surfaces[stack.surface].material;
    if (material.alpha_mode != AlphaMode::opaque && material.double_sided) return false;
    for (const Cut& cut : stack.cuts) {
        if (cut.inside != Cut::hole) return true;
    }
    return false;
}

// 1 where the rays go into this mesh through a hole, and -1 where they come out of it through one.
inline Float crossing(Wavefront& wave, const Paths& faces, Mask active, UInt mesh_id) {
    Float steps = 0.0f;
    wave.dispatch(faces, active, [&](int /*index*/, const LayerStack& stack, Mask same) {
        if (!encloses(wave.data, stack)) return;
        // The other lanes may lack this layer stack's vertex arrays.
        Hit hit = faces.hit;
        hit.instance = select(same, hit.instance, UInts(hit.instance)[first_lane(same)]);
        hit.triangle = select(same, hit.triangle, 0U);
        const SurfaceInteraction point(wave.data, wave.data.surfaces[stack.surface].attributes, hit,
                                       faces.ray.direction, 0.0f);
        same &= point.triangles.field(&KernelInstance::mesh_id) == mesh_id;
        const Mask open =
            VisibleSurfaces(wave, stack, faces, point, same, Mask::of(false)).in_any_frame(hole, wave.frames);
        steps += only(open, select(point.front, Float(1.0f), -1.0f));
    });
    return steps;
}

// The rays that have gone into the mesh that they hit more often than out of it. Few rays meet a back face, so it is
// cheaper to walk theirs again than to keep count on all.
inline Mask came_through_front(Wavefront& wave, const Paths& paths, const SurfaceInteraction& point, Mask active) {
    if (!any(active)) return active;
    Paths faces;
    paths.copy_to(faces, wave.frames);
    const Ray& ray = faces.ray;
    const Query query = any(active & (ray.bounces() > 0U)) ? Query::closest : Query::camera;
    faces.ray.state = 0U;
    Span span{0.0f, paths.hit.distance - 16.0f * same_surface(ray, paths.hit.distance)};
    Float depth = 0.0f;
    for (uint32_t passes = 0; passes < most_passes && any(active); ++passes) {
        faces.hit = no_hit(0.0f);
        wave.rays.intersect(ray, span, active, query, see_through_kind | cut_kind, faces.hit, true);
        active = faces.hit.instance != no_instance;
        depth = max(depth + crossing(wave, faces, active, point.triangles.field(&KernelInstance::mesh_id)), 0.0f);
        span.near = faces.hit.distance + same_surface(ray, faces.hit.distance);
    }
    return depth > 0.0f;
}

}  // namespace hoarfrost::HOARFROST_ISA
