#include "assets/imported/preflight.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <vector>

#include "assets/checks.h"

namespace hoarfrost::imported {
namespace {

constexpr std::string_view blanks{" \t\r\n\0", 5};

size_t declared_count(std::string_view word) {
    size_t count = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), count).ec != std::errc() || count > max_elements) {
        refuse("the header declares '{}' elements; the limit is {}", word.substr(0, 20), max_elements);
    }
    return count;
}

size_t unsigned_from(std::string_view bytes, bool big_endian) {
    size_t value = 0;
    for (size_t i = 0; i < bytes.size(); ++i) {
        value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
    }
    return value;
}

// A binary STL may start with "solid" too, but only a text one goes on to name a facet.
void check_stl(std::string& bytes) {
    constexpr size_t header = 84;
    constexpr size_t record = 50;
    const std::string_view view = bytes;
    const size_t triangles = view.size() < header ? 0 : unsigned_from(view.substr(header - 4, 4), false);
    const size_t size = header + triangles * record;
    if (size == view.size()) return;
    if (trimmed(view).starts_with("solid") && view.substr(0, 1024).find("facet") != std::string_view::npos) {
        if (view.find("endsolid", view.rfind("facet")) == std::string_view::npos) {
            refuse("the file is truncated: it has no 'endsolid'");
        }
    } else if (size > view.size()) {
        refuse("the file is truncated or not STL: {} triangles need {} bytes, and it has {}", triangles, size,
               view.size());
    } else {
        bytes.resize(size);
    }
}

struct PlyProperty {
    size_t count_size = 0;  // not 0 for a list
    size_t size = 0;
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

// Steps over one value and returns it as a count, which is all that matters here.
size_t take_ply_value(std::string_view& data, size_t size, std::string_view format, const PlyElement& element) {
    const bool ascii = format == "ascii";
    const std::string_view value = ascii ? take_word(data) : data.substr(0, size);
    if (value.size() < (ascii ? 1 : size)) {
        refuse("the file is truncated: it ends before its {} '{}' elements do", element.count, element.name);
    }
    size_t count = 0;
    if (ascii) {
        std::from_chars(value.data(), value.data() + value.size(), count);
    } else {
        count = unsigned_from(value, format == "binary_big_endian");
        data.remove_prefix(size);
    }
    return count;
}

void check_ply(std::string_view data) {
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
        elements.back().properties.push_back({count_size, ply_size(first == "list" ? take_word(line) : first)});
    }
    for (const PlyElement& element : elements) {
        if (element.count > 0 && element.properties.empty()) refuse("the element '{}' has no properties", element.name);
        for (size_t i = 0; i < element.count; ++i) {
            for (const PlyProperty& property : element.properties) {
                size_t values =
                    property.count_size == 0 ? 1 : take_ply_value(data, property.count_size, format, element);
                for (; values > 0; --values) take_ply_value(data, property.size, format, element);
            }
        }
    }
}

void check_off(std::string_view data) {
    std::string_view line;
    while (line.empty() && !data.empty()) {
        line = take_line(data);
        line = trimmed(line.substr(0, line.find('#')));
        if (line.find("OFF") != std::string_view::npos) take_word(line);
    }
    const size_t vertices = declared_count(take_word(line));
    const size_t faces = declared_count(take_word(line));
    if (vertices + faces > static_cast<size_t>(std::ranges::count(data, '\n')) + 1) {
        refuse("the file is truncated: it ends before its {} vertices and {} faces do", vertices, faces);
    }
}

// An OBJ declares no length, but a cut usually falls inside a line.
void check_obj(std::string_view data) {
    std::string_view line = data.substr(data.find_last_of("\r\n") + 1);
    const std::string_view keyword = take_word(line);
    if (keyword != "f" && keyword != "v" && keyword != "vn" && keyword != "vt") return;
    std::vector<std::string_view> words;
    while (!trimmed(line).empty()) words.push_back(take_word(line));
    if (keyword != "f" || words.size() < 3 || words.back().ends_with('/') ||
        std::ranges::count(words.front(), '/') != std::ranges::count(words.back(), '/')) {
        refuse("the file is truncated: it ends in the middle of its '{}' lines", keyword);
    }
}

// Assimp never gets past a letter in a list of indices, and allocates all the while.
void check_collada(std::string_view data) {
    for (size_t at = data.find("<p>"); at != std::string_view::npos; at = data.find("<p>", at)) {
        at = data.find_first_not_of(" 0123456789+-\t\r\n", at + 3);
        if (at != std::string_view::npos && data[at] != '<')
            refuse("the file is corrupt at byte {}, in a list of indices", at);
    }
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view take_word(std::string_view& text) {
    const auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    const std::string_view::iterator start = std::ranges::find_if_not(text, is_blank);
    const std::string_view word(start, std::find_if(start, text.end(), is_blank));
    text = {word.end(), text.end()};
    return word;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    return trimmed(line);
}

void preflight(std::string& bytes, const std::string& extension) {
    if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
    if (extension == ".blend") refuse("Blender's own files are not supported; export glTF");
    if (extension == ".stl") check_stl(bytes);
    if (extension == ".ply") check_ply(bytes);
    if (extension == ".off") check_off(bytes);
    if (extension == ".dae") check_collada(bytes);
    if (extension == ".obj") check_obj(bytes);
}

}  // namespace hoarfrost::imported
