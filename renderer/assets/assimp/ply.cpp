#include <algorithm>
#include <bit>
#include <charconv>
#include <map>

#include "assets/assimp/preflight.h"
#include "assets/checks.h"
#include "core/text.h"

namespace hoarfrost::inline assets::assimp {
namespace {

struct PlyProperty {
    size_t count_size = 0;  // not 0 for a list
    size_t size = 0;
    std::string_view name;
};

struct PlyElement {
    std::string_view name;
    size_t count = 0;
    std::vector<PlyProperty> properties;
};

size_t ply_size(std::string_view type) {
    static const std::map<std::string_view, size_t> sizes{{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},
                                                          {"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                                                          {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                                                          {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    if (!sizes.contains(type)) refuse("'{}' is not a PLY type", type.substr(0, 20));
    return sizes.at(type);
}

size_t declared_count(std::string_view word) {
    size_t count = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), count).ec != std::errc() || count > max_elements) {
        refuse("the header declares '{}' elements; the limit is {}", word.substr(0, 20), max_elements);
    }
    return count;
}

// Takes values from the start of a PLY file's data.
class PlyValues {
public:
    PlyValues(std::string_view data, std::string_view format)
        : data_(data), ascii_(format == "ascii"), big_endian_(format == "binary_big_endian") {}

    std::string_view take(size_t size, const PlyElement& element) {
        const std::string_view value = ascii_ ? take_word(data_) : data_.substr(0, size);
        if (value.size() < (ascii_ ? 1 : size)) {
            refuse("the file is truncated: it ends before its {} '{}' elements do", element.count, element.name);
        }
        if (!ascii_) data_.remove_prefix(size);
        return value;
    }

    size_t as_count(std::string_view value) const {
        return ascii_ ? parsed<size_t>(value) : unsigned_from(value, big_endian_);
    }

    float as_float(std::string_view value) const {
        if (ascii_) return parsed<float>(value);
        const uint64_t bits = unsigned_from(value, big_endian_);
        return value.size() == 8 ? static_cast<float>(std::bit_cast<double>(bits))
                                 : std::bit_cast<float>(static_cast<uint32_t>(bits));
    }

private:
    template <class Number>
    static Number parsed(std::string_view word) {
        Number number = 0;
        std::from_chars(word.data(), word.data() + word.size(), number);
        return number;
    }

    std::string_view data_;
    bool ascii_, big_endian_;
};

}  // namespace

Findings scan_ply(std::string_view data) {
    std::vector<PlyElement> elements;
    std::string_view format;
    for (std::string_view keyword; keyword != "end_header";) {
        if (data.empty()) refuse("the file is truncated or not PLY: it has no 'end_header'");
        std::string_view line = take_line(data);
        keyword = take_word(line);
        const std::string_view first = take_word(line);
        if (keyword == "format") format = first;
        if (keyword == "element") elements.push_back({first, declared_count(take_word(line))});
        if (keyword != "property" || elements.empty()) continue;
        const size_t count_size = first == "list" ? ply_size(take_word(line)) : 0;
        const size_t size = ply_size(first == "list" ? take_word(line) : first);
        elements.back().properties.push_back({count_size, size, take_word(line)});
    }
    PlyValues values(data, format);
    Findings findings;
    for (const PlyElement& element : elements) {
        if (element.count > 0 && element.properties.empty()) refuse("the element '{}' has no properties", element.name);
        const bool has_uvs =
            element.name == "face" && std::ranges::contains(element.properties, "texcoord", &PlyProperty::name);
        for (size_t i = 0; i < element.count; ++i) {
            const size_t first_uv = findings.corner_uvs.size();
            size_t corners = 0;
            for (const PlyProperty& property : element.properties) {
                const size_t count =
                    property.count_size == 0 ? 1 : values.as_count(values.take(property.count_size, element));
                const bool holds_uvs = has_uvs && property.name == "texcoord";
                if (property.name.starts_with("vertex_ind")) corners = count;
                for (size_t place = 0; place < count; ++place) {
                    const std::string_view value = values.take(property.size, element);
                    if (holds_uvs && place % 2 == 0) findings.corner_uvs.emplace_back(values.as_float(value));
                    if (holds_uvs && place % 2 == 1) findings.corner_uvs.back().y = 1 - values.as_float(value);
                }
            }
            // A face may go without.
            if (has_uvs) findings.corner_uvs.resize(first_uv + corners);
        }
    }
    return findings;
}

}  // namespace hoarfrost::inline assets::assimp
