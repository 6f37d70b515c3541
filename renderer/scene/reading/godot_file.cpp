#include "scene/reading/godot_file.h"

#include <algorithm>

#include <fmt/format.h>

#include "scene/limits.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline scene::reading {
namespace {

class Scanner {
public:
    explicit Scanner(const Source& source) : text_(source.text), place_{&source} {}

    GodotFile read() {
        GodotFile file;
        std::string type;
        if (!take('[') || word() != "gd_resource") {
            throw Diagnostic{{place_.source}, "this is not a Godot text resource, which starts with [gd_resource"};
        }
        if (const Node header = attributes(); header.find("type") != nullptr) type = header.find("type")->text;
        while (take('[')) {
            const std::string tag = word();
            const Node header = attributes(), *own_type = header.find("type"), *id = header.find("id");
            Node node = tag == "ext_resource" ? header : Node(Node::Kind::map, header.place);
            read_properties(node);
            node.text = tag == "resource" || own_type == nullptr ? type : own_type->text;
            if (tag == "resource") {
                file.resource = node;
            } else if (id != nullptr) {
                (tag == "ext_resource" ? file.external : file.internal)[id->text] = node;
            }
        }
        return file;
    }

    Node read_config() {
        Node sections(Node::Kind::map, place_), unnamed;
        read_properties(unnamed);
        while (take('[')) {
            const std::string name = word();
            Node section = attributes();
            read_properties(section);
            sections.add(name, section);
        }
        return sections;
    }

private:
    bool at_end() const { return static_cast<size_t>(place_.offset) >= text_.size(); }
    char peek() const { return at_end() ? '\0' : text_[place_.offset]; }

    char next() {
        if (at_end()) throw Diagnostic{place_, "the file ends too soon"};
        const char c = text_[place_.offset++];
        place_.line += c == '\n' ? 1 : 0;
        place_.column = c == '\n' ? 0 : place_.column + 1;
        return c;
    }

    bool next_is(std::string_view any) const { return !at_end() && any.contains(peek()); }

    void skip_blanks() {
        while (next_is(" \t\r\n;")) {
            if (next() != ';') continue;
            while (!at_end() && peek() != '\n') next();
        }
    }

    bool take(char c) {
        skip_blanks();
        return peek() == c && next() == c;
    }

    std::string word() {
        skip_blanks();
        std::string text;
        if (peek() == '&' || peek() == '^') next();
        if (peek() == '"') {
            next();
            for (char c = next(); c != '"'; c = next()) text += c == '\\' ? next() : c;
            return text;
        }
        while (!at_end() && !next_is(" \t\r\n=,()[]{}\"")) text += next();
        if (text.empty()) throw Diagnostic{place_, at_end() ? "the file ends too soon" : "expected a name or a value"};
        return text;
    }

    Node value(size_t depth) {
        skip_blanks();
        if (depth > max_nesting || ++values_ > max_scene_values) {
            throw Diagnostic{place_, "the file passes the limits on nesting and on the number of values"};
        }
        Node node(Node::Kind::scalar, place_);
        node.quoted = peek() == '"';
        if (!next_is("[{")) node.text = word();
        if (node.text == "null" && !node.quoted) node.kind = Node::Kind::unset;
        // Typed arrays have two pairs of brackets: Array[int]([1, 2]).
        while (!node.quoted && next_is("([{")) {
            const char closing = ")]}"[std::string_view("([{").find(next())];
            node.kind = Node::Kind::list;
            while (!take(closing)) {
                if (!take(',') && !take(':')) node.add("", value(depth + 1));
            }
        }
        return node;
    }

    void read_entry(Node& map) {
        skip_blanks();
        const SourceLocation key_place = place_;
        const std::string key = word();
        if (!take('=')) throw Diagnostic{place_, fmt::format("expected '=' after '{}'", key)};
        map.add(key, value(0)).key_place = key_place;
    }

    // The rest of a section's heading.
    Node attributes() {
        Node map(Node::Kind::map, {place_.source, place_.offset - place_.column, place_.line, 0});
        while (!take(']')) read_entry(map);
        return map;
    }

    void read_properties(Node& map) {
        for (skip_blanks(); !at_end() && peek() != '['; skip_blanks()) read_entry(map);
    }

    std::string_view text_;
    SourceLocation place_;
    size_t values_ = 0;
};

}  // namespace

const Node& GodotFile::referred_to(const Node& reference) const {
    const auto& sections = reference.text == "ExtResource" ? external : internal;
    const auto found = reference.items().size() == 1 ? sections.find(reference.items()[0].text) : sections.end();
    if (found == sections.end()) throw Diagnostic{reference.place, "the file declares no such resource"};
    return found->second;
}

std::vector<double> godot_numbers(const Node& value) {
    std::vector<double> numbers;
    if (value.text == "true" || value.text == "false") numbers.push_back(value.text == "true" ? 1 : 0);
    if (const auto number = value.is_scalar() ? to_number(value.text) : std::nullopt) numbers.push_back(*number);
    for (const Node& item : value.items()) numbers.append_range(godot_numbers(item));
    return numbers;
}

GodotFile parse_godot_file(const Source& source) { return Scanner(source).read(); }
Node parse_godot_config(const Source& source) { return Scanner(source).read_config(); }

}  // namespace hoarfrost::inline scene::reading
