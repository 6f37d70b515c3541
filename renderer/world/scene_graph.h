#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "assets/library.h"
#include "assets/pose.h"

namespace hoarfrost::inline world {

class SurfaceEffect;

// An object of the scene with its model, which a group lacks.
struct SceneObject {
    const ObjectSpec* spec = nullptr;
    int parent = -1;
    std::string name;
    std::shared_ptr<const Model> model;
    std::vector<const Clip*> clips;          // in the order that they play
    const Clip* clip = nullptr;              // the first
    const MaterialSpec* material = nullptr;  // its own or its group's, in place of the model's
    std::map<std::string, std::vector<const MaterialSpec*>> overrides;  // by the name of the model's material
    std::vector<bool> shown;                                            // for each node
    std::vector<std::vector<const NodeSpec*>>
        node_specs;  // for each node, those that match it; empty if there are none
    std::shared_ptr<const Pose> rest;
    bool moves = false;     // as a whole
    bool blinks = false;    // it or a group above it has keys on `visible`
    bool is_posed = false;  // its pose changes
};

// One primitive of one node of an object.
struct Instance {
    int object = 0;
    int node = 0;
    int mesh_id = 0;
    int material = 0;
    const Primitive* primitive = nullptr;
    std::shared_ptr<const Vertices> skinned_rest;  // in model space, when a skin or morphs shape the primitive
    bool node_moves = false;
    bool deforms = false;
    int shell = -1;  // for a copy that carries a layer of the primitive's, that layer's place among them
    const SurfaceEffect* shaper = nullptr;  // its material, if that moves vertices

    bool is_displaced() const { return shell >= 0 || shaper != nullptr; }
    const Vertices& rest() const { return skinned_rest ? *skinned_rest : primitive->vertices; }
};

// All that the scene lays on an instance, from the bottom up.
struct Coating {
    struct Laid {
        const LayerSpec* layer;
        int owner;  // the object that it was put on
    };

    const MaterialSpec* replacement = nullptr;
    std::vector<const MaterialSpec*> overrides;
    const LayerSpec* shader = nullptr;  // in place of what those make
    std::vector<Laid> layers;
    std::vector<int> shells;  // the places that the layers which need one had among all
};

// Where every object is at one time.
struct ScenePose {
    std::vector<mat4> to_world;  // from the model's space, in metres
    std::vector<vec3> sizes;     // of shapes
    std::vector<std::shared_ptr<const Pose>> poses;
};

// The scene's objects, flattened, with their models read.
class SceneGraph {
public:
    SceneGraph(const Scene& scene, AssetLibrary& assets);

    const std::vector<SceneObject>& objects() const { return objects_; }
    const std::vector<Instance>& instances() const { return instances_; }
    bool moves() const;

    // With `full_grown`, every scale and size is that of its largest key.
    ScenePose at(double frame, bool full_grown = false) const;
    // The clip at a frame, after the one that it fades in over, if any.
    std::vector<Playing> playing(const SceneObject& object, double frame) const;
    Coating coating_of(const Instance& instance) const;
    bool is_visible(int object, double frame) const;

    // From an instance's vertices to its object's model space, in this moment's pose or at rest.
    mat4 to_model(const Instance& instance, const ScenePose& scene_pose, bool at_rest = false) const;
    mat4 to_world(const Instance& instance, const ScenePose& scene_pose) const;

    // The instance's vertices in this moment, before any displacement. Those that deform are written to `storage`.
    const Vertices& vertices(const Instance& instance, const ScenePose& scene_pose, Vertices& storage) const;

private:
    struct Loading;
    void add(const ObjectSpec& spec, int parent, Loading& loading);
    void add_instances(int object_index, Loading& loading);
    void add_with_shells(Instance instance, Loading& loading);
    // Those that match the instance's node or one above it, from the top down.
    std::vector<const NodeSpec*> node_specs_of(const Instance& instance) const;

    float fps_;
    std::vector<SceneObject> objects_;
    std::vector<Instance> instances_;
};

}  // namespace hoarfrost::inline world
