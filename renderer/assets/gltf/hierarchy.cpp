#include "assets/gltf/accessor.h"
#include "assets/gltf/parts.h"
#include "assets/gltf/values.h"

namespace hoarfrost::gltf {
namespace {

constexpr float lumens_per_watt = 683;

class HierarchyReader {
public:
    HierarchyReader(const Document& document, Model& model)
        : document_(document), root_(document.root), model_(model) {}

    void read() {
        order_nodes();
        const std::vector<bool> shown = shown_nodes();
        for (size_t i = 0; i < order_.size(); ++i) {
            const tinygltf::Node& source = root_.nodes[order_[i]];
            const int node = static_cast<int>(i);
            naming_errors(fmt::format("node {}", order_[i]), [&] {
                read_transform(source, model_.nodes[i]);
                if (!shown[i]) return;
                const Value& visible = member(member(source.extensions, "KHR_node_visibility"), "visible");
                model_.nodes[i].hidden = visible.IsBool() && !visible.Get<bool>();
                read_camera(source, node);
                read_light(source, node);
                read_mesh(source, model_.nodes[i]);
                read_instances(source, node);
            });
        }
        for (const tinygltf::Skin& skin : root_.skins) model_.skins.push_back(read_skin(skin));
        for (const tinygltf::Animation& animation : root_.animations) {
            Clip& clip = model_.clips.emplace_back(Clip{animation.name});
            naming_errors(fmt::format("animation {}", model_.clips.size() - 1), [&] {
                for (const auto& channel : animation.channels) read_channel(animation, channel, clip);
            });
        }
    }

private:
    // Parents come first. Whatever no root leads to is in a cycle, or hangs from one.
    void order_nodes() {
        std::vector<int> parents(root_.nodes.size(), -1);
        for (size_t i = 0; i < parents.size(); ++i) {
            for (const int child : root_.nodes[i].children) {
                int& parent = item(parents, child, "node");
                if (parent != -1) refuse("node {} has two parents, or is in a cycle", child);
                parent = static_cast<int>(i);
            }
        }
        for (size_t i = 0; i < parents.size(); ++i) {
            if (parents[i] == -1) order_.push_back(static_cast<int>(i));
        }
        places_.assign(parents.size(), -1);
        for (size_t place = 0; place < order_.size(); ++place) {
            const int index = order_[place];
            const tinygltf::Node& source = root_.nodes[index];
            places_[index] = static_cast<int>(place);
            model_.nodes.push_back({source.name, parents[index] < 0 ? -1 : places_[parents[index]]});
            order_.insert(order_.end(), source.children.begin(), source.children.end());
        }
        const auto lost = std::ranges::find(places_, -1);
        if (lost != places_.end()) refuse("the parents of node {} form a cycle", lost - places_.begin());
    }

    std::vector<bool> shown_nodes() const {
        std::vector<bool> shown(order_.size(), root_.scenes.empty());
        if (root_.scenes.empty()) return shown;
        for (const int node : item(root_.scenes, root_.defaultScene == -1 ? 0 : root_.defaultScene, "scene").nodes) {
            shown[item(places_, node, "node")] = true;
        }
        for (size_t i = 0; i < shown.size(); ++i) {
            const int parent = model_.nodes[i].parent;
            if (parent >= 0 && shown[parent]) shown[i] = true;
        }
        return shown;
    }

    static void read_transform(const tinygltf::Node& source, Node& node) {
        node.translation = numbers(source.translation, node.translation);
        node.rotation = numbers(source.rotation, node.rotation);
        node.scale = numbers(source.scale, node.scale);
        if (source.matrix.empty()) return;
        if (source.matrix.size() != 16) refuse("a matrix has {} numbers, not 16", source.matrix.size());
        for (int i = 0; i < 16; ++i) {
            if (i % 4 != 3) node.matrix[i / 4][i % 4] = to_float(source.matrix[i]);
        }
    }

    void read_mesh(const tinygltf::Node& source, Node& node) {
        if (source.mesh == -1) return;
        const tinygltf::Mesh& mesh = item(root_.meshes, source.mesh, "mesh");
        if (source.skin != -1) item(root_.skins, source.skin, "skin");
        node.mesh = source.mesh;
        node.skin = source.skin;
        size_t targets = 0;
        for (const tinygltf::Primitive& primitive : mesh.primitives)
            targets = std::max(targets, primitive.targets.size());
        document_.charge(targets, sizeof(float));
        node.morph_weights.resize(targets);
        const std::vector<double>& weights = source.weights.empty() ? mesh.weights : source.weights;
        for (size_t i = 0; i < std::min(targets, weights.size()); ++i) node.morph_weights[i] = to_float(weights[i]);
    }

    void read_instances(const tinygltf::Node& source, int parent) {
        const Value& attributes = member(member(source.extensions, "EXT_mesh_gpu_instancing"), "attributes");
        if (source.mesh == -1 || attributes.Size() == 0) return;
        size_t count = 0;
        for (const std::string& key : attributes.Keys()) {
            count = std::max(count, open_accessor(document_, integer(member(attributes, key))).count);
        }
        Node& holder = model_.nodes[parent];
        const Node instance{.name = holder.name,
                            .parent = parent,
                            .mesh = std::exchange(holder.mesh, -1),
                            .morph_weights = std::exchange(holder.morph_weights, {})};
        document_.charge(count, 4 * (sizeof(Node) + instance.name.size() + instance.morph_weights.size()));
        const size_t first = model_.nodes.size();
        model_.nodes.resize(first + count, instance);
        const auto spread = [&]<class Vector>(const char* key, Vector Node::*field) {
            if (!attributes.Has(key)) return;
            const auto values =
                read_array<std::vector<Vector>>(document_, open_accessor(document_, integer(member(attributes, key))));
            if (values.size() != count) refuse("{} has {} elements for {} instances", key, values.size(), count);
            for (size_t i = 0; i < count; ++i) model_.nodes[first + i].*field = values[i];
        };
        spread("TRANSLATION", &Node::translation);
        spread("ROTATION", &Node::rotation);
        spread("SCALE", &Node::scale);
    }

    void read_camera(const tinygltf::Node& source, int node) {
        if (source.camera == -1) return;
        const tinygltf::Camera& camera = item(root_.cameras, source.camera, "camera");
        ModelCamera result{source.name.empty() ? camera.name : source.name, node};
        if (camera.type == "orthographic") {
            result.ortho_height = 2 * std::abs(to_float(camera.orthographic.ymag));
        } else {
            result.fov = glm::degrees(to_float(camera.perspective.yfov));
        }
        if (result.ortho_height > 0 || (result.fov > 0 && result.fov < 180)) model_.cameras.push_back(result);
    }

    void read_light(const tinygltf::Node& source, int node) {
        const Value& reference = member(source.extensions, "KHR_lights_punctual");
        if (!reference.IsObject()) return;
        const tinygltf::Light& light = item(root_.lights, integer(member(reference, "light")), "light");
        const vec3 intensity = numbers(light.color, vec3(1)) * (to_float(light.intensity) / lumens_per_watt);
        ModelLight result{.node = node, .intensity = glm::clamp(intensity, 0.0f, max_coordinate)};
        if (light.type == "directional") {
            result.type = LightType::sun;
        } else if (light.type == "spot") {
            result.type = LightType::spot;
            result.outer_angle = std::clamp(to_float(light.spot.outerConeAngle), 0.0f, pi / 2);
            result.inner_angle = std::clamp(to_float(light.spot.innerConeAngle), 0.0f, result.outer_angle);
        } else if (light.type != "point") {
            refuse("'{}' is not a glTF light type", light.type);
        }
        model_.lights.push_back(result);
    }

    Skin read_skin(const tinygltf::Skin& source) const {
        Skin skin;
        for (const int joint : source.joints) skin.joints.push_back(item(places_, joint, "joint node"));
        if (source.inverseBindMatrices != -1) {
            skin.inverse_bind =
                read_array<std::vector<mat4>>(document_, open_accessor(document_, source.inverseBindMatrices));
            if (skin.inverse_bind.size() < skin.joints.size()) refuse("a skin has too few inverse bind matrices");
        }
        skin.inverse_bind.resize(skin.joints.size(), mat4(1));
        return skin;
    }

    void read_channel(const tinygltf::Animation& animation, const tinygltf::AnimationChannel& source,
                      Clip& clip) const {
        static const std::map<std::string, Channel::Target> targets{{"translation", Channel::Target::translation},
                                                                    {"rotation", Channel::Target::rotation},
                                                                    {"scale", Channel::Target::scale},
                                                                    {"weights", Channel::Target::weights}};
        // glTF asks that a channel without a node be ignored.
        if (source.target_node < 0 || !targets.contains(source.target_path)) return;
        Channel channel{item(places_, source.target_node, "node"), targets.at(source.target_path)};
        size_t width = channel.target == Channel::Target::rotation ? 4 : 3;
        if (channel.target == Channel::Target::weights) width = model_.nodes[channel.node].morph_weights.size();
        if (width == 0) return;

        const tinygltf::AnimationSampler& sampler = item(animation.samplers, source.sampler, "sampler");
        if (sampler.interpolation == "STEP") channel.interpolation = Channel::Interpolation::step;
        if (sampler.interpolation == "CUBICSPLINE") {
            channel.interpolation = Channel::Interpolation::cubic;
            width *= 3;
        }
        channel.times = read_array<std::vector<float>>(document_, open_accessor(document_, sampler.input));
        const Accessor output = open_accessor(document_, sampler.output);
        const size_t values = output.count * output.components;
        if (values == 0 || values != channel.times.size() * width) {
            refuse("a channel has {} values for {} keys of {}", values, channel.times.size(), width);
        }
        document_.charge(values, sizeof(float));
        channel.values.resize(values);
        output.copy_to(channel.values.data(), output.components);
        clip.channels.push_back(std::move(channel));
    }

    const Document& document_;
    const tinygltf::Model& root_;
    Model& model_;
    std::vector<int> order_;   // the file's number of each of our nodes
    std::vector<int> places_;  // our number of each of the file's nodes
};

}  // namespace

void read_hierarchy(const Document& document, Model& model) { HierarchyReader(document, model).read(); }

}  // namespace hoarfrost::gltf
