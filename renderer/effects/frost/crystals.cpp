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
    bool is_posed;  // by a clip, away from the rest pose that it grew in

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
    std::vector<vec2> field;
    for (int frame = 0; frame < data.frames; ++frame) {
        const FrostFrame& now = layer.frames[frame];
        // A crust's is alike in all frames.
        if (frame == 0 || !layer.is_crust) field = field_at(context.kernel, &layer, frame, points);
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
        const Instance& instance = context.block.graph.instances()[site.instance];
        Standing standing{vec3(to_world[3]),
                          turn * axis,
                          turn * across,
                          turn * glm::cross(across, glm::normalize(axis)),
                          glm::normalize(turn * site.normal),
                          sizes[i],
                          random,
                          instance.deforms || instance.node_moves};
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
    float glow = 0;
};

// Its edges catch the light, and its middle is dark as clear ice is.
void add_facet(const Corners& corners, const Corners& normals, const Corners& glows, ParticleSet& set) {
    const vec3 middle = (corners[0] + corners[1] + corners[2]) / 3.0f;
    for (int i = 0, next = 1; i < 3; ++i, next = (i + 1) % 3) {
        const vec3 inner = glm::mix(corners[i], middle, 0.3f), next_inner = glm::mix(corners[next], middle, 0.3f);
        const auto lit = [&](int corner) { return 2.5f * glows[corner] + 0.06f; };
        set.add({corners[i], corners[next], next_inner}, normals, {lit(i), lit(next), 0.3f * glows[next]});
        set.add({corners[i], next_inner, inner}, normals, {lit(i), 0.3f * glows[next], 0.3f * glows[i]});
    }
    set.add(
        {glm::mix(corners[0], middle, 0.3f), glm::mix(corners[1], middle, 0.3f), glm::mix(corners[2], middle, 0.3f)},
        normals, {0.3f * glows[0], 0.3f * glows[1], 0.3f * glows[2]});
}

enum class Shading { round, faceted, like_surface };

// The last ring is its tip.
void add_lathed(Standing& growth, std::initializer_list<Ring> rings, Shading shading, ParticleSet& set) {
    constexpr int sides = 5;
    std::array<float, sides> facet_glows;
    for (float& glow : facet_glows) glow = shading == Shading::faceted ? growth.random.between(0.1f, 1.5f) : 1;
    set.add_solid(growth.size, [&](float size) {
        for (const Ring* ring = rings.begin(); ring + 1 != rings.end(); ++ring) {
            const auto add = [&](int side, std::array<ivec2, 3> places) {
                Corners corners, normals, glows;
                for (int i = 0; i < 3; ++i) {
                    const Ring& at = ring[places[i].y];
                    const auto outwards = [&](float steps) {
                        const float angle = 2 * pi * std::fmod(static_cast<float>(side) + steps, float{sides}) / sides;
                        return std::cos(angle) * growth.across + std::sin(angle) * growth.through;
                    };
                    corners[i] = growth.root + size * (at.height * growth.along + at.radius * outwards(places[i].x));
                    const vec3 facing = outwards(shading == Shading::faceted ? 0.5f : places[i].x);
                    const vec3 round =
                        facing * (ring[1].height - ring->height) + growth.along * (ring->radius - ring[1].radius);
                    normals[i] =
                        glm::mix(glm::normalize(round), growth.normal, shading == Shading::like_surface ? 0.7f : 0);
                    glows[i] = vec3(at.glow * facet_glows[(side + 2 * (ring - rings.begin())) % sides]);
                }
                if (shading == Shading::faceted) return add_facet(corners, normals, glows, set);
                set.add(corners, normals, glows);
            };
            for (int side = 0; side < sides; ++side) {
                add(side, {{{1, 0}, {0, 0}, {0, 1}}});
                if (ring[1].radius > 0) add(side, {{{1, 0}, {0, 1}, {1, 1}}});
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
        if (is_clump)
            return add_lathed(crystal, {{-0.4f, 1.5f}, {0.55f, 1}, {1, 0}}, Shading::like_surface, crystal_set);
        is_needle ? add_needle(crystal, crystal_set) : add_feather(crystal, crystal_set);
    });

    // Light that is caught within ice would take many samples to find, so a glow towards the tip stands for it.
    const Material ice{.color = 0.5f * blue,
                       .roughness = 0.12f,
                       .ior = 2.2f,
                       .emission = glm::mix(blue, white, 0.25f) * emission.at(first)};
    ParticleSet& ice_set = particles.sets.emplace_back(ice, data.frames);
    for_each_standing(context, plan.icicles, -0.02f, 0.7f * crust_depth, [&](Standing& icicle) {
        if (icicle.is_posed) {
            const float length = glm::length(icicle.along);
            icicle.along = {0, -length, 0}, icicle.across = {length, 0, 0}, icicle.through = {0, 0, -length};
        }
        const auto girth = [&, usual = icicle.random.between(0.06f, 0.1f)](float share) {
            return usual * share * icicle.random.between(0.8f, 1.2f);
        };
        add_lathed(icicle,
                   {{-0.08f, girth(0.4f)},
                    {0, girth(1.5f), 0.2f},
                    {0.15f, girth(0.85f), 0.1f},
                    {0.55f, girth(0.5f), 0.35f},
                    {1, 0, 1.4f}},
                   Shading::round, ice_set);
    });
    for_each_standing(context, plan.shards, 0, 0.8f * crust_depth, [&](Standing& shard) {
        const float girth = shard.random.between(0.1f, 0.17f);
        add_lathed(shard, {{-0.1f, 0.6f * girth}, {shard.random.between(0.45f, 0.7f), girth, 0.3f}, {1, 0, 1.2f}},
                   Shading::faceted, ice_set);
    });

    for_each_standing(context, plan.glints, 0, 0.3f * crust_depth,
                      [&](const Standing& facet) { add_glint(facet, data, glm::mix(blue, white, 0.3f), particles); });
    if (mist + motes > 0) add_cold_air(*this, context, particles);
}

}  // namespace hoarfrost
