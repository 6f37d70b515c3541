#include <cstddef>
#include <cstdint>

#include "assets/gltf/load.h"
#include "assets/pose.h"
#include "core/error.h"

namespace {

using namespace hoarfrost;

// Follows the indices that the loader vouches for, so that the sanitizer sees any that it should have refused.
void use(const Model& model, const Pose& pose) {
    Vertices posed;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (model.nodes[node].mesh < 0) continue;
        mirrors(model, node, pose);
        for (const Primitive& primitive : model.meshes.at(model.nodes[node].mesh).primitives) {
            deform(model, node, primitive, pose, posed);
            static_cast<void>(model.materials.at(primitive.material));
            for (const uvec3 corners : primitive.triangles) {
                static_cast<void>(posed.positions.at(glm::max(corners.x, glm::max(corners.y, corners.z))));
            }
        }
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    try {
        AssetFiles files;
        ImageStore images(files);
        const Model model =
            load_gltf({data, data + size}, "/nonexistent/fuzz/input.glb", {.all_tangents = true}, files, images);
        images.decode();
        use(model, pose_at(model, nullptr, 0));
        for (const Clip& clip : model.clips) use(model, pose_at(model, &clip, clip.duration / 3));
    } catch (const InputError&) {
        // Refusing is the right answer to most inputs.
    }
    return 0;
}
