#include "assets/fbx/load.h"

#include "assets/fbx/parts.h"

namespace hoarfrost::inline assets {

Model load_fbx(std::string bytes, const Path& file, const ModelOptions& options, AssetFiles& files,
               ImageStore& images) {
    Model model{.declares_sides = false};
    {
        // The file's bytes go before tangents take their memory.
        const std::string kept = std::move(bytes);
        const fbx::Document document(kept);
        fbx::Places places = fbx::read_nodes(document, model);
        fbx::Materials materials(document, file, options.own_materials, files, images, model);
        fbx::read_meshes(materials, places, model);
        fbx::read_takes(document, places, model);
    }
    for_each_primitive(model, clean_primitive);
    finish_model(model, options);
    return model;
}

}  // namespace hoarfrost::inline assets
