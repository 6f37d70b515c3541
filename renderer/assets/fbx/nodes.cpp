#include <algorithm>

#include "assets/checks.h"
#include "assets/fbx/parts.h"

namespace hoarfrost::inline assets::fbx {
namespace {

// The axes in the order that they apply, for each of FBX's rotation orders.
constexpr std::array<std::array<int, 3>, 6> axis_orders{
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

dquat from_euler(dvec3 degrees, size_t order = 0) {
    dquat turned(1, 0, 0, 0);
    for (const int axis : axis_orders[order])
        turned = glm::angleAxis(glm::radians(degrees[axis]), glm::dmat3(1)[axis]) * turned;
    return turned;
}

vec4 components(const dquat& rotation) { return {rotation.x, rotation.y, rotation.z, rotation.w}; }

mat4 to_metres(const Object& settings) {
    mat3 axes(0);
    const std::array<std::string, 3> keys{"CoordAxis", "UpAxis", "FrontAxis"};
    for (int ours = 0; ours < 3; ++ours) {
        const double theirs = settings.number(keys[ours], ours);
        axes[theirs >= 2 ? 2 : theirs >= 1 ? 1 : 0][ours] = settings.number(keys[ours] + "Sign", 1) < 0 ? -1 : 1;
    }
    const auto centimetres = static_cast<float>(settings.number("UnitScaleFactor", 1));
    if (glm::determinant(axes) == 0 || !(centimetres > 0)) refuse("the file declares impossible axes or units");
    return {axes * (centimetres / 100)};
}

Node read_node(const Object& source, int parent) {
    Node node{source.name, parent};
    const Pivots pivots(source);
    pivots.place(source.vector("Lcl Translation", dvec3(0)), pivots.turn(source.vector("Lcl Rotation", dvec3(0))),
                 source.vector("Lcl Scaling", dvec3(1)), node);
    node.hidden = source.number("Show", 1) == 0 || source.number("Visibility", 1) == 0;
    const double inheritance = source.number("InheritType", 1);
    if (inheritance == 0) node.inheritance = Node::Inheritance::scale_by_axis;
    if (inheritance == 2) node.inheritance = Node::Inheritance::no_scale;
    return node;
}

// In degrees. The aperture mode says which way the stored angle runs; 3 leaves it to the focal length.
double vertical_fov(const Object& camera) {
    constexpr double millimetres_per_inch = 25.4;
    const double mode = camera.number("ApertureMode", 1);
    if (mode == 0) return camera.number("FieldOfViewY", 40);
    if (mode == 2) return camera.number("FieldOfView", 40);
    const double half_width =
        mode == 3 ? camera.number("FilmWidth", 0.816) * millimetres_per_inch / 2 / camera.number("FocalLength", 35)
                  : std::tan(glm::radians(camera.number("FieldOfView", 40)) / 2);
    return glm::degrees(2 * std::atan(half_width * camera.number("AspectHeight", 1) / camera.number("AspectWidth", 1)));
}

// An FBX camera looks along +X.
void read_cameras(const Object& source, int node, Model& model) {
    for (const Object* camera : source.inputs_of("NodeAttribute", "Camera")) {
        const auto fov = static_cast<float>(vertical_fov(*camera));
        if (!(fov > 0 && fov < 180)) continue;
        model.cameras.push_back({source.name, static_cast<int>(model.nodes.size()), fov});
        model.nodes.push_back({.parent = node, .matrix = mat3(0, 0, 1, 0, 1, 0, -1, 0, 0)});
    }
}

}  // namespace

Pivots::Pivots(const Object& node)
    : rotation_offset_(node.vector("RotationOffset", dvec3(0))),
      rotation_pivot_(node.vector("RotationPivot", dvec3(0))),
      scaling_offset_(node.vector("ScalingOffset", dvec3(0))),
      scaling_pivot_(node.vector("ScalingPivot", dvec3(0))) {
    if (node.number("RotationActive", 1) == 0 || node.number("RotationSpaceForLimitOnly", 0) != 0) return;
    before_ = from_euler(node.vector("PreRotation", dvec3(0)));
    after_ = glm::conjugate(from_euler(node.vector("PostRotation", dvec3(0))));
    const double order = node.number("RotationOrder", 0);
    if (order > 0 && order < axis_orders.size()) order_ = static_cast<size_t>(order);
}

dquat Pivots::turn(dvec3 angles) const { return from_euler(angles, order_); }

void Pivots::place(dvec3 translation, const dquat& turned, dvec3 scale, Node& node) const {
    const dquat rotation = before_ * turned * after_;
    const dvec3 scaled_origin = scaling_offset_ + scaling_pivot_ - scale * scaling_pivot_;
    node.translation = translation + rotation_offset_ + rotation_pivot_ + rotation * (scaled_origin - rotation_pivot_);
    node.rotation = components(rotation);
    node.scale = scale;
}

Node mesh_holder(const Object& source, int parent) {
    glm::dmat4 matrix = glm::mat4_cast(from_euler(source.vector("GeometricRotation", dvec3(0))));
    const dvec3 scale = source.vector("GeometricScaling", dvec3(1));
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
    matrix[3] = glm::dvec4(source.vector("GeometricTranslation", dvec3(0)), 1);
    return {.parent = parent, .matrix = matrix};
}

Places read_nodes(const Document& document, Model& model) {
    model.to_metres = to_metres(document.settings);
    model.mesh_unit = glm::length(vec3(model.to_metres[0]));
    Places places{{&document.root()}, {{&document.root(), 0}}};
    model.nodes.push_back({document.root().name});
    for (int parent = 0; parent < std::ssize(places.sources); ++parent) {
        const Object& source = *places.sources[parent];
        const size_t first_child = model.nodes.size();
        for (const Object* child : source.inputs_of("Model")) {
            if (!places.nodes.emplace(child, places.sources.size()).second) continue;
            places.sources.push_back(child);
            const bool is_coarser_level = source.subtype() == "LodGroup" && model.nodes.size() > first_child;
            model.nodes.push_back(read_node(*child, parent));
            model.nodes.back().hidden |= is_coarser_level;
        }
    }
    for (int node = 0; node < std::ssize(places.sources); ++node) read_cameras(*places.sources[node], node, model);
    return places;
}

}  // namespace hoarfrost::inline assets::fbx
