#include "assets/gltf/accessor.h"

#include <array>
#include <cstring>

#include "assets/checks.h"
#include "assets/parallel.h"

namespace hoarfrost::gltf {
namespace {

// Calls `visit` with a zero of the C++ type that a glTF component type stands for.
template <class Visit>
auto with_type(int component_type, const Visit& visit) {
    if (component_type == TINYGLTF_COMPONENT_TYPE_BYTE) return visit(int8_t{});
    if (component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return visit(uint8_t{});
    if (component_type == TINYGLTF_COMPONENT_TYPE_SHORT) return visit(int16_t{});
    if (component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return visit(uint16_t{});
    if (component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return visit(uint32_t{});
    if (component_type == TINYGLTF_COMPONENT_TYPE_FLOAT) return visit(float{});
    refuse("{} is not a glTF component type", component_type);
}

size_t size_of(int component_type) {
    return with_type(component_type, [](auto zero) { return sizeof zero; });
}

template <class Type>
Type load(const char* bytes) {
    Type value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

const char* locate(const Document& document, int view, size_t offset, size_t length) {
    return slice(item(document.views, view, "buffer view"), offset, length, "accessor").data();
}

void apply_sparse(const Document& document, const tinygltf::Accessor& source, size_t size, Accessor& accessor) {
    const auto& sparse = source.sparse;
    if (sparse.count < 0 || static_cast<size_t>(sparse.count) > accessor.count) {
        refuse("a sparse accessor replaces {} of {} elements", sparse.count, accessor.count);
    }
    Accessor places{.count = static_cast<size_t>(sparse.count),
                    .stride = size_of(sparse.indices.componentType),
                    .component_type = sparse.indices.componentType};
    places.data = locate(document, sparse.indices.bufferView, sparse.indices.byteOffset, places.count * places.stride);
    const char* values = locate(document, sparse.values.bufferView, sparse.values.byteOffset, places.count * size);

    document.charge(accessor.count, size);
    accessor.storage = std::make_shared<std::string>(accessor.count * size, '\0');
    char* dense = accessor.storage->data();
    for (size_t i = 0; i < accessor.count; ++i)
        std::memcpy(dense + i * size, accessor.data + i * accessor.stride, size);
    for (const uint32_t place : places.indices(document)) {
        if (place >= accessor.count) refuse("sparse index {} is out of range (there are {})", place, accessor.count);
        std::memcpy(dense + place * size, values, size);
        values += size;
    }
    accessor.data = dense;
    accessor.stride = size;
}

}  // namespace

Accessor open_accessor(const Document& document, int index) {
    static constexpr std::array<char, sizeof(mat4)> zeros{};
    const tinygltf::Accessor& source = item(document.root.accessors, index, "accessor");
    Accessor accessor{.data = zeros.data(),
                      .count = source.count,
                      .components = tinygltf::GetNumComponentsInType(source.type),
                      .component_type = source.componentType,
                      .normalized = source.normalized};
    document.charge(accessor.count, 0);
    const size_t size = accessor.components * size_of(accessor.component_type);
    if (source.bufferView >= 0 && accessor.count > 0) {
        const size_t stride = document.root.bufferViews[source.bufferView].byteStride;
        if (stride != 0 && stride < size) refuse("accessor {} has elements longer than its stride", index);
        accessor.stride = stride == 0 ? size : stride;
        accessor.data =
            locate(document, source.bufferView, source.byteOffset, (accessor.count - 1) * accessor.stride + size);
    }
    if (source.sparse.isSparse) apply_sparse(document, source, size, accessor);
    return accessor;
}

void check_components(const Accessor& accessor, int fewest, int most) {
    if (accessor.components < fewest || accessor.components > most) {
        refuse("an accessor has {} components where {} are needed", accessor.components, most);
    }
}

void Accessor::copy_to(float* out, size_t step, std::span<const uint32_t> rows) const {
    with_type(component_type, [&]<class Type>(Type /*zero*/) {
        const bool scaled = normalized && std::is_integral_v<Type>;
        for_each_index(rows.empty() ? count : rows.size(), vertex_grain, [&](size_t i) {
            const char* element = data + (rows.empty() ? i : rows[i]) * stride;
            for (int component = 0; component < components; ++component) {
                const auto value = static_cast<float>(load<Type>(element + component * sizeof(Type)));
                out[i * step + component] =
                    scaled ? std::max(value / static_cast<float>(std::numeric_limits<Type>::max()), -1.0f) : value;
            }
        });
    });
}

std::vector<uint32_t> Accessor::indices(const Document& document) const {
    check_components(*this, 1, 1);
    document.charge(count, sizeof(uint32_t));
    std::vector<uint32_t> values(count);
    with_type(component_type, [&]<class Type>(Type /*zero*/) {
        if constexpr (std::is_unsigned_v<Type>) {
            for (size_t i = 0; i < count; ++i) values[i] = load<Type>(data + i * stride);
        } else {
            refuse("indices must be unsigned integers");
        }
    });
    return values;
}

}  // namespace hoarfrost::gltf
