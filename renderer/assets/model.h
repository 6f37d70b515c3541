#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "assets/material.h"
#include "assets/mesh.h"
#include "scene/scene.h"

namespace hoarfrost::inline assets {

struct Node {
    // Besides the usual way, FBX can multiply scales axis by axis, or leave the parent's out.
    enum class Inheritance { whole, scale_by_axis, no_scale };

    std::string name;
    int parent = -1;  // always earlier in the list
    vec3 translation{0};
    vec4 rotation{0, 0, 0, 1};  // a quaternion, xyzw
    vec3 scale{1};
    mat4 matrix{1};  // the local transform is translation * rotation * scale * matrix
    int mesh = -1;
    int skin = -1;
    std::vector<float> morph_weights;
    bool hidden = false;  // with all below it, unless a scene asks
    Inheritance inheritance = Inheritance::whole;
};

struct Skin {
    std::vector<int> joints;
    std::vector<mat4> inverse_bind;
};

struct Channel {
    enum class Target { translation, rotation, scale, weights, visibility };
    enum class Interpolation { step, linear, cubic };
    int node = 0;
    Target target = Target::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;
    std::vector<float> values;
    size_t first_weight = 0;

    // A cubic key is the slope coming in, the value and the slope going out.
    size_t rows_per_key() const { return interpolation == Interpolation::cubic ? 3 : 1; }
    size_t width() const { return values.size() / times.size() / rows_per_key(); }
};

// Cameras and lights look along their node's -Z, with +Y up.
struct ModelCamera {
    std::string name;
    int node = 0;
    float fov = 0;           // vertical, in degrees; 0 when orthographic
    float ortho_height = 0;  // in the node's units
};

struct ModelLight {
    int node = 0;
    LightType type = LightType::point;
    vec3 intensity{0};      // in our units: irradiance, or W/sr
    float inner_angle = 0;  // half angles, in radians
    float outer_angle = 0;
};

using ChannelValues = std::vector<std::vector<float>>;

// Moves the values of a material, light or camera. Its channels have no node or target.
template <class Thing>
struct Change {
    std::vector<Channel> channels;
    std::function<void(Thing&, const ChannelValues&)> apply;
};

struct Clip {
    std::string name;
    float duration = 0;
    std::vector<Channel> channels;
    // By their places in the model's lists.
    std::map<int, Change<Material>> materials;
    std::map<int, Change<ModelLight>> lights;
    std::map<int, Change<ModelCamera>> cameras;
};

struct Model {
    std::string source;          // the file, for messages
    std::string hash;            // of its file and side files; empty for a shape
    mat4 to_metres{1};           // parent of the root nodes: the file's units and axes to metres, Y up
    float mesh_unit = 1;         // what Godot multiplies its vertices by on import
    bool declares_sides = true;  // its format can call a material single-sided
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<std::string> variants;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<ModelCamera> cameras;
    std::vector<ModelLight> lights;
};

}  // namespace hoarfrost::inline assets
