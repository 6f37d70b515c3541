#include "output/stores.h"

#include <charconv>
#include <set>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "core/error.h"
#include "output/image/pixels.h"
#include "platform/installation.h"
#include "scene/names.h"

namespace hoarfrost {
namespace {

[[noreturn]] void fail(const YAML::Node& node, const std::string& message) {
    throw YAML::Exception(node.Mark(), message);
}

template <class Number>
Number positive(const std::string& text, Number most) {
    Number value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(value > 0 && value <= most)) {
        throw InputError(fmt::format("expected a number above 0 and at most {}, but found '{}'", most, text));
    }
    return value;
}

void set_field(Deliverable& deliverable, const std::string& key, const std::string& value) {
    const std::string name = normalized_key(key);
    if (name == "format") {
        deliverable.extension = value.starts_with('.') ? value : "." + value;
        deliverable.format = format_of("file" + deliverable.extension);
    } else if (name == "suffix") {
        if (value.find('/') != std::string::npos)
            throw InputError("a suffix is part of a file's name, so it cannot hold '/'");
        deliverable.suffix = value;
    } else if (name == "width") {
        deliverable.size.x = positive(value, 16384);
    } else if (name == "height") {
        deliverable.size.y = positive(value, 16384);
    } else if (name == "maxsize") {
        deliverable.max_size = parse_byte_size(value);
    } else if (name == "maxseconds") {
        deliverable.max_seconds = positive(value, 86400.0);
    } else {
        throw InputError(
            fmt::format("unknown key '{}': {}", key,
                        suggestion(key, {"format", "suffix", "width", "height", "max_size", "max_seconds"})));
    }
}

Deliverable read_deliverable(const YAML::Node& node) {
    if (!node.IsMap()) fail(node, "expected a file, such as {format: gif, width: 630, height: 500, max_size: 3MB}");
    Deliverable deliverable;
    std::set<std::string> seen;
    for (const auto& field : node) {
        const std::string& key = field.first.Scalar();
        if (!seen.insert(normalized_key(key)).second) fail(field.first, fmt::format("'{}' is given twice", key));
        if (!field.second.IsScalar()) fail(field.first, fmt::format("'{}' needs a single value", key));
        try {
            set_field(deliverable, key, field.second.Scalar());
        } catch (const InputError& error) {
            fail(field.first, error.what());
        }
    }
    if (deliverable.extension.empty()) fail(node, "this file needs a 'format'");
    return deliverable;
}

Store read_store(const std::string& name, const YAML::Node& list) {
    if (!list.IsSequence() || list.size() == 0) fail(list, "expected a list of the files that one store asks for");
    Store store{name};
    std::set<Path> names;
    for (const YAML::Node& node : list) {
        store.deliverables.push_back(read_deliverable(node));
        if (!names.insert(store.deliverables.back().path("file")).second)
            fail(node, "an earlier file has this name: give one a 'suffix'");
    }
    return store;
}

Store find_store(const std::string& name, const YAML::Node& stores) {
    if (!stores.IsMap()) fail(stores, "expected the names of stores, each with its list of files");
    std::vector<std::string> known;
    for (const auto& entry : stores) {
        known.push_back(entry.first.Scalar());
        if (normalized_key(known.back()) == normalized_key(name)) return read_store(known.back(), entry.second);
    }
    throw InputError(fmt::format("there is no store '{}': {}", name, suggestion(name, known)));
}

}  // namespace

Path Deliverable::path(const Path& base) const {
    return base.parent_path() / (base.stem().string() + suffix + extension);
}

ivec2 Deliverable::size_or(ivec2 fallback) const { return complete_size(size, fallback); }

Store load_store(const std::string& name_or_file) {
    const Path given = name_or_file;
    const std::string extension = normalized_key(given.extension().string());
    const bool own = given.has_parent_path() || extension == ".yaml" || extension == ".yml";
    const Path file = own ? given : data_folder() / "stores.yaml";
    try {
        const YAML::Node root = YAML::Load(read_file(file));
        if (!own) return find_store(name_or_file, root);
        // An entry copied from stores.yaml still has its name above it.
        if (root.IsMap() && root.size() == 1 && root.begin()->second.IsSequence())
            return find_store(root.begin()->first.Scalar(), root);
        return read_store(given.stem(), root);
    } catch (const YAML::Exception& error) {
        throw InputError(fmt::format("{}:{}:{}: {}", file.string(), std::max(error.mark.line, 0) + 1,
                                     std::max(error.mark.column, 0) + 1, error.msg));
    }
}

}  // namespace hoarfrost
