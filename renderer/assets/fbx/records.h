#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// The tree of named records that an FBX file is, whether binary or text. It points into the file's bytes.
namespace hoarfrost::inline assets::fbx {

struct Value {
    // An array's is the binary format's letter for its elements.
    enum Type : char { number = 'D', text = 'S', raw = 'R', text_array = 'a' };

    char type = number;
    bool deflated = false;
    int64_t whole = 0;  // or an array's length
    double real = 0;
    std::string_view bytes;
};

struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;

    // The first child of that name, or an empty record.
    const Record& operator[](std::string_view child) const;
    explicit operator bool() const { return !name.empty(); }

    // Zero or empty where there is no such value.
    int64_t whole(size_t index = 0) const { return index < values.size() ? values[index].whole : 0; }
    double real(size_t index = 0) const { return index < values.size() ? values[index].real : 0; }
    std::string_view text(size_t index = 0) const { return index < values.size() ? values[index].bytes : ""; }

    // Decodes the first value. Number is int32_t, int64_t, float or double.
    template <class Number>
    std::vector<Number> array() const;
};

struct File {
    Record root;
    int64_t version = 0;
    bool is_binary = false;
};

File parse(std::string_view bytes);

}  // namespace hoarfrost::inline assets::fbx
