#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scene/material_spec.h"

namespace hoarfrost::inline scene {

enum class Shape { plane, box, sphere, cylinder, torus };
enum class UpAxis { x, y, z };

inline std::vector<std::string> choices(Shape /*tag*/) { return {"plane", "box", "sphere", "cylinder", "torus"}; }
inline std::vector<std::string> choices(UpAxis /*tag*/) { return {"x", "y", "z"}; }

// The best format first.
inline constexpr std::array model_extensions{".glb", ".gltf", ".fbx", ".dae", ".obj", ".ply", ".stl"};

struct ClipSpec {
    std::string clip;  // a name or an index; empty plays the first
    Animated<float> speed{1};
    Animated<float> offset{0};  // seconds into the clip at frame 1
    bool loop = true;
    bool in_place = false;
    std::optional<float> start;  // of a later clip: the frame at which it takes over
    float blend = 5;             // frames
    std::vector<ClipSpec> then;
};

struct NodeSpec {
    Animated<bool> visible{true};
    Animated<vec3> position{vec3(0)};
    Animated<vec3> rotation{vec3(0)};
    Animated<vec3> scale{vec3(1)};
    std::optional<MaterialSpec> material;
    std::vector<LayerSpec> layers;

    bool places() const { return position.given || rotation.given || scale.given; }
    bool moves() const { return position.moves() || rotation.moves() || scale.moves(); }
};

// A shape, a model or, with neither, a group.
struct ObjectSpec {
    std::string name;
    std::string where;  // "file:line:column", for mistakes that show only once the model is read
    Animated<bool> visible{true};
    std::optional<Shape> shape;
    Animated<vec3> size{vec3(1)};
    std::optional<Path> mesh;
    std::optional<float> units;  // metres in one unit of the file
    std::optional<UpAxis> up_axis;
    std::string variant;
    std::optional<ClipSpec> animation;
    bool lights = true;  // use the lights in the file
    std::optional<NormalFormat> normal_format;
    std::optional<bool> nearest;
    std::vector<std::pair<std::string, NodeSpec>> nodes;  // by pattern; a later one wins
    Animated<vec3> position{vec3(0)};
    Animated<vec3> rotation{vec3(0)};
    Animated<vec3> scale{vec3(1)};
    std::optional<MaterialSpec> material;                         // replaces all of the model's
    std::vector<std::pair<std::string, MaterialSpec>> materials;  // overrides, by the model's material names
    std::vector<LayerSpec> layers;                                // a group's cover its children
    bool shadows = true;
    bool shadow_catcher = false;  // fades out towards the edge of its `size`
    std::vector<ObjectSpec> children;

    bool moves() const { return position.moves() || rotation.moves() || scale.moves() || size.moves(); }
};

}  // namespace hoarfrost::inline scene
