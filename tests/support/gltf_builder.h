#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

namespace hoarfrost::testing {

// Makes a tiny glTF. Change `json` freely, then write `glb()` to a file:
//     GltfBuilder gltf;
//     gltf.add_quad()["material"] = gltf.add("materials", {{"name", "paint"}});
//     folder.write("quad.glb", gltf.glb());
class GltfBuilder {
public:
    using Json = nlohmann::json;

    Json json = {{"asset", {{"version", "2.0"}}}};
    std::string binary;

    // Appends to a top-level list, and returns the index.
    int add(const std::string& list, Json entry) {
        json[list].push_back(std::move(entry));
        return static_cast<int>(json[list].size()) - 1;
    }

    int add_view(std::string_view bytes) {
        const size_t offset = binary.size();
        binary.append(bytes).append(padding(bytes.size()), '\0');
        return add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
    }

    template <class Number>
    static std::string_view bytes_of(const std::vector<Number>& values) {
        return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)};
    }

    // `type` is SCALAR, VEC2, VEC3, VEC4 or MAT4.
    template <class Number = float>
    int add_accessor(const std::string& type, const std::vector<Number>& values, bool normalized = false) {
        const size_t components = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
        const int integer_type = (sizeof(Number) == 1   ? 5120
                                  : sizeof(Number) == 2 ? 5122
                                                        : 5124) +
                                 std::is_unsigned_v<Number>;
        return add("accessors", {{"bufferView", add_view(bytes_of(values))},
                                 {"componentType", std::is_integral_v<Number> ? integer_type : 5126},
                                 {"count", values.size() / components},
                                 {"normalized", normalized},
                                 {"type", type}});
    }

    // Embeds the bytes of an image file, and returns the texture's index.
    int add_texture(std::string_view image) {
        return add("textures", {{"source", add("images", {{"bufferView", add_view(image)}})}});
    }

    // Adds a mesh of one primitive and a node that shows it. Returns the primitive.
    Json& add_mesh(const std::vector<float>& positions, const std::vector<uint32_t>& indices) {
        Json primitive = {{"attributes", {{"POSITION", add_accessor("VEC3", positions)}}}};
        if (!indices.empty()) primitive["indices"] = add_accessor("SCALAR", indices);
        add("nodes", {{"mesh", add("meshes", {{"primitives", Json::array({primitive})}})}});
        return json["meshes"].back()["primitives"][0];
    }

    // A centred square, 1 across, that faces +Z and shows an image upright. It starts at the bottom left.
    Json& add_quad() {
        Json& primitive =
            add_mesh({-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0.5f, 0.5f, 0, -0.5f, 0.5f, 0}, {0, 1, 2, 0, 2, 3});
        primitive["attributes"]["NORMAL"] = add_accessor("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
        primitive["attributes"]["TEXCOORD_0"] = add_accessor("VEC2", {0, 1, 1, 1, 1, 0, 0, 0});
        return primitive;
    }

    // Adds a clip that moves one property of a node.
    void add_clip(const std::string& name, int node, const std::string& path, const std::vector<float>& times,
                  const std::vector<float>& values, const std::string& interpolation = "LINEAR") {
        const std::string type = path == "weights" ? "SCALAR" : path == "rotation" ? "VEC4" : "VEC3";
        const Json sampler = {{"input", add_accessor("SCALAR", times)},
                              {"output", add_accessor(type, values)},
                              {"interpolation", interpolation}};
        const Json channel = {{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}};
        add("animations", {{"name", name}, {"samplers", Json::array({sampler})}, {"channels", Json::array({channel})}});
    }

    // Adds a channel to the first clip that takes any property from one value to another in a second.
    void add_pointer(const std::string& pointer, const std::string& type, const std::vector<float>& values,
                     const std::string& interpolation = "LINEAR") {
        const Json sampler = {{"input", add_accessor("SCALAR", {0, 1})},
                              {"output", add_accessor(type, values)},
                              {"interpolation", interpolation}};
        Json& clip = json["animations"][0];
        const Json target = {{"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}};
        clip["channels"].push_back({{"sampler", clip["samplers"].size()}, {"target", target}});
        clip["samplers"].push_back(sampler);
    }

    std::string glb() const {
        Json whole = json;
        whole["buffers"][0]["byteLength"] = binary.size();
        std::string text = whole.dump();
        text.append(padding(text.size()), ' ');
        const auto word = [](size_t value) { return std::string(bytes_of(std::vector{static_cast<uint32_t>(value)})); };
        return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" + text +
               word(binary.size()) + "BIN" + '\0' + binary;
    }

private:
    static size_t padding(size_t size) { return (4 - size % 4) % 4; }
};

}  // namespace hoarfrost::testing
