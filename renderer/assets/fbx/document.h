#pragma once

#include <deque>
#include <optional>
#include <string>

#include "assets/fbx/records.h"
#include "core/math.h"

namespace hoarfrost::inline assets::fbx {

using glm::dvec3;

// A node, mesh, material, curve or the like, with what is connected to it.
struct Object {
    struct Link {
        const Object* object;
        std::string_view property;  // of the object that the connection leads to; empty for the object itself
    };

    const Record* record = nullptr;
    const Record* defaults = nullptr;  // the file's, for objects of this type
    std::string name;
    std::vector<Link> inputs, outputs;

    const Record& operator[](std::string_view child) const { return (*record)[child]; }
    std::string_view subtype() const { return record->text(2); }
    bool is(std::string_view type, std::string_view wanted_subtype = {}) const {
        return record->name == type && (wanted_subtype.empty() || subtype() == wanted_subtype);
    }
    // In the order of their connections.
    std::vector<const Object*> inputs_of(std::string_view type, std::string_view wanted_subtype = {}) const;

    bool sets(std::string_view property) const;
    double number(std::string_view property, double otherwise) const;
    // One number stands for all three.
    dvec3 vector(std::string_view property, dvec3 otherwise) const;
    std::string_view text(std::string_view property) const;
};

class Document {
public:
    explicit Document(std::string_view bytes);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    const Object& root() const { return objects.front(); }

    File file;
    Object settings;
    std::deque<Object> objects;
    double ticks_per_second;
};

}  // namespace hoarfrost::inline assets::fbx
