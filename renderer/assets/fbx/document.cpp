#include "assets/fbx/document.h"

#include <map>
#include <unordered_map>

#include "core/text.h"

namespace hoarfrost::inline assets::fbx {
namespace {

// A property's record holds its name, two type names and flags, and then its values.
constexpr size_t first_value = 4;

const Record* find_property(const Record* holder, std::string_view name) {
    if (holder == nullptr) return nullptr;
    for (const Record& property : (*holder)["Properties70"].children) {
        if (property.text() == name && property.values.size() > first_value) return &property;
    }
    return nullptr;
}

const Record* property_or_default(const Object& object, std::string_view name) {
    const Record* own = find_property(object.record, name);
    return own != nullptr ? own : find_property(object.defaults, name);
}

// Binary files put the type after the name, and text files before it.
std::string plain_name(std::string_view label, bool is_binary) {
    if (is_binary) return std::string(label.substr(0, label.find('\0')));
    const size_t mark = label.find("::");
    if (mark != std::string_view::npos) label.remove_prefix(mark + 2);
    return replaced(label, "&quot;", "\"");
}

// The SDK of 2019 brought a coarser clock, which a file must declare.
double clock_rate(const Record& header) {
    constexpr int64_t old_clock = 127, first_header_with_choice = 1004;
    const Record& declared = header["OtherFlags"]["TCDefinition"];
    const bool is_new =
        declared && declared.whole() != old_clock && header["FBXHeaderVersion"].whole() >= first_header_with_choice;
    return is_new ? 141'120'000.0 : 46'186'158'000.0;
}

}  // namespace

std::vector<const Object*> Object::inputs_of(std::string_view type, std::string_view wanted_subtype) const {
    std::vector<const Object*> found;
    for (const Link& link : inputs) {
        if (link.property.empty() && link.object->is(type, wanted_subtype)) found.push_back(link.object);
    }
    return found;
}

bool Object::sets(std::string_view property) const { return find_property(record, property) != nullptr; }

double Object::number(std::string_view property, double otherwise) const {
    return vector(property, dvec3(otherwise)).x;
}

dvec3 Object::vector(std::string_view property, dvec3 otherwise) const {
    const Record* found = property_or_default(*this, property);
    if (found == nullptr || found->values[first_value].type != Value::number) return otherwise;
    if (found->values.size() < first_value + 3) return dvec3(found->real(first_value));
    return {found->real(first_value), found->real(first_value + 1), found->real(first_value + 2)};
}

std::string_view Object::text(std::string_view property) const {
    const Record* found = property_or_default(*this, property);
    return found == nullptr ? "" : found->text(first_value);
}

Document::Document(std::string_view bytes)
    : file(parse(bytes)),
      settings{&file.root["GlobalSettings"]},
      ticks_per_second(clock_rate(file.root["FBXHeaderExtension"])) {
    std::map<std::string_view, const Record*> defaults;
    for (const Record& type : file.root["Definitions"].children) defaults[type.text()] = &type["PropertyTemplate"];

    static const Record root_record{"Model"};
    std::unordered_map<int64_t, Object*> by_id{{0, &objects.emplace_back(Object{&root_record, nullptr, "RootNode"})}};
    for (const Record& record : file.root["Objects"].children) {
        objects.push_back({&record, defaults[record.name], plain_name(record.text(1), file.is_binary)});
        by_id.emplace(record.whole(), &objects.back());
    }
    for (const Record& connection : file.root["Connections"].children) {
        const auto from = by_id.find(connection.whole(1)), to = by_id.find(connection.whole(2));
        if (!connection.text().starts_with('O') || from == by_id.end() || to == by_id.end()) continue;
        to->second->inputs.push_back({from->second, connection.text(3)});
        from->second->outputs.push_back({to->second, connection.text(3)});
    }
}

}  // namespace hoarfrost::inline assets::fbx
