#pragma once

#include "assets/fbx/document.h"

namespace hoarfrost::inline assets::fbx {

// One animated number, as Maya, 3ds Max and MotionBuilder play it. Times are in seconds.
class Curve {
public:
    Curve() = default;
    Curve(const Object& source, const Document& document);

    bool empty() const { return keys_.empty(); }
    // Whether it goes on moving beyond its keys.
    bool extrapolates() const { return keys_.size() > 1 && (before_.type != hold || after_.type != hold); }
    double at(double time) const;

    // Its keys, and the moments on the far side of its steps.
    void add_times(std::vector<double>& times) const;

private:
    static constexpr char hold = 'C';

    // A Bezier handle. Its weight is the share of the span that it reaches over.
    struct Tangent {
        double slope = 0, weight = 1 / 3.0;
    };
    struct Key {
        double time, value;
        uint32_t flags;
        Tangent in, out;
    };
    struct Extrapolation {
        char type = hold;
        int64_t repeats = -1;
    };

    void read_attributes(const Object& source, const Document& document);
    void settle_tangents(size_t index, const vec4& data);
    double automatic_slope(size_t index, double bias) const;
    double chord(size_t from) const;
    double between_keys(double time) const;
    double beyond_keys(double time, bool early) const;

    std::vector<Key> keys_;
    Extrapolation before_, after_;
};

}  // namespace hoarfrost::inline assets::fbx
