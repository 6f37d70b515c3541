#define TINYGLTF_IMPLEMENTATION
#include "assets/gltf/document.h"

#include <cstring>
#include <set>

#include "assets/checks.h"
#include "assets/gltf/compression.h"
#include "assets/parallel.h"
#include "core/log.h"

namespace hoarfrost::gltf {
namespace {

using Json = nlohmann::json;

uint32_t word_at(std::string_view bytes, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, slice(bytes, offset, sizeof word, "GLB header").data(), sizeof word);
    return word;
}

struct Chunks {
    std::string_view json, binary;
};

Chunks split(std::string_view bytes) {
    if (!bytes.starts_with("glTF")) return {bytes};
    if (word_at(bytes, 4) != 2) refuse("GLB version {} is not supported; export glTF 2.0", word_at(bytes, 4));
    bytes = slice(bytes, 0, word_at(bytes, 8), "GLB content");
    Chunks chunks{slice(bytes, 20, word_at(bytes, 12), "JSON chunk")};
    const size_t next = 20 + chunks.json.size();
    if (next + 8 <= bytes.size() && bytes.substr(next + 4, 3) == "BIN") {
        chunks.binary = slice(bytes, next + 8, word_at(bytes, next), "binary chunk");
    }
    return chunks;
}

// Drops application data and bounds the depth, because tinygltf copies both recursively. It also takes
// 1.0 for no index, though glTF allows that.
void prune(Json& value, int depth) {
    const double number = value.is_number_float() ? value.get<double>() : 0.5;
    if (number == std::trunc(number) && number >= 0 && number <= UINT32_MAX) value = static_cast<uint64_t>(number);
    if (!value.is_structured()) return;
    if (depth > max_json_depth) refuse("the JSON is nested more than {} deep", max_json_depth);
    if (value.is_object()) value.erase("extras");
    for (Json& child : value) prune(child, depth + 1);
}

void check_version_and_extensions(const Json& json, const Path& file) {
    static const std::set<std::string> supported{"EXT_mesh_gpu_instancing",
                                                 "EXT_meshopt_compression",
                                                 "EXT_texture_webp",
                                                 "KHR_draco_mesh_compression",
                                                 "KHR_lights_punctual",
                                                 "KHR_materials_clearcoat",
                                                 "KHR_materials_emissive_strength",
                                                 "KHR_materials_ior",
                                                 "KHR_materials_pbrSpecularGlossiness",
                                                 "KHR_materials_sheen",
                                                 "KHR_materials_specular",
                                                 "KHR_materials_transmission",
                                                 "KHR_materials_unlit",
                                                 "KHR_materials_variants",
                                                 "KHR_materials_volume",
                                                 "KHR_mesh_quantization",
                                                 "KHR_node_visibility",
                                                 "KHR_texture_transform",
                                                 "KHR_xmp_json_ld"};
    const std::string version = json.at("asset").at("version");
    if (!version.starts_with("2")) refuse("glTF version {} is not supported; export glTF 2.0", version);
    for (const std::string& name : json.value("extensionsRequired", std::vector<std::string>())) {
        if (!supported.contains(name)) refuse("the required extension {} is not supported", name);
    }
    for (const std::string& name : json.value("extensionsUsed", std::vector<std::string>())) {
        if (supported.contains(name)) continue;
        warn(fmt::format("{}: the extension {} is not supported and is ignored", file.string(), name));
    }
}

std::string decode_data_uri(const std::string& uri) {
    const size_t comma = uri.find(',');
    if (comma == std::string::npos) refuse("a data URI has no data");
    const bool base64 = std::string_view(uri).substr(0, comma).ends_with(";base64");
    return base64 ? tinygltf::base64_decode(uri.substr(comma + 1)) : percent_decoded(uri.substr(comma + 1));
}

Json take_list(Json& json, const char* key) {
    Json list = std::move(json[key]);
    json.erase(key);
    return list;
}

tinygltf::Model parse_structure(Json& json) {
    // tinygltf refuses indices with no buffer view, which Draco and sparse ones are: lend them one.
    const int lent_view = static_cast<int>(json["bufferViews"].size());
    json["bufferViews"].push_back({{"buffer", 0}, {"byteLength", 0}});
    for (Json& accessor : json["accessors"]) {
        const int view = accessor.value("bufferView", lent_view);
        if (accessor.contains("bufferView") && (view < 0 || view >= lent_view)) {
            refuse("buffer view index {} is out of range (there are {})", view, lent_view);
        }
        accessor["bufferView"] = view;
    }
    // It also drops a malformed primitive without a word, where this throws.
    for (const Json& mesh : json["meshes"]) {
        for (const Json& primitive : mesh.at("primitives")) {
            for (const auto& [name, index] : primitive.at("attributes").get_ref<const Json::object_t&>()) {
                if (!index.is_number_integer()) refuse("the attribute {} is not an accessor index", name);
            }
        }
    }

    const std::string structure = json.dump();
    tinygltf::Model root;
    std::string errors;
    std::string warnings;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&root, &errors, &warnings, structure.data(),
                                                  static_cast<unsigned>(structure.size()), "")) {
        errors.erase(errors.find_last_not_of(".\n") + 1);
        refuse("not valid glTF: {}", errors.substr(errors.rfind('\n') + 1));
    }
    root.bufferViews.pop_back();
    for (tinygltf::Accessor& accessor : root.accessors) {
        if (accessor.bufferView == lent_view) accessor.bufferView = -1;
    }
    return root;
}

}  // namespace

std::string_view slice(std::string_view bytes, size_t offset, size_t length, const char* kind) {
    if (offset > bytes.size() || length > bytes.size() - offset) {
        refuse("truncated or corrupt: the {} needs {} bytes from offset {}, in data of {} bytes", kind, length, offset,
               bytes.size());
    }
    return bytes.substr(offset, length);
}

Document::Document(std::string bytes, const Path& path, AssetFiles& files) try
    : file(path), allowance_(free_decoded_bytes) {
    const Chunks chunks = split(keep(std::move(bytes)));
    Json json = Json::parse(chunks.json);
    prune(json, 0);
    check_version_and_extensions(json, file);
    const Json image_list = take_list(json, "images");
    const Json buffer_list = take_list(json, "buffers");
    root = parse_structure(json);

    std::vector<std::string_view> buffers;
    std::map<Path, std::string_view> buffer_files;
    for (const Json& buffer : buffer_list) {
        const std::string uri = buffer.value("uri", "");
        const bool stand_in = buffer.value("/extensions/EXT_meshopt_compression/fallback"_json_pointer, false);
        if (stand_in || uri.empty()) {
            buffers.push_back(buffers.empty() && !stand_in ? chunks.binary : std::string_view());
        } else if (uri.starts_with("data:")) {
            buffers.push_back(keep(decode_data_uri(uri)));
        } else {
            const auto [entry, is_new] = buffer_files.try_emplace(files.require(file, uri, "buffer"));
            if (is_new) entry->second = keep(files.read(entry->first));
            buffers.push_back(entry->second);
            naming_errors(entry->first, [&] { slice(buffers.back(), 0, buffer.value("byteLength", 0UL), "buffer"); });
        }
    }
    resolve_views(buffers);

    for (const Json& image : image_list) {
        const std::string uri = image.value("uri", "");
        const std::string type = image.value("mimeType", uri.substr(0, uri.find(';')));
        ImageSource& source = images.emplace_back();
        source.extension = type.ends_with("jpeg") ? ".jpg" : type.ends_with("webp") ? ".webp" : ".png";
        if (uri.empty()) {
            source.bytes = item(views, image.value("bufferView", -1), "buffer view");
        } else if (uri.starts_with("data:")) {
            source.bytes = keep(decode_data_uri(uri));
        } else {
            source.uri = uri;
        }
    }
} catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    refuse("not valid glTF, or truncated: {}", cause.substr(cause.find(' ') + 1, 200));
}

std::string_view Document::keep(std::string bytes) {
    allowance_ += max_expansion * bytes.size();
    return storage_.emplace_back(std::move(bytes));
}

void Document::charge(size_t count, size_t size) const {
    if (count > max_elements) refuse("the file declares {} elements; the limit is {}", count, max_elements);
    if ((charged_ += count * size) > allowance_) {
        refuse("the file declares more data than it can hold; the limit is {} MiB and {} times its size",
               free_decoded_bytes >> 20, max_expansion);
    }
}

void Document::resolve_views(const std::vector<std::string_view>& buffers) {
    views.resize(root.bufferViews.size());
    const size_t first = storage_.size();
    storage_.resize(first + views.size());
    for_each_index(views.size(), 1, [&](size_t i) {
        const tinygltf::BufferView& view = root.bufferViews[i];
        const auto packed = view.extensions.find("EXT_meshopt_compression");
        if (packed == view.extensions.end()) {
            views[i] = slice(item(buffers, view.buffer, "buffer"), view.byteOffset, view.byteLength, "buffer view");
        } else {
            views[i] = storage_[first + i] = decode_meshopt(*this, packed->second, buffers);
        }
    });
}

}  // namespace hoarfrost::gltf
