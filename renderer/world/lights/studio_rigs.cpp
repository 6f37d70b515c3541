#include "world/lights/studio_rigs.h"

#include <cmath>
#include <vector>

#include <tbb/parallel_for.h>

namespace hoarfrost::inline world {
namespace {

struct Softbox {
    float azimuth;    // degrees from the camera, towards its right
    float elevation;  // degrees
    vec2 size;        // at a distance of 1
    vec3 irradiance;  // on a surface that faces it, roughly
};

struct Rig {
    vec3 zenith, horizon, floor;
    std::vector<Softbox> boxes;
    bool has_horizon = false;  // a sharp one, over dark ground, which is what makes chrome look like chrome
};

// A key, a fill, a rim on each side and a top light: every side of a turning model gets shape, and metal has
// something to reflect.
Rig rig_of(Studio studio) {
    switch (studio) {
        case Studio::dramatic:
            return {vec3(0.03f, 0.035f, 0.05f),
                    vec3(0.05f, 0.055f, 0.07f),
                    vec3(0.02f),
                    {{-52, 36, {0.35f, 0.45f}, {4.0f, 3.4f, 2.7f}},
                     {60, 8, {0.9f, 0.9f}, {0.16f, 0.2f, 0.3f}},
                     {138, 24, {0.2f, 0.8f}, {1.9f, 2.6f, 3.8f}},
                     {-145, 28, {0.15f, 0.7f}, {1.6f, 1.1f, 0.7f}}}};
        case Studio::cold:
            return {vec3(0.16f, 0.22f, 0.36f),
                    vec3(0.2f, 0.27f, 0.38f),
                    vec3(0.08f, 0.1f, 0.14f),
                    {{-40, 42, {0.55f, 0.55f}, {1.9f, 2.2f, 2.6f}},
                     {58, 12, {0.9f, 0.9f}, {0.28f, 0.4f, 0.62f}},
                     {142, 28, {0.25f, 0.8f}, {1.1f, 1.7f, 2.4f}},
                     {-140, 24, {0.2f, 0.8f}, {0.6f, 0.9f, 1.4f}}}};
        case Studio::rim:
            return {vec3(0.1f, 0.11f, 0.13f),
                    vec3(0.55f, 0.56f, 0.58f),
                    vec3(0.2f, 0.19f, 0.18f),
                    {{-42, 36, {0.6f, 0.6f}, {2.9f, 2.75f, 2.55f}},
                     {52, 12, {0.3f, 1.1f}, {0.42f, 0.45f, 0.5f}},
                     {132, 24, {0.18f, 1.0f}, {3.4f, 3.6f, 4.0f}},
                     {-138, 22, {0.15f, 0.9f}, {2.2f, 2.15f, 2.1f}},
                     {170, 68, {0.9f, 0.2f}, vec3(0.6f)}},
                    true};
        case Studio::arctic:
            return {vec3(0.03f, 0.06f, 0.13f),
                    vec3(0.14f, 0.22f, 0.36f),
                    vec3(0.04f, 0.07f, 0.12f),
                    {{-48, 38, {0.35f, 0.35f}, {2.1f, 1.95f, 1.8f}},
                     {58, 16, {0.25f, 0.9f}, {0.55f, 0.7f, 0.9f}},
                     {140, 24, {0.14f, 0.7f}, {1.3f, 2.1f, 3.0f}},
                     {-122, 24, {0.15f, 0.8f}, {2.4f, 3.2f, 4.2f}}},
                    true};
        case Studio::forge:
            return {vec3(0.04f, 0.05f, 0.08f),
                    vec3(0.2f, 0.21f, 0.25f),
                    vec3(0.07f, 0.05f, 0.04f),
                    {{-46, 34, {0.45f, 0.5f}, {1.1f, 1.25f, 1.5f}},
                     {62, 16, {0.3f, 0.9f}, {2.4f, 0.85f, 0.2f}},
                     {138, 22, {0.18f, 0.9f}, {2.2f, 1.0f, 0.35f}},
                     {-122, 24, {0.15f, 0.9f}, {1.6f, 2.8f, 4.6f}}},
                    true};
        case Studio::soft:
            break;
    }
    return {vec3(0.3f, 0.31f, 0.33f),
            vec3(0.3f),
            vec3(0.14f),
            {{-40, 38, {0.7f, 0.7f}, {3.0f, 2.88f, 2.7f}},
             {55, 14, {0.9f, 1.0f}, {0.42f, 0.45f, 0.5f}},
             {140, 32, {0.3f, 0.9f}, {1.5f, 1.6f, 1.75f}},
             {-135, 28, {0.25f, 0.8f}, {0.8f, 0.8f, 0.84f}}}};
}

}  // namespace

Image studio_sky(Studio studio) {
    const Rig rig = rig_of(studio);
    std::vector<mat3> frames;
    for (const Softbox& box : rig.boxes) {
        const vec3 axis = direction_of(glm::radians(box.azimuth), glm::radians(box.elevation));
        const vec3 across = glm::normalize(glm::cross(vec3(0, 1, 0), axis));
        frames.emplace_back(across, glm::cross(axis, across), axis);
    }
    Image sky(512, 256);
    tbb::parallel_for(0, sky.height, [&](int y) {
        for (int x = 0; x < sky.width; ++x) {
            const vec2 uv = (vec2(x, y) + 0.5f) / vec2(sky.width, sky.height);
            const vec3 direction = direction_of(-2 * pi * uv.x, pi * (0.5f - uv.y));
            vec3 radiance = direction.y > 0
                                ? glm::mix(rig.horizon, rig.zenith, direction.y)
                                : glm::mix(rig.horizon, rig.floor, glm::smoothstep(0.0f, 0.3f, -direction.y));
            if (rig.has_horizon) {
                radiance = glm::mix(rig.floor * glm::mix(0.1f, 1.0f, glm::smoothstep(0.0f, 0.8f, -direction.y)),
                                    glm::mix(rig.horizon, rig.zenith, glm::smoothstep(0.0f, 0.7f, direction.y)),
                                    glm::smoothstep(-0.02f, 0.02f, direction.y));
            }
            for (size_t i = 0; i < frames.size(); ++i) {
                const Softbox& box = rig.boxes[i];
                const vec3 local = direction * frames[i];
                if (local.z <= 0) continue;
                const vec2 inside =
                    1.0f - glm::smoothstep(0.8f, 1.2f, glm::abs(vec2(local) / local.z) * 2.0f / box.size);
                radiance += box.irradiance * (inside.x * inside.y / (box.size.x * box.size.y));
            }
            sky.at(x, y) = vec4(radiance, 1);
        }
    });
    return sky;
}

BackgroundSpec studio_backdrop(Studio studio) {
    const auto gradient = [](Color top, Color bottom) {
        return BackgroundSpec{BackgroundSpec::Kind::color, false, {top}, {bottom}};
    };
    if (studio == Studio::dramatic || studio == Studio::forge)
        return gradient(Color::srgb(0.03f, 0.035f, 0.05f), Color::srgb(0.08f, 0.085f, 0.11f));
    if (studio == Studio::cold || studio == Studio::arctic)
        return gradient(Color::srgb(0.07f, 0.1f, 0.16f), Color::srgb(0.15f, 0.2f, 0.29f));
    return gradient(Color::srgb(0.16f, 0.17f, 0.2f), Color::srgb(0.27f, 0.28f, 0.32f));
}

}  // namespace hoarfrost::inline world
