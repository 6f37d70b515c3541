#include "assets/gltf/document.h"

#include <cstring>
#include <set>

#include "assets/checks.h"
#include "assets/gltf/meshopt.h"
#include "core/log.h"
#include "core/parallel.h"

namespace hoarfrost::inline assets::gltf {
namespace {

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

// Drops application data and bounds the depth, because JSON is copied and printed recursively.
void prune(Json& value, int depth) {
    if (!value.is_structured()) return;
    if (depth > max_json_depth) refuse("the JSON is nested more than {} deep", max_json_depth);
    if (value.is_object()) value.erase("extras");
    for (Json& child : value) prune(child, depth + 1);
}

void check_version_and_extensions(const Json& json, const Path& file) {
    static const std::set<std::string> supported{"EXT_mesh_gpu_instancing",
                                                 "EXT_meshopt_compression",
                                                 "EXT_texture_avif",
                                                 "EXT_texture_webp",
                                                 "KHR_animation_pointer",
                                                 "KHR_draco_mesh_compression",
                                                 "KHR_lights_punctual",
                                                 "KHR_materials_anisotropy",
                                                 "KHR_materials_clearcoat",
                                                 "KHR_materials_diffuse_transmission",
                                                 "KHR_materials_dispersion",
                                                 "KHR_materials_emissive_strength",
                                                 "KHR_materials_ior",
                                                 "KHR_materials_iridescence",
                                                 "KHR_materials_pbrSpecularGlossiness",
                                                 "KHR_materials_sheen",
                                                 "KHR_materials_specular",
                                                 "KHR_materials_transmission",
                                                 "KHR_materials_unlit",
                                                 "KHR_materials_variants",
                                                 "KHR_materials_volume",
                                                 "KHR_mesh_quantization",
                                                 "KHR_meshopt_compression",
                                                 "KHR_node_visibility",
                                                 "KHR_texture_transform",
                                                 "KHR_xmp",
                                                 "GODOT_single_root",
                                                 "KHR_xmp_json_ld"};
    const std::string& version = text(required(required(json, "asset"), "version"));
    if (!version.starts_with("2")) refuse("glTF version {} is not supported; export glTF 2.0", version);
    for (const Json& name : list(json, "extensionsRequired")) {
        if (!supported.contains(text(name))) refuse("the required extension {} is not supported", text(name));
    }
    for (const Json& name : list(json, "extensionsUsed")) {
        if (supported.contains(text(name))) continue;
        warn(fmt::format("{}: the extension {} is not supported and is ignored", file.string(), text(name)));
    }
}

std::string decode_data_uri(const std::string& uri) {
    const size_t comma = uri.find(',');
    if (comma == std::string::npos) refuse("a data URI has no data");
    const bool base64 = std::string_view(uri).substr(0, comma).ends_with(";base64");
    return (base64 ? base64_decoded : percent_decoded)(std::string_view(uri).substr(comma + 1));
}

Json parse(std::string_view json) try { return Json::parse(json); } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    refuse("not valid glTF, or truncated: {}", cause.substr(cause.find(' ') + 1, 200));
}

const Json& meshopt_extension(const Json& object) {
    const Json& ratified = extension(object, "KHR_meshopt_compression");
    return ratified.is_object() ? ratified : extension(object, "EXT_meshopt_compression");
}

}  // namespace

std::string_view slice(std::string_view bytes, size_t offset, size_t length, const char* kind) {
    if (offset > bytes.size() || length > bytes.size() - offset) {
        refuse("truncated or corrupt: the {} needs {} bytes from offset {}, in data of {} bytes", kind, length, offset,
               bytes.size());
    }
    return bytes.substr(offset, length);
}

Document::Document(std::string bytes, Path path, AssetFiles& files)
    : file(std::move(path)), allowance_(free_decoded_bytes) {
    const Chunks chunks = split(keep(std::move(bytes)));
    root = parse(chunks.json);
    prune(root, 0);
    check_version_and_extensions(root, file);
    resolve_views(read_buffers(chunks.binary, files));

    for (const Json& image : list(root, "images")) {
        const std::string& uri = text(member(image, "uri"));
        const std::string type = uri.empty() ? text(member(image, "mimeType")) : uri.substr(0, uri.find(';'));
        ImageSource& source = images.emplace_back();
        source.extension = type.ends_with("jpeg") ? ".jpg" : type.ends_with("webp") ? ".webp" : ".png";
        if (uri.empty()) {
            source.bytes = item(views, integer(member(image, "bufferView")), "buffer view");
        } else if (uri.starts_with("data:")) {
            source.bytes = keep(decode_data_uri(uri));
        } else {
            source.uri = uri;
        }
    }
}

std::vector<std::string_view> Document::read_buffers(std::string_view binary_chunk, AssetFiles& files) {
    std::vector<std::string_view> buffers;
    std::map<Path, std::string_view> buffer_files;
    for (const Json& buffer : list(root, "buffers")) {
        const std::string& uri = text(member(buffer, "uri"));
        const bool stand_in = flag(member(meshopt_extension(buffer), "fallback"));
        if (stand_in || uri.empty()) {
            buffers.push_back(buffers.empty() && !stand_in ? binary_chunk : std::string_view());
        } else if (uri.starts_with("data:")) {
            buffers.push_back(keep(decode_data_uri(uri)));
        } else {
            const auto [known, is_new] = buffer_files.try_emplace(files.require(file, uri, "buffer"));
            if (is_new) known->second = keep(files.read(known->first));
            buffers.push_back(known->second);
            naming_errors(known->first.string(),
                          [&] { slice(buffers.back(), 0, amount(member(buffer, "byteLength")), "buffer"); });
        }
    }
    return buffers;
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
    const Json& sources = list(root, "bufferViews");
    views.resize(sources.size());
    const size_t first = storage_.size();
    storage_.resize(first + views.size());
    for_each_index(views.size(), 1, [&](size_t i) {
        const Json& view = sources[i];
        if (const Json& packed = meshopt_extension(view); packed.is_object()) {
            views[i] = storage_[first + i] = decode_meshopt(*this, packed, buffers);
        } else {
            views[i] = slice(item(buffers, integer(required(view, "buffer")), "buffer"),
                             amount(member(view, "byteOffset")), amount(required(view, "byteLength")), "buffer view");
        }
    });
}

}  // namespace hoarfrost::inline assets::gltf
