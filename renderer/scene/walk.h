#pragma once

#include "scene/scene_tables.h"

namespace hoarfrost::inline scene {

// Walks every setting that shapes a picture. A visitor has value(parameter, value), enter(name, spec) and leave().
template <class Visitor>
class Walk {
public:
    explicit Walk(Visitor& visitor) : visitor_(visitor) {}

    template <class T>
    void visit(const Parameter& parameter, const T& value) {
        if constexpr (Tabled<T>) {
            visitor_.enter(parameter.name, value);
            Table<T>::rows([&](auto member, const Parameter& row) {
                if constexpr (std::is_member_pointer_v<decltype(member)>) {
                    if (row.cost != Parameter::Cost::none) visit(row, value.*member);
                }
            });
            visitor_.leave();
        } else {
            visitor_.value(parameter, value);
        }
    }

    template <class T>
    void visit(const Parameter& parameter, const std::optional<T>& value) {
        if (value) visit(parameter, *value);
    }

    void visit(const Parameter& parameter, const Blend& blend) {
        if (blend) visit(parameter, *blend);
    }

    template <class T>
    void visit(const Parameter& parameter, const std::vector<T>& items) {
        for (const T& item : items) visit(parameter, item);
    }

    template <class Spec>
    void visit(const Parameter& parameter, const std::pair<std::string, Spec>& named) {
        visitor_.value(parameter, named.first);
        visit(parameter, named.second);
    }

    void visit(const Parameter& /*parameter*/, const LayerSpec& layer) {
        visitor_.enter(layer->type->section.id, *layer);
        layer->for_each_setting([&](const Parameter& row, const auto& value) {
            if (row.cost != Parameter::Cost::none) visit(row, value);
        });
        visitor_.leave();
    }
    void visit(const Parameter& parameter, const ShaderSpec& shader) {
        if (shader) visit(parameter, static_cast<const LayerSpec&>(shader));
    }
    void visit(const Parameter& parameter, const Place& place) {
        visitor_.value(parameter, static_cast<const Animated<vec3>&>(place));
        if (!place.node.empty()) visitor_.value(parameter, place.node);
    }

    void visit(const Parameter& parameter, const Choice& choice) {
        visitor_.value(parameter, choice.words[choice.index]);
    }
    void visit(const Parameter& /*parameter*/, Anything /*ignored*/) {}

private:
    Visitor& visitor_;
};

}  // namespace hoarfrost::inline scene
