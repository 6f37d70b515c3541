#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "scene/reading/report.h"

namespace hoarfrost::inline scene::reading {

// A value as the user wrote it, and where. Copies share their items until one is edited.
class Node {
public:
    enum class Kind {
        empty,  // nothing after the key
        unset,  // `null`: back to the default, whatever a preset or include says
        scalar,
        list,
        map,
        unusable,  // a mistake, told by `text`, unless something overrides it
    };

    Kind kind = Kind::empty;
    bool quoted = false;
    bool flow = true;        // written with brackets
    bool inherited = false;  // came in through `<<`
    std::string text;
    SourceLocation place;
    std::string key;  // within a map
    SourceLocation key_place;

    Node() = default;
    Node(Kind node_kind, const SourceLocation& at, std::string scalar = "")
        : kind(node_kind), text(std::move(scalar)), place(at), key_place(at) {}

    bool is_scalar() const { return kind == Kind::scalar; }
    bool is_list() const { return kind == Kind::list; }
    bool is_map() const { return kind == Kind::map; }
    bool is_null() const { return kind == Kind::empty || kind == Kind::unset; }

    const std::vector<Node>& items() const;
    std::vector<Node>& edit_items();

    // The item with exactly this key, if any. Appending and editing through this keep look-ups quick.
    Node* edit_entry(const std::string& name);

    // These match keys regardless of case, '_' and '-'.
    const Node* entry(std::string_view name) const;
    const Node* find(std::string_view name) const;  // passes over an entry that is unset
    void erase(std::string_view name);

    Node& add(std::string name, Node value);
    void append(Node item) { own_items().list.push_back(std::move(item)); }

    // Takes another value but keeps the key.
    void assign(Node value);

private:
    struct Items {
        std::vector<Node> list;
        std::map<std::string, size_t> positions;  // of the first `indexed` keys
        size_t indexed = 0;
    };
    Items& own_items();

    std::shared_ptr<Items> items_;
};

// The map {key: value}, standing where the value stood.
Node wrapped(std::string key, const Node& value);

// A list's items, none for a null or an empty map, or else the one value.
std::vector<Node> items_of(const Node& node);

}  // namespace hoarfrost::inline scene::reading
