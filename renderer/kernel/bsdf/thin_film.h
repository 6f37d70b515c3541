#pragma once

#include "kernel/bsdf/ggx.h"

namespace hoarfrost::HOARFROST_ISA {

// Interference in a thin film, after Belcour and Barla (2017) as KHR_materials_iridescence simplifies it.
// Like Khronos's viewer it is taken at the angle of the view, so it only changes a lobe's reflectance.
class ThinFilm {
public:
    // The thickness is in nanometres. A film that thins out to nothing takes on the index of air.
    ThinFilm(Float cos_view, float ior, Float thickness)
        : ior_(mix(1.0f, ior, smoothstep(0, 0.03f, thickness))),
          cos_inside_(safe_sqrt(1.0f - (1.0f - sqr(cos_view)) / sqr(ior_))),
          grazing_(min(schlick_weight(cos_view), 0.99f)),
          top_(mix(sqr((ior_ - 1.0f) / (ior_ + 1.0f)), 1.0f, grazing_)) {
        const Float path = 2.0f * ior_ * thickness * cos_inside_;
        const Vec3 white = fringe(0.0f);
        const Vec3 balance(1.0f / white.x, 1.0f / white.y, 1.0f / white.z);
        first_ = fringe(path) * balance;
        second_ = fringe(2.0f * path) * balance;
    }

    // For a base with this reflectance head on, the one that gives the film's in Schlick's formula.
    Vec3 over(const Vec3& f0) const {
        return {over(f0.x, first_.x, second_.x), over(f0.y, first_.y, second_.y), over(f0.z, first_.z, second_.z)};
    }

private:
    // The eye's response to light that interferes over this path difference: the Fourier transform of Gaussians that
    // fit the CIE's curves, each with its height, frequency and variance, and then from XYZ to Rec.709.
    static Vec3 fringe(Float path) {
        const auto gaussian = [&](float height, float frequency, float variance) {
            return sqrt(variance) * height * cos_turns(path * frequency) * exp(sqr(path) * (-4 * pi * pi * variance));
        };
        const Vec3 xyz(gaussian(5.4856f, 1.6810e-3f, 4.3278e-9f) + gaussian(0.9747f, 2.2399e-3f, 4.5282e-9f),
                       gaussian(4.4201f, 1.7953e-3f, 9.3046e-9f), gaussian(5.2481f, 2.2084e-3f, 6.6121e-9f));
        return {dot(xyz, Vec3(3.2404542f, -1.5371385f, -0.4985314f)),
                dot(xyz, Vec3(-0.9692660f, 1.8760108f, 0.0415560f)),
                dot(xyz, Vec3(0.0556434f, -0.2040259f, 1.0572252f))};
    }

    // Airy's sum, to its second fringe. The sign of an amplitude is its half-turn of phase.
    Float over(Float f0, Float first, Float second) const {
        const Float root = sqrt(clamp(f0, 0.0f, 0.9999f)), base_ior = (1.0f + root) / (1.0f - root);
        const Float contrast = (base_ior - ior_) / (base_ior + ior_);
        const Float bottom = mix(sqr(contrast), 1.0f, schlick_weight(cos_inside_));
        const Float both = min(top_ * bottom, 0.9999f), round_trip = copy_sign(sqrt(both), -contrast);
        const Float returned = sqr(1.0f - top_) * bottom / (1.0f - both);
        const Float reflected =
            top_ + returned + 2.0f * (returned - 1.0f + top_) * round_trip * (first + round_trip * second);
        return saturate((reflected - grazing_) / (1.0f - grazing_));
    }

    Float ior_, cos_inside_, grazing_, top_;
    Vec3 first_, second_;
};

}  // namespace hoarfrost::HOARFROST_ISA
