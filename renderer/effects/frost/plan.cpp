// Where crystals, icicles and glints stand. Rays find the edges and overhangs, so any soup of triangles will do.

#include "effects/frost/plan.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/random.h"
#include "effects/frost/frost.h"
#include "effects/frost/values.h"

namespace hoarfrost {

namespace {

constexpr vec3 up(0, 1, 0);
constexpr float lift = 3e-4f;  // of a ray's start
constexpr float sky = 50;

std::vector<float> shelter_of(const RestShape& shape) {
    std::vector<float> heights(shelter_size * shelter_size);
    for_each_index(heights.size(), shelter_size, [&](size_t i) {
        const vec2 at = (vec2(ivec2(i % shelter_size, i / shelter_size)) + 0.5f) / float{shelter_size} - 0.5f;
        heights[i] = std::max(sky - std::abs(shape.distance({at.x, sky, at.y}, -up, 2 * sky)), -sky);
    });
    return heights;
}

// Points off the surface's convex edges within `radius`, and is up to 1 long.
vec3 towards_edge(const RestShape& shape, const Site& site, float radius, Random& random) {
    const vec3 first = glm::normalize(glm::cross(site.normal, random.direction())),
               second = glm::cross(site.normal, first);
    vec3 sum(0);
    float open = 0;
    for (const vec3 step : {first, second, -first, -second}) {
        const vec3 start = site.position + radius * (step + 0.5f * site.normal);
        const bool falls_away = std::isinf(shape.distance(start, -site.normal, 0.85f * radius)) &&
                                std::isinf(shape.distance(site.position + 0.5f * radius * site.normal, step, radius));
        if (falls_away) sum += step, open = 1;
    }
    return open > 0 ? glm::normalize(sum + site.normal) : vec3(0);
}

// Keeps at most `count` of the candidates for which `grow(site, random)` gives an axis.
Growths grow_on(const std::vector<Site>& candidates, size_t count, uint64_t seed, const auto& grow) {
    std::vector<vec3> axes(candidates.size());
    for_each_index(axes.size(), 256, [&](size_t i) {
        Random random(~seed, i);
        axes[i] = grow(candidates[i], random);
    });
    const auto found =
        static_cast<size_t>(std::ranges::count_if(axes, [](vec3 axis) { return glm::length(axis) > 0; }));
    Growths growths;
    for (size_t i = 0, seen = 0; i < axes.size(); ++i) {
        if (glm::length(axes[i]) > 0 && ++seen * count > growths.sites.size() * found)
            growths.add(candidates[i], axes[i]);
    }
    return growths;
}

// Varies smoothly over about a tenth of the shape, from 0 to 1.
float tuft(vec3 p) {
    const vec3 waves = glm::sin(p * 37.0f + 2.0f * glm::sin(vec3(p.y, p.z, p.x) * 29.0f));
    return 0.5f + (waves.x + waves.y + waves.z) / 6;
}

vec3 crystal_axis(const Frost& frost, const RestShape& shape, const Site& site, Random& random) {
    const vec3 start = site.position + lift * site.normal;
    const float top = glm::smoothstep(0.0f, 0.8f, site.normal.y), chance = random.unit();
    if (random.unit() < frost.settling && (site.normal.y < 0.5f || !std::isinf(shape.distance(start, up, sky))))
        return {};
    const vec3 edge = frost.crystal_edges > 0 ? towards_edge(shape, site, 0.007f, random) : vec3(0);
    const float on_edge = glm::length(edge) * frost.crystal_edges;
    if (on_edge == 0 && chance > (1 - frost.crystal_edges) * (0.3f + 0.7f * top)) return {};
    const bool is_clump = frost.crystal_shape == "clump";
    const vec3 axis =
        glm::normalize(site.normal + 1.2f * edge + (is_clump ? 0.1f : 0.75f) * random.direction() + 0.2f * up);
    const float length = frost.crystal_length * std::exp((is_clump ? 0.2f : 0.35f) * random.normal()) *
                         (0.75f + 0.45f * top) *
                         (is_clump ? 1 : (0.7f + on_edge) * (0.35f + 1.3f * tuft(site.position)));
    // None grows through a neighbour, and what is buried would never be seen.
    const float room = shape.distance(start, axis, length);
    return room < 0.3f * length ? vec3(0) : axis * std::min(length, 0.9f * room);
}

vec3 icicle_axis(const Frost& frost, const RestShape& shape, const Site& site, Random& random) {
    if (site.normal.y > -0.25f || random.unit() > 1.6f * tuft(site.position) - 0.2f) return {};
    // Water gets there from a side, so it must be near the overhang's rim.
    const vec3 outwards = site.normal.y < -0.9f ? random.direction() : site.normal;
    const vec3 beside = site.position + 0.012f * glm::normalize(vec3(outwards.x, 0, outwards.z)) - lift * up;
    if (!std::isinf(shape.distance(beside, up, 0.012f))) return {};
    const float length = frost.icicle_length * glm::mix(0.35f, 1.7f, std::pow(random.unit(), 2.0f));
    const float room = std::min(shape.distance(site.position + lift * site.normal, -up, 2 * length),
                                site.position.y - shape.bounds().low.y);
    return room < 0.4f * frost.icicle_length ? vec3(0) : -up * std::min(length, 0.85f * room);
}

vec3 shard_axis(const Frost& frost, const RestShape& shape, const Site& site, Random& random) {
    const float clustered = tuft(0.55f * site.position + 0.3f);
    // They lean to where the cold came from.
    const vec3 from =
        frost.direction.value_or(vec3(0)) / -std::max(glm::length(frost.direction.value_or(vec3(0))), 1e-9f);
    const vec3 lean = up + 0.9f * from;
    if (clustered < 0.6f || glm::dot(site.normal, lean) < 0.55f) return {};
    const vec3 axis = glm::normalize(site.normal + 0.8f * lean + 0.6f * random.direction());
    float length = frost.shard_length * std::exp(0.35f * random.normal()) * (0.3f + 4.5f * (clustered - 0.6f));
    // The camera frames the object alone, so they keep close to its bounds.
    const Bounds& bounds = shape.bounds();
    const vec3 room = glm::mix(site.position - bounds.low, bounds.high - site.position, glm::step(0.0f, axis)) +
                      frost.shard_length * 0.55f;
    length = std::min(length, min_component(room / glm::max(glm::abs(axis), 1e-3f)));
    return std::isinf(shape.distance(site.position + lift * site.normal, axis, 3 * length)) ? axis * length : vec3(0);
}

}  // namespace

std::shared_ptr<const void> Frost::plan(const RestShape& shape) const {
    const auto plan = std::make_shared<FrostPlan>(FrostPlan{SweptShape(shape)});
    if (settling > 0) plan->shelter = shelter_of(shape);
    const auto grow = [&](int count, float candidates_each, uint64_t stream, const auto& axis_of) {
        const uint64_t own_seed = 8 * std::lround(seed.at(1)) + stream;
        const float wanted = static_cast<float>(count) * candidates_each * std::min(shape.area() / 6, 1.0f);
        return grow_on(shape.scatter(std::lround(wanted), own_seed), count, own_seed,
                       [&](const Site& site, Random& random) { return axis_of(*this, shape, site, random); });
    };
    plan->crystals = grow(crystals, 4, 1, crystal_axis);
    plan->icicles = grow(icicles, 120, 2, icicle_axis);
    plan->shards = grow(shards, 40, 4, shard_axis);
    plan->sources = shape.scatter(mist + motes > 0 ? 4096 : 0, 0);
    plan->glints =
        grow(glints, 2, 3, [](const Frost& frost, const RestShape& /*shape*/, const Site& site, Random& random) {
            return random.unit() < frost.settling && site.normal.y < 0.5f
                       ? vec3(0)
                       : glm::normalize(site.normal + 0.9f * random.direction());
        });
    return plan;
}

}  // namespace hoarfrost
