#include "world/geometry/rest_shape.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/random.h"
#include "world/shading/layer_context.h"

namespace hoarfrost::inline world {
namespace {

constexpr int anchor = static_cast<int>(Space::anchor);

// At right angles, and as long as the triangle is large, so that what stands on it turns and grows but does not shear.
mat3 axes_of(const std::array<vec3, 3>& corners) {
    const glm::dvec3 edge = corners[1] - corners[0], normal = glm::cross(edge, glm::dvec3(corners[2] - corners[0]));
    const double twice_area = glm::length(normal);
    if (!(twice_area > 0)) return mat3(0);
    const glm::dvec3 x = glm::normalize(edge), z = normal / twice_area;
    return glm::dmat3(x, glm::cross(z, x), z) * std::sqrt(twice_area);
}

float opacity_at(const Material& material, const KernelInstance& instance, const Site& site) {
    if (material.alpha_mode == AlphaMode::opaque) return 1;
    float alpha = material.opacity;
    for (const auto& [slot, channel] :
         {std::pair(&material.color_texture, 3), {&material.opacity_texture, material.opacity_texture.channel}}) {
        if (!*slot || slot->projection != Projection::uv) continue;
        const vec2 uv(field_point(instance, site.triangle, site.barycentric, Space::anchor, slot->uv_set).uv);
        alpha *= static_cast<float>(slot->texture->texels[slot->texel_index(uv)] >> (8 * channel) & 255) / 255;
    }
    return material.alpha_mode == AlphaMode::mask ? glm::step(material.alpha_cutoff, alpha) : alpha;
}

}  // namespace

mat4 Site::to_world(const std::vector<KernelInstance>& instances) const {
    const KernelInstance& placed = instances[instance];
    const std::array<vec3, 3> corners = placed.now.corners(placed.triangles[triangle]);
    mat4 matrix(axes_of(corners) * to_triangle);
    matrix[3] = vec4(mat3(corners[0], corners[1], corners[2]) * weights(), 1);
    return matrix;
}

bool RestScene::is_solid(int instance) const {
    const LayerStack& stack = data_.stacks[data_.instances[instance].stack];
    const Surface& surface = data_.surfaces[stack.surface];
    return stack.tier != outline_tier && surface.role != Surface::Role::catcher && !surface.material.is_invisible();
}

float RestScene::distance(vec3 origin, vec3 direction, float reach) const {
    tbb::collaborative_call_once(
        built_, [&] { scene_ = bvhs_.build_at_rest(data_, [&](int instance) { return is_solid(instance); }); });
    RTCRayHit query{{origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, reach, ~0U}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    embree_intersect(scene_.get(), query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return infinity;
    const Rows& rows = data_.instances[query.hit.instID[0]].pattern[anchor].to_world;
    const vec3 local = glm::inverse(mat3(rows.matrix())) * direction;
    return std::copysign(query.ray.tfar, -glm::dot(vec3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z), local));
}

RestShape::RestShape(const RestScene& scene, const std::vector<int>& instances, const mat4& owner)
    : scene_(scene), owner_(owner) {
    Bounds bounds;
    for (const int index : instances) {
        if (!scene.is_solid(index)) continue;
        for (uint32_t triangle = 0; triangle < scene.graph().instances()[index].primitive->triangles.size();
             ++triangle) {
            const std::array<vec3, 3> at = corners(index, triangle);
            for (const vec3 corner : at) bounds.extend(corner);
            const double area = 0.5 * glm::length(glm::cross(glm::dvec3(at[1] - at[0]), glm::dvec3(at[2] - at[0])));
            areas_.push_back((areas_.empty() ? 0 : areas_.back()) + area);
        }
        instances_.push_back(index);
        ends_.push_back(areas_.size());
    }
    if (!bounds.empty()) space_ = {bounds.center(), std::max(max_component(bounds.size()), 1e-12f)};
    bounds_ = {space_.from_anchor(bounds.low), space_.from_anchor(bounds.high)};
    for (double& area : areas_) area /= static_cast<double>(space_.size) * space_.size;
}

std::array<vec3, 3> RestShape::corners(int instance, uint32_t triangle) const {
    const KernelInstance& placed = scene_.data().instances[instance];
    std::array<vec3, 3> at = placed.pattern[anchor].corners(placed.triangles[triangle]);
    for (vec3& corner : at) corner = space_.from_anchor(corner);
    return at;
}

std::pair<int, uint32_t> RestShape::locate(size_t triangle) const {
    const size_t place = std::ranges::upper_bound(ends_, triangle) - ends_.begin();
    return {instances_[place], triangle - (place == 0 ? 0 : ends_[place - 1])};
}

std::vector<Site> RestShape::scatter(size_t count, uint64_t seed) const {
    std::vector<Site> sites(area() > 0 ? count : 0);
    const FrameData& data = scene_.data();
    for_each_index(sites.size(), element_grain, [&](size_t i) {
        Random random(seed, i);
        const double passed = areas_.back() * (static_cast<double>(i) + random.unit()) / static_cast<double>(count);
        const auto [instance, triangle] = locate(std::ranges::lower_bound(areas_, passed) - areas_.begin());
        const vec2 square{random.unit(), random.unit()};
        Site site{instance, triangle, fold_into_triangle(square)};
        const std::array<vec3, 3> at = corners(instance, triangle);
        const mat3 axes = axes_of(at);
        const KernelInstance& placed = data.instances[instance];
        const Material& material = data.surfaces[data.stacks[placed.stack].surface].material;
        if (!(glm::determinant(axes) > 1e-30f) || random.unit() >= opacity_at(material, placed, site)) return;

        site.position = mat3(at[0], at[1], at[2]) * site.weights();
        site.to_triangle = glm::inverse(axes);
        site.normal = glm::normalize(placed.is_mirrored(placed.pattern[anchor]) ? -axes[2] : axes[2]);
        // From inside a solid, a ray meets the back of a face.
        if (material.double_sided && random.unit() < 0.5f) {
            const float behind = distance(site.position - 1e-4f * site.normal, -site.normal, 2);
            if (behind > 0) site.normal = -site.normal;
        }
        sites[i] = site;
    });
    std::erase_if(sites, [](const Site& site) { return site.normal == vec3(0); });
    return sites;
}

std::vector<vec3> RestShape::some_vertices(size_t count) const {
    std::vector<vec3> vertices;
    for (size_t i = 0; i < areas_.size(); i += 3 * areas_.size() / count + 1) {
        const auto [instance, triangle] = locate(i);
        for (const vec3 corner : corners(instance, triangle)) vertices.push_back(corner);
    }
    return vertices;
}

}  // namespace hoarfrost::inline world
