#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "assets/library.h"

namespace hoarfrost {

std::string lower_case(std::string text);
std::string percent_decoded(std::string_view text);

// Finds the files that models name, lists those that were read, and shares their textures.
class AssetFiles {
public:
    std::string read(const Path& file);
    void note(const Path& file);
    const std::vector<Path>& files_read() const { return read_; }

    // The file that `model` means by `name`, which may be a Windows path or a URI, or in the wrong case.
    std::optional<Path> find(const Path& model, const std::string& name);
    // The same, but a missing one is an error that calls it a `kind`.
    Path require(const Path& model, const std::string& name, const char* kind, const char* way_out = "");
    Path require_for_material(const Path& model, const std::string& name, const char* kind) {
        return require(model, name, kind, ", or give the object a 'material' in a scene file");
    }

private:
    friend class TextureBatch;
    std::optional<Path> find_ignoring_case(Path folder, const Path& relative);

    std::vector<Path> read_;
    std::set<Path> noted_;
    std::map<Path, std::map<std::string, Path>> listings_;
    std::map<std::pair<Path, TextureRole>, std::shared_ptr<const Texture>> textures_;
};

// Hands out textures at once and fills them later, all in parallel.
class TextureBatch {
public:
    explicit TextureBatch(AssetFiles& files) : files_(files) {}

    std::shared_ptr<const Texture> from_file(const Path& file, TextureRole role);
    // `name` tells the model's images apart, and `bytes` must last until `decode`.
    std::shared_ptr<const Texture> from_memory(std::string_view bytes, const std::string& name, TextureRole role);
    void decode();

private:
    struct Job {
        std::shared_ptr<Texture> texture = std::make_shared<Texture>();
        std::optional<std::string_view> bytes;
    };
    AssetFiles& files_;
    std::map<std::pair<Path, TextureRole>, Job> jobs_;
};

}  // namespace hoarfrost
