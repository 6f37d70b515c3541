#include "scene/reading/yaml.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "scene/limits.h"

namespace hoarfrost::inline scene::reading {
namespace {

constexpr size_t bytes_per_value = 64;  // long text counts as many values, or aliases could multiply it freely

// The start of the line before the one that holds `place`.
SourceLocation previous_line(SourceLocation place) {
    const int end = place.offset - place.column - 1;
    const size_t start = end > 0 ? place.source->text.rfind('\n', end - 1) + 1 : 0;
    return {place.source, static_cast<int>(start), place.line - 1, 0};
}

SourceLocation moved(const SourceLocation& place, size_t bytes) {
    const int step = static_cast<int>(bytes);
    return {place.source, place.offset + step, place.line, place.column + step};
}

// The parser marks an empty list item at the token after it; this is its dash.
SourceLocation dash_before(const SourceLocation& place) {
    if (place.source->text.empty()) return place;
    const bool at_end = static_cast<size_t>(place.offset) == place.source->text.size();
    for (SourceLocation line{place.source, place.offset - place.column, place.line, 0};; line = previous_line(line)) {
        const std::string_view text = line.rest_of_line();
        const size_t first = text.find_first_not_of(" \t");
        const bool is_before = at_end || line.line < place.line;
        if (is_before && first != std::string::npos && text[first] != '#')
            return text[first] == '-' ? moved(line, first) : place;
        if (line.offset <= 0) return place;
    }
}

// Builds the tree from the parser's events, which unlike its own tree show repeated keys and alias cycles.
class TreeBuilder : public YAML::EventHandler {
public:
    TreeBuilder(const Source& source, Report& report, int start) : source_(source), report_(report), start_(start) {}

    Node root() const { return root_.value_or(Node(Node::Kind::empty, {&source_})); }

    SourceLocation place_of(const YAML::Mark& mark) const {
        if (mark.is_null()) return {&source_};
        // At the end of the text the parser resets the column but not the line.
        const bool at_end = !source_.text.empty() && static_cast<size_t>(mark.pos) + start_ >= source_.text.size();
        const int offset = at_end ? static_cast<int>(source_.text.size()) : mark.pos + start_;
        if (at_end) return {&source_, offset, mark.line, offset - static_cast<int>(source_.text.rfind('\n') + 1)};
        return {&source_, offset, mark.line, mark.column + (mark.line == 0 ? start_ : 0)};
    }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (++documents_ > 2) second_document(place_of(mark));
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const SourceLocation place = place_of(mark);
        const std::string_view rest = place.rest_of_line();
        const std::string word(rest.substr(0, rest.find_first_of(" \t,]}")));
        const bool spelt = word == "~" || word == "null" || word == "Null" || word == "NULL";
        Node node(spelt ? Node::Kind::unset : Node::Kind::empty, place);
        if (!spelt && !open_.empty()) {
            const Open& parent = open_.back();
            node.place = parent.key ? parent.key->place : parent.tree.node.flow ? place : dash_before(place);
        }
        close({node}, anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) report_.stop({place_of(mark), "this alias refers to a value that contains it"});
        check_depth(found->second.depth, place_of(mark));
        close(found->second, YAML::NullAnchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        Node node(Node::Kind::scalar, place_of(mark), value);
        node.quoted = tag == "!";
        const std::string_view rest = node.place.rest_of_line();
        const bool opens_quote = rest.starts_with('"') || rest.starts_with('\'');
        if (opens_quote && source_.text.find(rest[0], node.place.offset + 1) == std::string::npos) {
            report_.stop({node.place, "this quote is never closed"});
        }
        close({node, 1 + value.size() / bytes_per_value}, anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        open(Node::Kind::list, mark, anchor, style);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        open(Node::Kind::map, mark, anchor, style);
    }
    void OnSequenceEnd() override { close_innermost(); }
    void OnMapEnd() override { close_innermost(); }

private:
    struct Tree {
        Node node;
        size_t values = 1;
        size_t depth = 0;
    };
    struct Open {
        Tree tree;
        YAML::anchor_t anchor;
        std::optional<Node> key;
        std::map<std::string, int> key_lines;
        std::vector<Node> merges;
    };

    void second_document(const SourceLocation& place) {
        report_.stop({place, "a file may hold only one YAML document", "remove the '---' line, or use 'include'"});
    }

    void check_depth(size_t depth, const SourceLocation& place) {
        if (open_.size() + depth <= max_nesting) return;
        report_.stop({place, fmt::format("lists and maps nest deeper than the limit of {}", max_nesting)});
    }

    void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
        check_depth(1, place_of(mark));
        open_.push_back({{Node(kind, place_of(mark)), 1, 1}, anchor});
        open_.back().tree.node.flow = style != YAML::EmitterStyle::Block;
    }

    void close_innermost() {
        Open done = std::move(open_.back());
        open_.pop_back();
        for (const Node& merge : done.merges) {
            if (!merge.is_map()) {
                report_.add({merge.place, "'<<' takes a map or a list of maps"});
                continue;
            }
            for (const Node& item : merge.items()) {
                if (done.key_lines.emplace(item.key, 0).second) done.tree.node.add(item.key, item).inherited = true;
            }
        }
        close(done.tree, done.anchor);
    }

    void close(const Tree& tree, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) anchors_[anchor] = tree;
        if (open_.empty()) {
            if (tree.node.kind == Node::Kind::empty) return;
            if (root_) second_document(tree.node.place);
            root_ = tree.node;
            return;
        }
        Open& parent = open_.back();
        parent.tree.values += tree.values;
        parent.tree.depth = std::max(parent.tree.depth, tree.depth + 1);
        if (parent.tree.values > max_scene_values) {
            report_.stop(
                {parent.tree.node.place,
                 fmt::format("with aliases written out, this passes the limit of {} values", max_scene_values)});
        }
        if (parent.tree.node.is_list()) {
            parent.tree.node.add("", tree.node).key_place = tree.node.place;
        } else if (parent.key) {
            add_entry(parent, *parent.key, tree.node);
            parent.key.reset();
        } else {
            parent.key = tree.node;
        }
    }

    void add_entry(Open& map, const Node& key, const Node& value) {
        if (!key.is_scalar()) {
            report_.add({key.place, "a key must be a name or a number"});
        } else if (key.text == "<<" && !key.quoted) {
            for (const Node& merge : items_of(value)) map.merges.push_back(merge);
        } else if (const auto [first, is_new] = map.key_lines.emplace(key.text, key.place.line + 1); is_new) {
            map.tree.node.add(key.text, value).key_place = key.place;
        } else {
            report_.add({key.place, fmt::format("'{}' is given twice", key.text),
                         fmt::format("it is also on line {}", first->second)});
        }
    }

    const Source& source_;
    Report& report_;
    int start_;
    int documents_ = 0;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, Tree> anchors_;
    std::optional<Node> root_;
};

// An unquoted "#ff8800" that hides a closing bracket, on the line of `place` or shortly before it.
std::optional<SourceLocation> comment_in_brackets(const SourceLocation& place) {
    constexpr int lines_searched = 20;
    const std::string_view whole = place.source->text;
    if (whole.empty()) return {};
    std::optional<SourceLocation> first;
    for (SourceLocation line{place.source, place.offset - place.column, place.line, 0};
         line.offset >= 0 && line.line > place.line - lines_searched; line = previous_line(line)) {
        const std::string_view text = whole.substr(line.offset, whole.find('\n', line.offset) - line.offset);
        const size_t space = text.find(" #");
        const size_t before = text.find_last_not_of(' ', space);
        const bool is_value =
            space != std::string::npos && before != std::string::npos && std::string_view(":,[").contains(text[before]);
        if (is_value && text.substr(space + 2, 1) != " " && text.find_first_of("]}", space) != std::string::npos) {
            first = moved(line, space + 1);
        }
        if (line.offset == 0) break;
    }
    return first;
}

Diagnostic syntax_mistake(const SourceLocation& place, const std::string& message) {
    const auto says = [&](std::string_view words) { return message.contains(words); };
    if (const auto comment = says("flow") ? comment_in_brackets(place) : std::nullopt) {
        return {*comment, "'#' starts a comment, which hides the rest of this line", "put the value in quotes"};
    }
    const SourceLocation line{place.source, std::max(0, place.offset - place.column)};
    std::string hint = "check the indentation, and that ':' and '-' are followed by a space";
    if (line.rest_of_line().contains('\t')) hint = "indent with spaces; YAML does not allow tabs";
    if (says("flow")) hint = "a bracket or a comma is missing here or on an earlier line";
    if (says("escape") || says("hex number")) hint = "put a Windows path in single quotes, or write it with '/'";
    if (says("anchor")) hint = "'*name' needs an earlier '&name'; put text that starts with '*' in quotes";
    if (place.source->text.contains("\u00a0") && !says("flow"))
        hint = "replace the file's non-breaking spaces with plain ones";
    if (place.source->text.starts_with("```")) hint = "remove the Markdown fences around the scene";
    return {place, "this is not valid YAML: " + message, hint};
}

// The emitter would replace bytes that are not UTF-8, as a file's name may hold. So every byte beyond ASCII passes
// through it as a private character, U+E080 to U+E0FF.
std::string masked(const std::string& text) {
    std::string result;
    for (const unsigned char byte : text) {
        if (byte >= 0x80) result += {'\xee', static_cast<char>(0x80 | byte >> 6)};
        result += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
    }
    return result;
}

std::string unmasked(std::string_view text) {
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        const bool is_masked = text[i] == '\xee';
        result += is_masked ? static_cast<char>((text[i + 1] & 3) << 6 | (text[i + 2] & 0x3f)) : text[i];
        if (is_masked) i += 2;
    }
    return result;
}

void emit(YAML::Emitter& out, const Node& node, const std::function<std::string(const Node&)>& scalar_text) {
    if (node.is_null()) {
        out << YAML::Null;
    } else if (node.is_list() || node.is_map()) {
        out << (node.flow ? YAML::Flow : YAML::Block) << (node.is_map() ? YAML::BeginMap : YAML::BeginSeq);
        Node inherited(Node::Kind::map, node.place);
        for (const Node& item : node.items()) {
            if (node.is_map() && item.inherited) {
                inherited.add(item.key, item);
                continue;
            }
            if (node.is_map()) out << YAML::Key << masked(item.key) << YAML::Value;
            emit(out, item.kind == Node::Kind::empty ? Node(Node::Kind::map, item.place) : item, scalar_text);
        }
        if (!inherited.items().empty()) emit(out << YAML::Key << "<<" << YAML::Value, inherited, scalar_text);
        out << (node.is_map() ? YAML::EndMap : YAML::EndSeq);
    } else {
        if (node.quoted) out << YAML::DoubleQuoted;
        out << masked(scalar_text(node));
    }
}

}  // namespace

Node parse_yaml(Source& source, Report& report, int start) {
    // YAML counts a lone CR as a line break, but the parser does not.
    if (!source.text.contains('\n') && !source.text.contains('\0')) std::ranges::replace(source.text, '\r', '\n');
    std::istringstream stream(source.text.substr(start));
    if (source.text.contains('\0')) source.text.clear();
    TreeBuilder builder(source, report, start);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& error) {
        report.stop(syntax_mistake(builder.place_of(error.mark), error.msg));
    }
    return builder.root();
}

std::string emit_yaml(const Node& root, const std::function<std::string(const Node&)>& scalar_text) {
    YAML::Emitter out;
    emit(out, root, scalar_text);
    return unmasked(out.c_str()) + "\n";
}

}  // namespace hoarfrost::inline scene::reading
