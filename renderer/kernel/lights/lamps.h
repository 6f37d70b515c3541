#pragma once

// Suns, points, spots and areas. They block no rays, and the camera does not see them directly.

#include "kernel/data/light_data.h"
#include "kernel/lights/light_sample.h"

namespace hoarfrost::HOARFROST_ISA {

// A sun, point or spot as it appears from a position: a disc of even radiance.
struct LampDisc {
    Vec3 axis;
    Float distance;
    Float drop;   // 1 - cos of its angular radius
    Vec3 weight;  // radiance times solid angle

    LampDisc(const LightData& lamp, const Vec3& from) {
        Float sine = lamp.radius;
        Float strength = 1.0f;
        axis = -Vec3(lamp.direction);
        distance = far_away;
        if (lamp.type != LightType::sun) {
            const Vec3 to_lamp = Vec3(lamp.position) - from;
            distance = max(length(to_lamp), 1e-12f);
            axis = to_lamp / distance;
            sine = min(lamp.radius / distance, 1.0f);
            const Float in_cone = (-dot(axis, lamp.direction) - lamp.cos_outer) / (lamp.cos_inner - lamp.cos_outer);
            strength = sqr(saturate(in_cone)) / sqr(max(distance, lamp.radius));
            if (lamp.falloff != 2) strength *= exp2((2 - lamp.falloff) * log2(max(distance, lamp.radius)));
            if (lamp.range < infinity) strength *= sqr(max(1.0f - sqr(sqr(distance / lamp.range)), 0.0f));
        }
        const Float one_plus_cosine = 1.0f + safe_sqrt(1.0f - sqr(sine));
        drop = sqr(sine) / one_plus_cosine;
        weight = Vec3(lamp.intensity) * (2.0f * strength / one_plus_cosine);
    }

    HOARFROST_INLINE Float pdf() const { return 1.0f / max(drop * (2 * pi), 1e-20f); }
};

inline LightSample sample_lamp(const LightData& lamp, const Vec3& from, Vec2 random) {
    if (lamp.type == LightType::area) {
        const Vec3 to_lamp = mul_add(lamp.half_u, 2.0f * random.x - 1.0f,
                                     mul_add(lamp.half_v, 2.0f * random.y - 1.0f, Vec3(lamp.position) - from));
        const Float distance = max(length(to_lamp), 1e-12f);
        const Vec3 direction = to_lamp / distance;
        const Float solid_angle = max(-dot(direction, lamp.direction), 0.0f) * lamp.area / sqr(distance);
        return {direction, distance, Vec3(lamp.intensity) * solid_angle, 1.0f / max(solid_angle, 1e-20f)};
    }
    const LampDisc disc(lamp, from);
    if (lamp.radius == 0) return {disc.axis, lamp.has_shadows ? disc.distance : 0.0f, disc.weight, disc.pdf()};
    return {Basis(disc.axis).to_world(on_sphere(random.x * disc.drop, random.y)), disc.distance, disc.weight,
            disc.pdf()};
}

inline bool can_be_hit(const LightData& lamp) { return lamp.type == LightType::area || lamp.radius > 0; }

// What sample_lamp would have returned for this direction; the weight is zero where it misses.
inline LightSample hit_lamp(const LightData& lamp, const Vec3& from, const Vec3& direction) {
    if (lamp.type == LightType::area) {
        const Vec3 to_center = Vec3(lamp.position) - from;
        const Float cosine = max(-dot(direction, lamp.direction), 1e-12f);
        const Float distance = -dot(to_center, lamp.direction) / cosine;
        const Vec3 on_plane = direction * distance - to_center;
        const Vec3 u(lamp.half_u), v(lamp.half_v);
        const Mask inside =
            (distance > 0.0f) & (abs(dot(on_plane, u)) < dot(u, u)) & (abs(dot(on_plane, v)) < dot(v, v));
        const Float solid_angle = only(inside, cosine * lamp.area / sqr(distance));
        return {direction, distance, Vec3(lamp.intensity) * solid_angle, 1.0f / max(solid_angle, 1e-20f)};
    }
    const LampDisc disc(lamp, from);
    const Vec3 chord = direction - disc.axis;
    return {direction, disc.distance, only(dot(chord, chord) < 2.0f * disc.drop, disc.weight), disc.pdf()};
}

// Samples one of every `stride` lamps from `first` on, in proportion to the light that it would bring.
// The pdf leaves out that choice, as hit_lamp's does, so the MIS weights still add up to one.
inline LightSample sample_lamps(const std::vector<LightData>& lamps, size_t first, size_t stride, const Vec3& from,
                                const Vec3& normal, Vec2 random, Float choice) {
    LightSample chosen = sample_lamp(lamps[first], from, random);
    if (first + stride >= lamps.size()) return chosen;
    const auto worth = [&](const LightSample& sample) {
        return luminance(sample.weight) * max(dot(sample.direction, normal), 0.05f) + 1e-20f;
    };
    Float total = worth(chosen);
    for (size_t i = first + stride; i < lamps.size(); i += stride) {
        const LightSample candidate = sample_lamp(lamps[i], from, random);
        total += worth(candidate);
        const Mask take = choose(worth(candidate) / total, choice);
        chosen = {select(take, candidate.direction, chosen.direction),
                  select(take, candidate.distance, chosen.distance), select(take, candidate.weight, chosen.weight),
                  select(take, candidate.pdf, chosen.pdf)};
    }
    chosen.weight *= total / worth(chosen);
    return chosen;
}

}  // namespace hoarfrost::HOARFROST_ISA
