#pragma once

#include <map>

#include <glm/gtc/quaternion.hpp>

#include "assets/fbx/document.h"
#include "assets/image_store.h"
#include "assets/phong_material.h"

// The steps of load_fbx, in the order that they run.
namespace hoarfrost::inline assets::fbx {

using glm::dquat;

// What lies round a node's translation, rotation and scale, and does not move.
class Pivots {
public:
    explicit Pivots(const Object& node);

    // From the node's Euler angles, in degrees.
    dquat turn(dvec3 angles) const;
    // Folds the pivots and the fixed rotations into the node's three parts.
    void place(dvec3 translation, const dquat& turned, dvec3 scale, Node& node) const;

private:
    dvec3 rotation_offset_, rotation_pivot_, scaling_offset_, scaling_pivot_;
    dquat before_{1, 0, 0, 0}, after_{1, 0, 0, 0};
    size_t order_ = 0;
};

// Blends from nothing through one or more morph targets, each of which is whole at its percentage.
struct BlendChannel {
    const Object* source;
    int node;
    size_t first_target;
    std::vector<double> percentages;

    std::vector<float> weights(double percent) const;
};

// Where the file's objects are in the model.
struct Places {
    std::vector<const Object*> sources;  // of the first nodes; those after them hold meshes and cameras
    std::map<const Object*, int> nodes;
    std::vector<BlendChannel> blend_channels;
};

// Fills the nodes, cameras, units and axes.
Places read_nodes(const Document& document, Model& model);

// A child with the geometric transform, which moves a node's mesh but not its other children.
Node mesh_holder(const Object& source, int parent);

// Reads each material when a mesh first uses it, so that a stray one's missing texture does no harm.
class Materials {
public:
    Materials(const Document& document, const Path& file, bool own_materials, AssetFiles& files, ImageStore& images,
              Model& model);

    // Null is a face with no material. Textures name their UV sets, which are looked up in `geometry`.
    int index_of(const Object* material, const Object& geometry);

    PhongMaterials list;

private:
    PhongMaterial describe(const Object& source, const Object& geometry) const;
    std::shared_ptr<const Texture> open(const PhongMap& map, TextureRole role);

    const Path& file_;
    ImageStore& images_;
    bool own_materials_, by_blender_, is_binary_;
    std::map<const Object*, int> indices_;
    std::map<std::string, const Record*> embedded_;  // by the name of the file that each was
};

// Fills the meshes and skins, and the morph weights.
void read_meshes(Materials& materials, Places& places, Model& model);

void read_takes(const Document& document, const Places& places, Model& model);

}  // namespace hoarfrost::inline assets::fbx
