#pragma once

#include <atomic>
#include <deque>
#include <string>
#include <string_view>

#include "assets/asset_files.h"
#include "assets/gltf/values.h"

namespace hoarfrost::inline assets::gltf {

// In a file of its own, or else embedded.
struct ImageSource {
    std::string uri;
    std::string_view bytes;
    std::string extension;
};

// A parsed file with its binary data. No index in `root` has been checked.
class Document {
public:
    Document(std::string bytes, Path path, AssetFiles& files);

    // Call before allocating `count` things of `size` bytes on the file's word. Safe from any thread.
    void charge(size_t count, size_t size) const;

    // An entry of one of the file's top-level lists.
    const Json& entry(const char* key, int index, const char* kind) const { return item(list(root, key), index, kind); }

    Path file;
    Json root;
    std::vector<std::string_view> views;  // in bounds, and decompressed
    std::vector<ImageSource> images;

private:
    std::string_view keep(std::string bytes);
    std::vector<std::string_view> read_buffers(std::string_view binary_chunk, AssetFiles& files);
    void resolve_views(const std::vector<std::string_view>& buffers);

    std::deque<std::string> storage_;
    size_t allowance_ = 0;
    mutable std::atomic<size_t> charged_ = 0;
};

// `length` bytes from `offset`, which must lie within `bytes`.
std::string_view slice(std::string_view bytes, size_t offset, size_t length, const char* kind);

}  // namespace hoarfrost::inline assets::gltf
