#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scene/limits.h"

namespace hoarfrost::inline scene {

using Choices = std::vector<std::string>;

// One line of a parameter table. The member's type says what it holds and whether it takes keyframes.
struct Parameter {
    // What a change in the value costs; see FrameDigest.
    enum class Cost : uint8_t { paths, weights, post, none };

    std::string_view name;
    std::string_view doc;
    double low = -max_magnitude;
    double high = max_magnitude;
    bool open = false;  // the bounds themselves are refused
    bool is_whole = false;
    bool takes_one_number = false;  // for every component of a vector
    bool is_required = false;
    bool is_written = false;  // a path that need not exist
    bool appends = false;     // to an included file's list
    bool is_extra = false;    // a layer's key that its Godot shader lacks
    Cost cost = Cost::paths;
    std::string_view when_true;   // the number that `true` stands for
    std::string_view unless_set;  // describes the default, where the member's initial value does not
    std::array<std::string_view, 2> rivals;

    constexpr Parameter(std::string_view key, std::string_view description) : name(key), doc(description) {}

    constexpr Parameter within(double least, double most) const {
        return with(&Parameter::low, least).with(&Parameter::high, most);
    }
    constexpr Parameter between(double least, double most) const {
        return within(least, most).with(&Parameter::open, true);
    }
    constexpr Parameter at_least(double least) const { return with(&Parameter::low, least); }
    constexpr Parameter positive() const { return between(0, high); }
    constexpr Parameter unit() const { return within(0, 1); }
    constexpr Parameter whole() const { return with(&Parameter::is_whole, true); }
    constexpr Parameter or_one_number() const { return with(&Parameter::takes_one_number, true); }
    constexpr Parameter required() const { return with(&Parameter::is_required, true).otherwise("required"); }
    constexpr Parameter written() const { return with(&Parameter::is_written, true); }
    constexpr Parameter appending() const { return with(&Parameter::appends, true); }
    constexpr Parameter extra() const { return with(&Parameter::is_extra, true); }
    constexpr Parameter shareable() const { return with(&Parameter::cost, Cost::weights); }
    constexpr Parameter post() const { return with(&Parameter::cost, Cost::post); }
    constexpr Parameter unseen() const { return with(&Parameter::cost, Cost::none); }
    constexpr Parameter true_is(std::string_view number) const { return with(&Parameter::when_true, number); }
    constexpr Parameter otherwise(std::string_view text) const { return with(&Parameter::unless_set, text); }

    // Giving both in one map is a mistake; as an override, either replaces the other.
    constexpr Parameter instead_of(std::string_view first, std::string_view second = {}) const {
        return with(&Parameter::rivals, {first, second});
    }

private:
    template <class T>
    constexpr Parameter with(T Parameter::* member, T value) const {
        Parameter copy = *this;
        copy.*member = value;
        return copy;
    }
};

// What a table says about its spec as a whole.
struct Section {
    std::string_view id;    // in the schema, and a layer type's key
    std::string_view noun;  // for messages
    std::string_view doc;
    std::string_view short_key;  // that a lone value stands for
    bool takes_color = false;    // as a short form
};

// Specialised for each spec, with `section` and `rows(row)`, which calls row(member, Parameter) for each key.
template <class Spec>
struct Table;

template <class Spec>
concept Tabled = requires { Table<Spec>::section; };

// In place of a member: a key that is checked as a T and not kept.
template <class T>
struct Unkept {};

// For keys that are used up before the tables apply, or ignored.
struct Anything {};

}  // namespace hoarfrost::inline scene
