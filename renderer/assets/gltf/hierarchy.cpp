#include "assets/gltf/accessor.h"
#include "assets/gltf/parts.h"

namespace hoarfrost::inline assets::gltf {
namespace {

class HierarchyReader {
public:
    HierarchyReader(const Document& document, Model& model)
        : document_(document), nodes_(list(document.root, "nodes")), model_(model) {}

    Places read() {
        order_nodes();
        const std::vector<bool> shown = nodes_in_scene();
        for (size_t i = 0; i < order_.size(); ++i) {
            const Json& source = nodes_[order_[i]];
            const int node = static_cast<int>(i);
            naming_errors(fmt::format("node {}", order_[i]), [&] {
                read_transform(source, model_.nodes[i]);
                if (!shown[i]) return;
                model_.nodes[i].hidden = !flag(member(extension(source, "KHR_node_visibility"), "visible"), true);
                add_camera(source, node);
                add_light(source, node);
                read_mesh(source, model_.nodes[i]);
                read_instances(source, node);
            });
        }
        for (const Json& skin : list(document_.root, "skins")) model_.skins.push_back(read_skin(skin));
        return std::move(places_);
    }

private:
    // Parents come first. Whatever no root leads to is in a cycle, or hangs from one.
    void order_nodes() {
        std::vector<int> parents(nodes_.size(), -1);
        for (size_t i = 0; i < parents.size(); ++i) {
            for (const Json& child : list(nodes_[i], "children")) {
                int& parent = item(parents, integer(child), "node");
                if (parent != -1) refuse("node {} has two parents, or is in a cycle", integer(child));
                parent = static_cast<int>(i);
            }
        }
        for (size_t i = 0; i < parents.size(); ++i) {
            if (parents[i] == -1) order_.push_back(static_cast<int>(i));
        }
        std::vector<int>& places = places_.nodes;
        places.assign(parents.size(), -1);
        for (size_t place = 0; place < order_.size(); ++place) {
            const int index = order_[place];
            places[index] = static_cast<int>(place);
            model_.nodes.push_back(
                {text(member(nodes_[index], "name")), parents[index] < 0 ? -1 : places[parents[index]]});
            for (const Json& child : list(nodes_[index], "children")) order_.push_back(integer(child));
        }
        const auto lost = std::ranges::find(places, -1);
        if (lost != places.end()) refuse("the parents of node {} form a cycle", lost - places.begin());
    }

    std::vector<bool> nodes_in_scene() const {
        const bool has_scenes = !list(document_.root, "scenes").empty();
        std::vector<bool> shown(order_.size(), !has_scenes);
        if (!has_scenes) return shown;
        const int scene = integer(member(document_.root, "scene"));
        for (const Json& node : list(document_.entry("scenes", scene == -1 ? 0 : scene, "scene"), "nodes")) {
            shown[item(places_.nodes, integer(node), "node")] = true;
        }
        for (size_t i = 0; i < shown.size(); ++i) {
            const int parent = model_.nodes[i].parent;
            if (parent >= 0 && shown[parent]) shown[i] = true;
        }
        return shown;
    }

    static void read_transform(const Json& source, Node& node) {
        const Json& matrix = list(source, "matrix");
        if (matrix.empty()) {
            node.translation = numbers(member(source, "translation"), node.translation);
            node.rotation = numbers(member(source, "rotation"), node.rotation);
            node.scale = numbers(member(source, "scale"), node.scale);
            return;
        }
        if (matrix.size() != 16) refuse("a matrix has {} numbers, not 16", matrix.size());
        for (int i = 0; i < 16; ++i) {
            if (i % 4 != 3) node.matrix[i / 4][i % 4] = number(matrix[i], 0);
        }
    }

    void read_mesh(const Json& source, Node& node) {
        node.mesh = integer(member(source, "mesh"));
        if (node.mesh == -1) return;
        const Json& mesh = document_.entry("meshes", node.mesh, "mesh");
        node.skin = integer(member(source, "skin"));
        if (node.skin != -1) document_.entry("skins", node.skin, "skin");
        size_t targets = 0;
        for (const Json& primitive : list(mesh, "primitives"))
            targets = std::max(targets, list(primitive, "targets").size());
        document_.charge(targets, sizeof(float));
        node.morph_weights.resize(targets);
        const Json& weights = list(list(source, "weights").empty() ? mesh : source, "weights");
        for (size_t i = 0; i < std::min(targets, weights.size()); ++i) node.morph_weights[i] = number(weights[i], 0);
    }

    void read_instances(const Json& source, int parent) {
        const Json& attributes = member(extension(source, "EXT_mesh_gpu_instancing"), "attributes");
        Node& holder = model_.nodes[parent];
        if (holder.mesh == -1 || attributes.empty()) return;
        size_t count = 0;
        for (const Json& accessor : attributes)
            count = std::max(count, open_accessor(document_, integer(accessor)).count);
        const Node instance{.name = holder.name,
                            .parent = parent,
                            .mesh = std::exchange(holder.mesh, -1),
                            .morph_weights = std::exchange(holder.morph_weights, {})};
        document_.charge(count, 4 * (sizeof(Node) + instance.name.size() + instance.morph_weights.size()));
        const size_t first = model_.nodes.size();
        model_.nodes.resize(first + count, instance);
        const auto spread = [&]<class Vector>(const char* key, Vector Node::* field) {
            if (!attributes.contains(key)) return;
            const auto values =
                read_array<std::vector<Vector>>(document_, open_accessor(document_, integer(member(attributes, key))));
            if (values.size() != count) refuse("{} has {} elements for {} instances", key, values.size(), count);
            for (size_t i = 0; i < count; ++i) model_.nodes[first + i].*field = values[i];
        };
        spread("TRANSLATION", &Node::translation);
        spread("ROTATION", &Node::rotation);
        spread("SCALE", &Node::scale);
    }

    void add_camera(const Json& source, int node) {
        const int index = integer(member(source, "camera"));
        if (index == -1) return;
        const Json& values = document_.entry("cameras", index, "camera");
        ModelCamera camera{text(member(model_.nodes[node].name.empty() ? values : source, "name")), node};
        read_camera(values, camera);
        if (camera.ortho_height == 0 && camera.fov == 0) return;
        places_.cameras.push_back(index);
        model_.cameras.push_back(camera);
    }

    void add_light(const Json& source, int node) {
        const Json& reference = extension(source, "KHR_lights_punctual");
        if (!reference.is_object()) return;
        places_.lights.push_back(integer(member(reference, "light")));
        read_light(item(lights_of(document_), places_.lights.back(), "light"),
                   model_.lights.emplace_back(ModelLight{node}));
    }

    Skin read_skin(const Json& source) const {
        Skin skin;
        for (const Json& joint : list(source, "joints"))
            skin.joints.push_back(item(places_.nodes, integer(joint), "joint node"));
        if (const int matrices = integer(member(source, "inverseBindMatrices")); matrices != -1) {
            skin.inverse_bind = read_array<std::vector<mat4>>(document_, open_accessor(document_, matrices));
            if (skin.inverse_bind.size() < skin.joints.size()) refuse("a skin has too few inverse bind matrices");
        }
        skin.inverse_bind.resize(skin.joints.size(), mat4(1));
        return skin;
    }

    const Document& document_;
    const Json& nodes_;
    Model& model_;
    std::vector<int> order_;  // the file's number of each of our nodes
    Places places_;
};

}  // namespace

void read_camera(const Json& source, ModelCamera& camera) {
    if (text(member(source, "type")) == "orthographic") {
        const float height = 2 * std::abs(number(member(member(source, "orthographic"), "ymag"), 0));
        if (height > 0) camera.ortho_height = height;
    } else {
        const float fov = glm::degrees(number(member(member(source, "perspective"), "yfov"), 0));
        if (fov > 0 && fov < 180) camera.fov = fov;
    }
}

void read_light(const Json& source, ModelLight& light) {
    constexpr float lumens_per_watt = 683;
    const vec3 intensity =
        numbers(member(source, "color"), vec3(1)) * (number(member(source, "intensity"), 1) / lumens_per_watt);
    light.intensity = glm::clamp(intensity, 0.0f, max_coordinate);
    const std::string& type = text(member(source, "type"));
    if (type == "directional") {
        light.type = LightType::sun;
    } else if (type == "spot") {
        const Json& cone = member(source, "spot");
        light.type = LightType::spot;
        light.outer_angle = std::clamp(number(member(cone, "outerConeAngle"), pi / 4), 0.0f, pi / 2);
        light.inner_angle = std::clamp(number(member(cone, "innerConeAngle"), 0), 0.0f, light.outer_angle);
    } else if (type != "point") {
        refuse("'{}' is not a glTF light type", type);
    }
}

Places read_hierarchy(const Document& document, Model& model) { return HierarchyReader(document, model).read(); }

}  // namespace hoarfrost::inline assets::gltf
