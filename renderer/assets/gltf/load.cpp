#include "assets/gltf/load.h"

#include "assets/gltf/parts.h"
#include "assets/postprocess.h"

namespace hoarfrost::inline assets {

Model load_gltf(std::string bytes, const Path& file, const ModelOptions& options, AssetFiles& files,
                ImageStore& images) {
    Model model;
    {
        // The file's bytes go before tangents take their memory.
        const gltf::Document document(std::move(bytes), file, files);
        const gltf::Places places = gltf::read_hierarchy(document, model);
        const auto uv_sources = gltf::read_materials(document, options.own_materials ? &images : nullptr, model);
        gltf::read_animations(document, places, model);
        gltf::read_meshes(document, uv_sources, model);
    }
    finish_model(model, options);
    return model;
}

}  // namespace hoarfrost::inline assets
