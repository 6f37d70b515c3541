#include "assets/gltf/compression.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "assets/gltf/values.h"

namespace hoarfrost::gltf {
namespace {

size_t size_member(const Value& object, const char* key) {
    return static_cast<uint32_t>(integer(member(object, key), 0));
}

// meshoptimizer asserts on strides that it cannot handle.
void need_layout(bool possible, const std::string& mode) {
    if (!possible) refuse("meshopt data has a count or stride that {} does not allow", mode);
}

void unfilter(std::string& bytes, const std::string& filter, size_t count, size_t stride) {
    if (filter == "OCTAHEDRAL") {
        need_layout(stride == 4 || stride == 8, filter);
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "QUATERNION") {
        need_layout(stride == 8, filter);
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (!filter.empty() && filter != "NONE") {
        refuse("the meshopt filter '{}' is not supported", filter);
    }
}

int component_type_of(draco::DataType type) {
    static const std::map<draco::DataType, int> types{{draco::DT_INT8, TINYGLTF_COMPONENT_TYPE_BYTE},
                                                      {draco::DT_UINT8, TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE},
                                                      {draco::DT_INT16, TINYGLTF_COMPONENT_TYPE_SHORT},
                                                      {draco::DT_UINT16, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT},
                                                      {draco::DT_UINT32, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                                                      {draco::DT_FLOAT32, TINYGLTF_COMPONENT_TYPE_FLOAT}};
    if (!types.contains(type)) refuse("a Draco attribute has a type that glTF does not allow");
    return types.at(type);
}

Accessor unpack(const Document& document, const draco::PointAttribute& attribute, uint32_t count, bool normalized) {
    Accessor accessor{.count = count,
                      .components = attribute.num_components(),
                      .component_type = component_type_of(attribute.data_type()),
                      .normalized = normalized};
    accessor.stride = static_cast<size_t>(accessor.components) * draco::DataTypeLength(attribute.data_type());
    if (attribute.buffer() == nullptr || (!attribute.is_mapping_identity() && attribute.indices_map_size() < count)) {
        refuse("a Draco attribute is incomplete");
    }
    const std::string_view values(reinterpret_cast<const char*>(attribute.buffer()->data()),
                                  attribute.buffer()->data_size());
    document.charge(count, accessor.stride);
    accessor.storage = std::make_shared<std::string>();
    accessor.storage->reserve(count * accessor.stride);
    for (uint32_t point = 0; point < count; ++point) {
        const size_t offset = attribute.GetBytePos(attribute.mapped_index(draco::PointIndex(point)));
        accessor.storage->append(slice(values, offset, accessor.stride, "Draco attribute"));
    }
    accessor.data = accessor.storage->data();
    return accessor;
}

std::unique_ptr<draco::Mesh> decompress(std::string_view bytes) try {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) throw std::runtime_error(result.status().error_msg_string());
    return std::move(result).value();
} catch (const std::exception& error) {
    refuse("the Draco data is truncated or corrupt ({})", error.what());
}

}  // namespace

std::string decode_meshopt(const Document& document, const Value& extension,
                           const std::vector<std::string_view>& buffers) {
    const std::string_view packed =
        slice(item(buffers, integer(member(extension, "buffer")), "buffer"), size_member(extension, "byteOffset"),
              size_member(extension, "byteLength"), "meshopt data");
    const size_t count = size_member(extension, "count");
    const size_t stride = size_member(extension, "byteStride");
    const std::string& mode = text(member(extension, "mode"));
    const bool vertices = mode == "ATTRIBUTES";
    const bool triangles = mode == "TRIANGLES";
    if (!vertices && !triangles && mode != "INDICES") refuse("the meshopt mode '{}' is not supported", mode);
    need_layout(vertices ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4, mode);
    need_layout(count > 0 && (!triangles || count % 3 == 0), mode);

    document.charge(count, stride);
    std::string bytes(count * stride, '\0');
    using Decode = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
    const auto decode = vertices    ? meshopt_decodeVertexBuffer
                        : triangles ? Decode{meshopt_decodeIndexBuffer}
                                    : Decode{meshopt_decodeIndexSequence};
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) !=
        0) {
        refuse("the meshopt data is truncated or corrupt");
    }
    if (vertices) unfilter(bytes, text(member(extension, "filter")), count, stride);
    return bytes;
}

DracoMesh decode_draco(const Document& document, const tinygltf::Primitive& primitive, const Value& extension) {
    const auto mesh = decompress(item(document.views, integer(member(extension, "bufferView")), "buffer view"));
    DracoMesh decoded;
    document.charge(mesh->num_faces(), sizeof(uvec3));
    decoded.indices.reserve(size_t{3} * mesh->num_faces());
    for (uint32_t face = 0; face < mesh->num_faces(); ++face) {
        for (const draco::PointIndex& point : mesh->face(draco::FaceIndex(face)))
            decoded.indices.push_back(point.value());
    }
    for (const auto& [name, index] : primitive.attributes) {
        const int id = integer(member(member(extension, "attributes"), name));
        if (id < 0) continue;
        const draco::PointAttribute* attribute = mesh->GetAttributeByUniqueId(id);
        if (attribute == nullptr) refuse("the Draco data has no {}", name);
        decoded.attributes[name] = unpack(document, *attribute, mesh->num_points(),
                                          item(document.root.accessors, index, "accessor").normalized);
    }
    return decoded;
}

}  // namespace hoarfrost::gltf
