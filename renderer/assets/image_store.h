#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "assets/asset_files.h"
#include "assets/library.h"

namespace hoarfrost::inline assets {

// Hands out images at once and fills them only when asked, all in parallel: a job with nothing to trace needs only
// their hashes.
class ImageStore {
public:
    explicit ImageStore(AssetFiles& files) : files_(files) {}

    // `model` is the file that names the image, if any.
    std::shared_ptr<const Texture> from_file(const Path& file, TextureRole role, const Path& model = {});
    // The image that a model, or its material library, calls `name`. One that cannot be found holds the mistake.
    std::shared_ptr<const Texture> named(const std::string& name, TextureRole role, const Path& model,
                                         const Path& library = {});
    // Equal bytes are one image. `name` is for messages, and a first guess at the format.
    std::shared_ptr<const Texture> from_memory(std::string_view bytes, const std::string& name, TextureRole role,
                                               const Path& model);
    std::shared_ptr<const Image> environment(const Path& file);

    // Notes a use of each file asked for since the last call, in that order.
    void note_uses();
    // Throws InputError naming every bad image, or IoError if a file has changed since its use was noted.
    void decode();

private:
    struct Source {
        Path model;
        std::string name;
        std::optional<std::string> bytes;  // of an embedded image, until it is decoded
        std::function<void(std::string_view bytes)> fill;
    };

    std::shared_ptr<const Texture> add_texture(Source source, TextureRole role);

    AssetFiles& files_;
    std::map<std::pair<std::string, TextureRole>, std::shared_ptr<const Texture>> textures_, embedded_;
    std::map<Path, std::shared_ptr<const Image>> environments_;
    std::map<std::string, std::string> hashes_;
    std::vector<std::string> unnoted_;
    std::vector<Source> undecoded_;
};

}  // namespace hoarfrost::inline assets
