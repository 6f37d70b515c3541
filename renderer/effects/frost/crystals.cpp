// The triangles of crystals and icicles, and the sprites of glints, as far as they have grown in each frame.

#include <algorithm>

#include "core/random.h"
#include "effects/frost/frost.h"
#include "effects/frost/plan.h"
#include "effects/frost/values.h"

namespace hoarfrost {

namespace {

// A growth where it stands in the world. Its axes are as long as it is.
struct Standing {
    vec3 root, along, across, through;
    vec3 normal;  // of the surface
    PerFrame size;
    Random random;

    vec3 at(float x, float y, float z = 0) const { return root + x * across + y * along + z * through; }
};

// Calls visit(standing) for each that shows in some frame. It grows while the front goes from `start` to `end` past it.
void for_each_standing(const LayerContext& context, const Growths& growths, float start, float end, const auto& visit) {
    const FrameData& data = context.block.data;
    const auto& layer = *static_cast<const FrostData*>(data.layers[context.layer].values.get());
    std::vector<FieldPoint> points;
    points.reserve(growths.sites.size());
    for (const Site& site : growths.sites) {
        points.push_back(field_point(data.instances[site.instance], site.triangle, site.barycentric,
                                     layer.is_crust ? Space::anchor : layer.space, 0));
    }
    std::vector<PerFrame> sizes = context.presence(growths.sites);
    for (int frame = 0; frame < data.frames; ++frame) {
        const FrostFrame& now = layer.frames[frame];
        const std::vector<vec2> field = field_at(context.kernel, &layer, frame, points);
        for (size_t i = 0; i < sizes.size(); ++i) {
            sizes[i][frame] *=
                glm::smoothstep(start, end, field[i].x - now.edge) * std::min(field[i].y * now.opacity, 1.0f);
        }
    }
    for (size_t i = 0; i < sizes.size(); ++i) {
        if (*std::max_element(sizes[i].begin(), sizes[i].begin() + data.frames) <= 0) continue;
        const Site& site = growths.sites[i];
        const mat4 to_world = site.to_world(data.instances);
        const vec3 axis = growths.axes[i];
        Random random(0, i);
        const vec3 across = glm::normalize(glm::cross(axis, random.direction())) * glm::length(axis);
        const mat3 turn(to_world);
        Standing standing{vec3(to_world[3]),
                          turn * axis,
                          turn * across,
                          turn * glm::cross(across, glm::normalize(axis)),
                          glm::normalize(turn * site.normal),
                          sizes[i],
                          random};
        if (is_traceable(standing.root + standing.along) && glm::length(standing.along) > 0) visit(standing);
    }
}

// Every blade starts at the root, so that the whole crystal grows by scaling about it.
void add_feather(Standing& crystal, ParticleSet& set) {
    const auto blade = [&](vec3 first, vec3 second) { set.add_growing({crystal.root, first, second}, crystal.size); };
    blade(crystal.at(0, 1), crystal.at(0.03f, 0.3f, 0.09f));
    for (const float side : {-1.0f, 1.0f}) {
        const float spread = side * crystal.random.between(0.7f, 1.2f);
        blade(crystal.at(0.17f * spread, 0.8f, 0.05f), crystal.at(0.01f * side, 0.5f));
        blade(crystal.at(0.3f * spread, 0.52f, 0.1f), crystal.at(0.01f * side, 0.22f));
    }
}

void add_needle(const Standing& crystal, ParticleSet& set) {
    const vec3 tip = crystal.at(0, 1);
    for (const vec2 shoulder : {vec2(0.2f, 0), vec2(-0.1f, 0.17f), vec2(-0.1f, -0.17f)}) {
        set.add_growing({crystal.root, crystal.at(shoulder.x, 0.3f, shoulder.y), tip}, crystal.size);
    }
}

// A ring of a solid of revolution, in shares of its length.
struct Ring {
    float height, radius;
};

// The last ring is its tip. `flatness` bends the normals to the surface's, so that neighbours shade as one.
void add_lathed(const Standing& growth, std::initializer_list<Ring> rings, float flatness, ParticleSet& set) {
    constexpr int sides = 5;
    set.add_solid(growth.size, [&](float size) {
        for (const Ring* ring = rings.begin(); ring + 1 != rings.end(); ++ring) {
            const auto add = [&](std::array<ivec2, 3> places) {
                Corners corners, normals;
                for (int i = 0; i < 3; ++i) {
                    const Ring& at = ring[places[i].y];
                    const float angle = 2 * pi * static_cast<float>(places[i].x % sides) / sides;
                    const vec3 out = std::cos(angle) * growth.across + std::sin(angle) * growth.through;
                    corners[i] = growth.root + size * (at.height * growth.along + at.radius * out);
                    const vec3 round =
                        out * (ring[1].height - ring->height) + growth.along * (ring->radius - ring[1].radius);
                    normals[i] = glm::mix(glm::normalize(round), growth.normal, flatness);
                }
                set.add(corners, normals);
            };
            for (int side = 0; side < sides; ++side) {
                add({{{side + 1, 0}, {side, 0}, {side, 1}}});
                if (ring[1].radius > 0) add({{{side + 1, 0}, {side, 1}, {side + 1, 1}}});
            }
        }
    });
}

// A facet flashes as it comes to mirror a light beside the camera, which makes the flash a smooth function of the pose.
void add_glint(const Standing& facet, const FrameData& data, vec3 color, Particles& particles) {
    const CameraData& camera = data.camera;
    const vec3 view = towards_camera(camera, facet.root);
    const vec3 half = glm::normalize(view + 0.5f * (camera.up - camera.right));
    const float flash = glm::smoothstep(0.955f, 1.0f, glm::dot(glm::normalize(facet.along), half)) *
                        glm::smoothstep(0.0f, 0.3f, glm::dot(facet.normal, view));
    const float reach = glm::length(facet.along) * 0.012f * std::exp(0.4f * Random(facet.random).normal());
    for (int frame = 0; frame < data.frames; ++frame) {
        const float strength = flash * facet.size[frame];
        if (strength <= 0) continue;
        const Sprite sprite{Sprite::Shape::star, frame, vec3(14 * strength), color * (2 * strength)};
        particles.add_sprite(sprite, camera, facet.root + view * (1.5f * reach), camera.up * (reach * 2 * strength),
                             reach * 2 * strength);
    }
}

}  // namespace

void Frost::add_particles(const LayerContext& context, Particles& particles) const {
    const auto& plan = context.plan<FrostPlan>();
    const FrameData& data = context.block.data;
    const double first = context.block.frames[0];
    const vec3 white = frost_color.at(first).rgb, blue = film_color.at(first).rgb;
    const bool is_clump = crystal_shape == "clump", is_needle = crystal_shape == "needle";

    // A blade passes light, and so glows with a lamp behind it.
    const Material blade{.color = white,
                         .roughness = roughness,
                         .diffuse_transmission = is_clump ? 0 : 0.35f,
                         .diffuse_transmission_color = white};
    ParticleSet& crystal_set = particles.sets.emplace_back(blade, data.frames);
    for_each_standing(context, plan.crystals, -0.03f, 0.7f * crust_depth, [&](Standing& crystal) {
        if (is_clump) return add_lathed(crystal, {{-0.4f, 1.5f}, {0.55f, 1}, {1, 0}}, 0.7f, crystal_set);
        is_needle ? add_needle(crystal, crystal_set) : add_feather(crystal, crystal_set);
    });

    const vec3 milky = glm::mix(blue, white, 0.4f);
    const Material ice{.color = milky, .metallic = 0.35f, .roughness = 0.14f, .emission = 0.12f * blue, .clearcoat = 1};
    ParticleSet& icicle_set = particles.sets.emplace_back(ice, data.frames);
    for_each_standing(context, plan.icicles, 0, crust_depth, [&](Standing& icicle) {
        const float girth = icicle.random.between(0.07f, 0.11f);
        add_lathed(icicle,
                   {{-0.06f, 0.6f * girth}, {0.04f, 1.2f * girth}, {0.25f, 0.7f * girth}, {0.6f, 0.4f * girth}, {1, 0}},
                   0, icicle_set);
    });

    for_each_standing(context, plan.glints, 0, 0.3f * crust_depth,
                      [&](const Standing& facet) { add_glint(facet, data, glm::mix(blue, white, 0.3f), particles); });
}

}  // namespace hoarfrost
