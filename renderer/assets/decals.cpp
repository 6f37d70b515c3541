#include <algorithm>
#include <span>

#include "assets/conventions.h"
#include "assets/geometry.h"

namespace hoarfrost::inline assets {
namespace {

// As shares of the model's size: what counts as lying in a face, and a lift that rays can tell but eyes cannot.
constexpr float touching = 1e-5f, hair = 5e-5f;
constexpr int most_lifts = 8;
// A heap of faces in one place, or a fan of long ones, would otherwise take quadratic time.
constexpr int most_contacts = 16, most_misses = 256;

// Triangles of one primitive that share vertices.
struct Patch {
    bool has_alpha;
    float area = 0, largest = 0;
    vec3 probe{0}, normal{0};  // within its largest triangle
    int lifts = 0, contacts = 0;
};

struct Triangle {
    mat3 corners;
    uint32_t patch;

    vec3 area_vector() const { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]); }

    bool holds(vec3 point, vec3 normal, float tolerance) const {
        for (int i = 0; i < 3; ++i) {
            if (glm::dot(glm::cross(corners[(i + 1) % 3] - corners[i], point - corners[i]), normal) < 0) return false;
        }
        return std::abs(glm::dot(point - corners[0], normal)) <= tolerance;
    }
};

// A k-d tree of the patches' probes: the median of each range splits it, along each axis in turn.
class ProbeTree {
public:
    explicit ProbeTree(const std::vector<Patch>& patches) : patches_(patches), order_(patches.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        build(order_, 0);
    }

    template <class Visit>
    void within(const Bounds& box, const Visit& visit) const {
        search(order_, 0, box, visit);
    }

private:
    void build(std::span<uint32_t> range, int axis) {
        if (range.size() < 2) return;
        const size_t half = range.size() / 2;
        std::ranges::nth_element(range, range.begin() + static_cast<ptrdiff_t>(half), {},
                                 [&](uint32_t patch) { return std::pair(patches_[patch].probe[axis], patch); });
        build(range.first(half), (axis + 1) % 3);
        build(range.subspan(half + 1), (axis + 1) % 3);
    }

    // Ends when `visit` returns false.
    template <class Visit>
    bool search(std::span<const uint32_t> range, int axis, const Bounds& box, const Visit& visit) const {
        if (range.empty()) return true;
        const size_t half = range.size() / 2;
        const vec3 probe = patches_[range[half]].probe;
        return (probe != glm::clamp(probe, box.low, box.high) || visit(range[half])) &&
               (box.low[axis] > probe[axis] || search(range.first(half), (axis + 1) % 3, box, visit)) &&
               (box.high[axis] < probe[axis] || search(range.subspan(half + 1), (axis + 1) % 3, box, visit));
    }

    const std::vector<Patch>& patches_;
    std::vector<uint32_t> order_;
};

class Decals {
public:
    explicit Decals(Model& model) : model_(model), meshes_(placed_meshes(model)) {
        for_each_opaque([&](Primitive& primitive, const mat4& to_model) { add_patches(primitive, to_model); });
    }

    void lift() {
        const float size = max_component(bounds_.size());
        stack(find_overlaps(touching * size));
        const Triangle* next = triangles_.data();
        for_each_opaque([&](Primitive& primitive, const mat4& to_model) {
            std::vector<vec3> shifts;
            for (const uvec3 corners : primitive.triangles) {
                const int lifts = patches_[(next++)->patch].lifts;
                if (lifts == 0) continue;
                shifts.resize(primitive.vertices.positions.size());
                const vec3 normal = face_normal(primitive, corners);
                const float stretch = glm::length(mat3(to_model) * normal);
                if (!(stretch > 0)) continue;
                for (int i = 0; i < 3; ++i)
                    shifts[corners[i]] = normal * (static_cast<float>(lifts) * hair * size / stretch);
            }
            // A node that is flat at rest would need a shift that shows once a clip has grown it.
            Bounds own;
            for (size_t i = 0; i < shifts.size(); ++i) own.extend(primitive.vertices.positions[i]);
            for (size_t i = 0; i < shifts.size(); ++i) {
                if (glm::length(shifts[i]) < 0.02f * max_component(own.size()))
                    primitive.vertices.positions[i] += shifts[i];
            }
        });
    }

private:
    using Overlaps = std::vector<std::pair<uint32_t, uint32_t>>;

    // Glass must stay closed.
    template <class Visit>
    void for_each_opaque(const Visit& visit) {
        for (const PlacedMesh& placed : meshes_) {
            for (Primitive& primitive : placed.mesh->primitives) {
                if (model_.materials[primitive.material].transmission == 0) visit(primitive, placed.to_model);
            }
        }
    }

    void add_patches(const Primitive& primitive, const mat4& to_model) {
        Islands islands(primitive.vertices.positions.size());
        for (const uvec3 corners : primitive.triangles) islands.join(corners);
        constexpr uint32_t unseen = ~0U;
        std::vector<uint32_t> numbers(primitive.vertices.positions.size(), unseen);
        const bool mirrored = glm::determinant(mat3(to_model)) < 0;
        for (const uvec3 corners : primitive.triangles) {
            uint32_t& number = numbers[islands.root_of(corners.x)];
            if (number == unseen) {
                number = patches_.size();
                patches_.push_back({model_.materials[primitive.material].alpha_mode != AlphaMode::opaque});
            }
            Triangle& triangle = triangles_.emplace_back(Triangle{mat3(0), number});
            for (int i = 0; i < 3; ++i) {
                triangle.corners[i] =
                    transform_point(to_model, primitive.vertices.positions[corners[mirrored ? 2 - i : i]]);
                bounds_.extend(triangle.corners[i]);
            }
            Patch& patch = patches_[number];
            const float area = glm::length(triangle.area_vector());
            patch.area += area;
            if (!(area > patch.largest)) continue;
            patch.largest = area;
            // Off centre, so as not to fall on another's diagonal.
            patch.probe = triangle.corners * vec3(0.31f, 0.33f, 0.36f);
            patch.normal = triangle.area_vector() / area;
        }
    }

    static bool same_area(const Patch& a, const Patch& b) { return std::abs(a.area - b.area) < 0.01f * a.area; }

    // Pairs that face the same way, the lower first. A pair that stands back to back is parted at once.
    Overlaps find_overlaps(float tolerance) {
        const ProbeTree probes(patches_);
        Overlaps overlaps;
        for (const Triangle& triangle : triangles_) {
            const vec3 normal = unit_or(triangle.area_vector(), vec3(0));
            Bounds box;
            for (int i = 0; i < 3; ++i)
                box.extend(Bounds{triangle.corners[i] - tolerance, triangle.corners[i] + tolerance});
            int misses = 0;
            probes.within(box, [&](uint32_t index) {
                Patch &probed = patches_[index], &other = patches_[triangle.patch];
                const float cosine = glm::dot(normal, probed.normal);
                if (index == triangle.patch || std::abs(cosine) < 0.999f ||
                    !triangle.holds(probed.probe, normal, tolerance) || ++probed.contacts > most_contacts)
                    return ++misses < most_misses;
                if (cosine < 0 && same_area(probed, other)) probed.lifts = other.lifts = 1;
                if (cosine < 0) return true;
                // What has holes goes on top, then what is smaller, then what is drawn later.
                const bool on_top = probed.has_alpha != other.has_alpha ? probed.has_alpha
                                    : same_area(probed, other)          ? index > triangle.patch
                                                                        : probed.area < other.area;
                overlaps.emplace_back(on_top ? triangle.patch : index, on_top ? index : triangle.patch);
                return true;
            });
        }
        return overlaps;
    }

    void stack(const Overlaps& overlaps) {
        for (int round = 0; round < most_lifts; ++round) {
            for (const auto& [lower, upper] : overlaps) {
                patches_[upper].lifts = std::clamp(patches_[lower].lifts + 1, patches_[upper].lifts, most_lifts);
            }
        }
    }

    Model& model_;
    std::vector<PlacedMesh> meshes_;
    std::vector<Patch> patches_;
    std::vector<Triangle> triangles_;
    Bounds bounds_;
};

}  // namespace

void lift_decals(Model& model) { Decals(model).lift(); }

}  // namespace hoarfrost::inline assets
