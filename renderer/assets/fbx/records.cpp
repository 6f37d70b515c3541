#include "assets/fbx/records.h"

#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "assets/checks.h"
#include "core/text.h"

namespace hoarfrost::inline assets::fbx {
namespace {

constexpr int max_depth = 64;
constexpr int64_t oldest_version = 7000;

[[noreturn]] void refuse_damaged() { refuse("the FBX file is truncated or corrupt"); }
[[noreturn]] void refuse_old() { refuse("FBX 6 and older are not supported; export FBX 7 (2011 or later) or glTF"); }

// A cast that is defined for every value.
template <class Number, class From>
Number converted(From value) {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<Number>) {
        return std::abs(value) < 9e18 ? static_cast<Number>(static_cast<int64_t>(value)) : 0;
    } else {
        return static_cast<Number>(value);
    }
}

template <class Number>
Value number_value(Number number) {
    return {.whole = converted<int64_t>(number), .real = static_cast<double>(number)};
}

// A word that is no number, such as an old C library's "1.#INF", is not-a-number with its text.
Value word_value(std::string_view word) {
    if (const auto whole = parse_number<int64_t>(word)) return number_value(*whole);
    double real = 0;
    if (std::from_chars(word.begin(), word.end(), real).ptr == word.end()) return number_value(real);
    return {.type = Value::text, .whole = word == "T" || word == "Y" ? 1 : 0, .real = std::nan(""), .bytes = word};
}

class BinaryParser {
public:
    static constexpr std::string_view signature = "Kaydara FBX Binary";

    explicit BinaryParser(std::string_view bytes) : bytes_(bytes) {}

    File parse() {
        constexpr size_t byte_order_offset = 22;
        take(byte_order_offset);
        if (read<uint8_t>() != 0) refuse("big-endian FBX is not supported; export it again");
        version_ = read<uint32_t>();
        if (version_ < oldest_version) refuse_old();
        File file{.version = version_, .is_binary = true};
        while (read_record(file.root, 0)) {
        }
        return file;
    }

private:
    std::string_view take(uint64_t length) {
        if (length > bytes_.size() - at_) refuse_damaged();
        at_ += length;
        return bytes_.substr(at_ - length, length);
    }

    template <class Number>
    Number read() {
        Number number;
        std::memcpy(&number, take(sizeof number).data(), sizeof number);
        return number;
    }

    uint64_t read_size() { return version_ >= 7500 ? read<uint64_t>() : read<uint32_t>(); }

    Value read_value() {
        const char type = read<char>();
        if (type == 'C' || type == 'B' || type == 'Z') return number_value(read<uint8_t>());
        if (type == 'Y') return number_value(read<int16_t>());
        if (type == 'I') return number_value(read<int32_t>());
        if (type == 'L') return number_value(read<int64_t>());
        if (type == 'F') return number_value(read<float>());
        if (type == 'D') return number_value(read<double>());
        if (type == Value::text || type == Value::raw) return {.type = type, .bytes = take(read<uint32_t>())};
        if (std::string_view("bcilfd").find(type) == std::string_view::npos) refuse_damaged();
        const auto length = read<uint32_t>(), encoding = read<uint32_t>();
        return {.type = type, .deflated = encoding != 0, .whole = length, .bytes = take(read<uint32_t>())};
    }

    // Returns false at the empty record that ends a list.
    bool read_record(Record& parent, int depth) {
        const uint64_t end = read_size(), count = read_size(), value_bytes = read_size();
        const std::string_view name = take(read<uint8_t>());
        if (end == 0) return false;
        if (end > bytes_.size() || end < at_ || value_bytes > end - at_ || depth > max_depth) refuse_damaged();
        const size_t children = at_ + value_bytes;
        Record& record = parent.children.emplace_back(Record{name});
        for (uint64_t i = 0; i < count && at_ < children; ++i) record.values.push_back(read_value());
        if (at_ > children) refuse_damaged();
        at_ = children;
        while (at_ < end && read_record(record, depth + 1)) {
        }
        if (at_ > end) refuse_damaged();
        at_ = end;
        return true;
    }

    std::string_view bytes_;
    size_t at_ = 0;
    int64_t version_ = 0;
};

// Lines of the form `Name: value, value { records }`.
class TextParser {
public:
    explicit TextParser(std::string_view text) : rest_(text) {}

    File parse() {
        if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
        if (rest_.starts_with("; FBX 6") || rest_.starts_with("; FBX 5")) refuse_old();
        File file;
        while (peek() != '\0') read_record(file.root, 0);
        file.version = file.root["FBXHeaderExtension"]["FBXVersion"].whole();
        if (file.version > 0 && file.version < oldest_version) refuse_old();
        return file;
    }

    // The next letter that matters, or 0 at the end.
    char peek() {
        for (; !rest_.empty(); rest_.remove_prefix(1)) {
            if (rest_[0] == ';')
                rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size() - 1));
            else if (static_cast<uint8_t>(rest_[0]) > ' ' && rest_[0] != ',')
                return rest_[0];
        }
        return '\0';
    }

    std::string_view take_word() {
        const auto ends = [](char c) {
            return static_cast<uint8_t>(c) <= ' ' || c == ',' || c == ':' || c == '{' || c == '}';
        };
        const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, ends));
        if (word.empty()) refuse_damaged();
        rest_.remove_prefix(word.size());
        return word;
    }

private:
    std::string_view take_through(char last) {
        const size_t length = rest_.find(last);
        if (length == std::string_view::npos) refuse_damaged();
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(length + 1);
        return taken;
    }

    void read_values(Record& record) {
        for (char next = peek(); next != '\0' && next != '{' && next != '}'; next = peek()) {
            const std::string_view before = rest_;
            if (next == '"') {
                rest_.remove_prefix(1);
                record.values.push_back({.type = Value::text, .bytes = take_through('"')});
            } else if (next == '*') {
                take_through('{');
                const std::string_view block = take_through('}');
                record.values.push_back({.type = Value::text_array, .bytes = block.substr(block.find(':') + 1)});
            } else if (const std::string_view word = take_word(); !rest_.starts_with(':')) {
                record.values.push_back(word_value(word));
            } else {
                rest_ = before;
                return;
            }
        }
    }

    void read_record(Record& parent, int depth) {
        Record& record = parent.children.emplace_back(Record{take_word()});
        if (!rest_.starts_with(':') || depth > max_depth) refuse_damaged();
        rest_.remove_prefix(1);
        read_values(record);
        if (peek() == '\0' && record.values.empty()) refuse_damaged();
        if (peek() != '{') return;
        rest_.remove_prefix(1);
        while (peek() != '}') read_record(record, depth + 1);
        rest_.remove_prefix(1);
    }

    std::string_view rest_;
};

template <class Number, class Stored>
std::vector<Number> unpacked(const Value& value) {
    constexpr size_t deflate_ratio = 1040;
    uLongf size = value.whole * sizeof(Stored);
    if (size > value.bytes.size() * (value.deflated ? deflate_ratio : 1)) refuse_damaged();
    if (size == 0) return {};
    std::vector<Stored> stored(value.whole);
    if (!value.deflated) {
        std::memcpy(stored.data(), value.bytes.data(), size);
    } else if (uncompress(reinterpret_cast<Bytef*>(stored.data()), &size,
                          reinterpret_cast<const Bytef*>(value.bytes.data()), value.bytes.size()) != Z_OK) {
        refuse_damaged();
    }
    std::vector<Number> numbers(stored.size());
    std::ranges::transform(stored, numbers.begin(), converted<Number, Stored>);
    return numbers;
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
    static const Record absent;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? absent : *found;
}

template <class Number>
std::vector<Number> Record::array() const {
    const Value value = values.empty() ? Value() : values[0];
    if (value.type == 'i') return unpacked<Number, int32_t>(value);
    if (value.type == 'l') return unpacked<Number, int64_t>(value);
    if (value.type == 'f') return unpacked<Number, float>(value);
    if (value.type == 'd') return unpacked<Number, double>(value);
    std::vector<Number> numbers;
    for (TextParser words(value.type == Value::text_array ? value.bytes : ""); words.peek() != '\0';) {
        const Value word = word_value(words.take_word());
        numbers.push_back(std::is_integral_v<Number> ? static_cast<Number>(word.whole) : converted<Number>(word.real));
    }
    return numbers;
}

template std::vector<int32_t> Record::array() const;
template std::vector<int64_t> Record::array() const;
template std::vector<float> Record::array() const;
template std::vector<double> Record::array() const;

File parse(std::string_view bytes) {
    File file = bytes.starts_with(BinaryParser::signature) ? BinaryParser(bytes).parse() : TextParser(bytes).parse();
    if (!file.root["Objects"] || !file.root["Connections"]) refuse_damaged();
    return file;
}

}  // namespace hoarfrost::inline assets::fbx
