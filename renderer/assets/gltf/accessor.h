#pragma once

#include <memory>
#include <span>

#include "assets/gltf/document.h"

namespace hoarfrost::inline assets::gltf {

enum ComponentType { int8_code = 5120, uint8_code, int16_code, uint16_code, uint32_code = 5125, float_code };

// Typed elements whose bytes are known to be there.
struct Accessor {
    const char* data = nullptr;
    size_t count = 0;
    size_t stride = 0;
    int components = 1;
    int component_type = float_code;
    bool normalized = false;
    std::shared_ptr<std::string> storage;  // when `data` is not the document's

    // Writes `components` values for each of `rows` or, if that is empty, for every element, `step` values apart.
    void copy_to(float* out, size_t step, std::span<const uint32_t> rows = {}) const;
    std::vector<uint32_t> indices(const Document& document) const;
};

Accessor open_accessor(const Document& document, int index);

void check_components(const Accessor& accessor, int fewest, int most);

template <class Element>
inline constexpr int floats_in = sizeof(Element) / 4;

// An array of floats, vectors or matrices. An accessor of `fewest` components will do; the rest are then 1.
template <class Array, class Element = typename Array::value_type>
Array read_array(const Document& document, const Accessor& accessor, std::span<const uint32_t> rows = {},
                 int fewest = floats_in<Element>) {
    check_components(accessor, fewest, floats_in<Element>);
    const size_t count = rows.empty() ? accessor.count : rows.size();
    document.charge(count, sizeof(Element));
    Array array(count, Element(1));
    accessor.copy_to(reinterpret_cast<float*>(array.data()), floats_in<Element>, rows);
    return array;
}

}  // namespace hoarfrost::inline assets::gltf
