#include "assets/gltf/accessor.h"

#include <array>
#include <cstring>

#include "assets/checks.h"
#include "core/parallel.h"

namespace hoarfrost::inline assets::gltf {
namespace {

// Calls `visit` with a zero of the C++ type that a glTF component type stands for.
template <class Visit>
auto with_type(int component_type, const Visit& visit) {
    if (component_type == int8_code) return visit(int8_t{});
    if (component_type == uint8_code) return visit(uint8_t{});
    if (component_type == int16_code) return visit(int16_t{});
    if (component_type == uint16_code) return visit(uint16_t{});
    if (component_type == uint32_code) return visit(uint32_t{});
    if (component_type == float_code) return visit(float{});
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

int components_of(const std::string& type) {
    static const std::map<std::string, int> counts{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                                                   {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};
    if (!counts.contains(type)) refuse("'{}' is not a glTF accessor type", type.substr(0, 20));
    return counts.at(type);
}

const char* locate(const Document& document, const Json& holder, size_t length) {
    const std::string_view view = item(document.views, integer(required(holder, "bufferView")), "buffer view");
    return slice(view, amount(member(holder, "byteOffset")), length, "accessor").data();
}

void apply_sparse(const Document& document, const Json& sparse, size_t size, Accessor& accessor) {
    Accessor places{.count = amount(required(sparse, "count")),
                    .component_type = integer(required(required(sparse, "indices"), "componentType"))};
    if (places.count > accessor.count) {
        refuse("a sparse accessor replaces {} of {} elements", places.count, accessor.count);
    }
    places.stride = size_of(places.component_type);
    places.data = locate(document, required(sparse, "indices"), places.count * places.stride);
    const char* values = locate(document, required(sparse, "values"), places.count * size);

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
    const Json& source = document.entry("accessors", index, "accessor");
    Accessor accessor{.data = zeros.data(),
                      .count = amount(required(source, "count")),
                      .components = components_of(text(required(source, "type"))),
                      .component_type = integer(required(source, "componentType")),
                      .normalized = flag(member(source, "normalized"))};
    document.charge(accessor.count, 0);
    const size_t size = accessor.components * size_of(accessor.component_type);
    if (const Json& view = member(source, "bufferView"); !view.is_null() && accessor.count > 0) {
        const int stride =
            integer(member(document.entry("bufferViews", integer(view), "buffer view"), "byteStride"), 0);
        if (stride != 0 && stride < static_cast<int>(size))
            refuse("accessor {} has elements longer than its stride", index);
        accessor.stride = stride == 0 ? size : stride;
        accessor.data = locate(document, source, (accessor.count - 1) * accessor.stride + size);
    }
    if (const Json& sparse = member(source, "sparse"); sparse.is_object())
        apply_sparse(document, sparse, size, accessor);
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
        for_each_index(rows.empty() ? count : rows.size(), element_grain, [&](size_t i) {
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

}  // namespace hoarfrost::inline assets::gltf
