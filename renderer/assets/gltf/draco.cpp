#include "assets/gltf/draco.h"

#include <draco/compression/decode.h>

#include "platform/crash_guard.h"

namespace hoarfrost::inline assets::gltf {
namespace {

int component_type_of(draco::DataType type) {
    static const std::map<draco::DataType, int> types{{draco::DT_INT8, int8_code},     {draco::DT_UINT8, uint8_code},
                                                      {draco::DT_INT16, int16_code},   {draco::DT_UINT16, uint16_code},
                                                      {draco::DT_UINT32, uint32_code}, {draco::DT_FLOAT32, float_code}};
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

DracoMesh decode_draco(const Document& document, const Json& primitive, const Json& packed) {
    const CrashGuard guard(document.file.string());
    const auto mesh = decompress(item(document.views, integer(member(packed, "bufferView")), "buffer view"));
    DracoMesh decoded;
    document.charge(mesh->num_faces(), sizeof(uvec3));
    decoded.indices.reserve(size_t{3} * mesh->num_faces());
    for (uint32_t face = 0; face < mesh->num_faces(); ++face) {
        for (const draco::PointIndex& point : mesh->face(draco::FaceIndex(face)))
            decoded.indices.push_back(point.value());
    }
    for (const auto& [name, index] : member(primitive, "attributes").items()) {
        const int id = integer(member(member(packed, "attributes"), name));
        if (id < 0) continue;
        const draco::PointAttribute* attribute = mesh->GetAttributeByUniqueId(id);
        if (attribute == nullptr) refuse("the Draco data has no {}", name);
        decoded.attributes[name] =
            unpack(document, *attribute, mesh->num_points(),
                   flag(member(document.entry("accessors", integer(index), "accessor"), "normalized")));
    }
    return decoded;
}

}  // namespace hoarfrost::inline assets::gltf
