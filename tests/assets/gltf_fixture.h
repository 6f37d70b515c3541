#pragma once

#include "fixture.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {

using Json = GltfBuilder::Json;

// Starts with one quad.
class Gltf : public Assets {
protected:
    const Model& load(const ModelOptions& options = {}) { return Assets::load("model.glb", gltf.glb(), options); }

    void add_attribute(const std::string& name, const std::string& type, const std::vector<float>& values) {
        quad["attributes"][name] = gltf.add_accessor(type, values);
    }

    // Gives the quad a material, in which texture 0 is a flat normal map.
    void paint(std::string_view material) {
        gltf.add_texture(encode_image("a.png", 1, 3, {0.5f, 0.5f, 1}));
        quad["material"] = gltf.add("materials", Json::parse(material));
    }

    // Expects the model to be refused with the value at `pointer` changed.
    void expect_refused_with(const std::string& pointer, std::string_view value, const std::string& cause) {
        GltfBuilder changed = gltf;
        changed.json[Json::json_pointer(pointer)] = Json::parse(value);
        SCOPED_TRACE(pointer);
        expect_refused("bad.glb", changed.glb(), cause);
    }

    GltfBuilder gltf;
    Json& quad = gltf.add_quad();
};

}  // namespace hoarfrost::testing
