#include "output/stores.h"

#include <set>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"
#include "platform/installation.h"
#include "scene/names.h"
#include "scene/reading/values.h"
#include "scene/reading/yaml.h"

namespace hoarfrost::inline output {
namespace {

using reading::Diagnostic;
using reading::Node;

void set_field(Deliverable& deliverable, const Node& field) {
    const Parameter parameter(field.key, "");
    const std::string name = normalized_key(field.key);
    if (name == "format") {
        read_value(field, parameter, deliverable.extension);
        if (!deliverable.extension.starts_with('.')) deliverable.extension.insert(0, 1, '.');
        try {
            deliverable.format = format_of("file" + deliverable.extension);
        } catch (const InputError& error) {
            throw Diagnostic{field.place, error.what()};
        }
    } else if (name == "suffix") {
        read_value(field, parameter, deliverable.suffix);
        if (deliverable.suffix.contains('/')) {
            throw Diagnostic{field.place, "a suffix is part of a file's name, so it cannot hold '/'"};
        }
    } else if (name == "width" || name == "height") {
        read_value(field, parameter.within(1, max_image_side), deliverable.size[name == "width" ? 0 : 1]);
    } else if (name == "maxsize") {
        read_value(field, parameter, deliverable.max_size.emplace());
    } else if (name == "maxseconds") {
        read_value(field, parameter.positive(), deliverable.max_seconds.emplace());
    } else {
        throw Diagnostic{field.key_place, fmt::format("unknown key '{}'", field.key),
                         suggestion(field.key, {"format", "suffix", "width", "height", "max_size", "max_seconds"})};
    }
}

Deliverable read_deliverable(const Node& node) {
    if (!node.is_map()) {
        throw Diagnostic{node.place, "expected a file, such as {format: gif, width: 630, height: 500, max_size: 3MB}"};
    }
    Deliverable deliverable;
    for (const Node& field : node.items()) {
        if (node.entry(field.key) != &field)
            throw Diagnostic{field.key_place, fmt::format("'{}' is given twice", field.key)};
        set_field(deliverable, field);
    }
    if (deliverable.extension.empty()) throw Diagnostic{node.place, "this file needs a 'format'"};
    return deliverable;
}

Store read_store(const std::string& name, const Node& list) {
    if (!list.is_list() || list.items().empty()) {
        throw Diagnostic{list.place, "expected a list of the files that one store asks for"};
    }
    Store store{name};
    std::set<Path> names;
    for (const Node& node : list.items()) {
        store.deliverables.push_back(read_deliverable(node));
        if (!names.insert(store.deliverables.back().path("file")).second) {
            throw Diagnostic{node.place, "an earlier file has this name", "give one a 'suffix'"};
        }
    }
    return store;
}

Store find_store(const std::string& name, const Node& stores) {
    if (const Node* found = stores.entry(name)) return read_store(found->key, *found);
    std::vector<std::string> known;
    for (const Node& entry : stores.items()) known.push_back(entry.key);
    throw InputError(fmt::format("there is no store '{}': {}", name, suggestion(name, known)));
}

}  // namespace

Path Deliverable::path(const Path& base) const {
    return base.parent_path() / (base.stem().string() + suffix + extension);
}

Store load_store(const std::string& name_or_file) {
    const Path given = name_or_file;
    const std::string extension = extension_of(given);
    const bool own = given.has_parent_path() || extension == ".yaml" || extension == ".yml";
    const Path file = own ? given : data_folder() / "stores.yaml";
    reading::Source source{file.string(), read_file(file)};
    if (source.text.starts_with(byte_order_mark)) source.text.erase(0, byte_order_mark.size());
    reading::Report report;
    const Node root = parse_yaml(source, report);
    Store store;
    report.attempt([&] {
        // An entry copied from stores.yaml still has its name above it.
        const bool is_named = root.is_map() && root.items().size() == 1 && root.items()[0].is_list();
        store = !own       ? find_store(name_or_file, root)
                : is_named ? read_store(root.items()[0].key, root.items()[0])
                           : read_store(given.stem().string(), root);
    });
    report.finish();
    return store;
}

}  // namespace hoarfrost::inline output
