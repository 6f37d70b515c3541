#include "post/view_transform.h"

#include <algorithm>
#include <cmath>

#include "core/hash.h"
#include "post/ocio.h"

namespace hoarfrost::inline post {
namespace {

// Khronos PBR Neutral: base colours come out as picked, and only highlights are compressed and desaturated.
vec3 pbr_neutral(vec3 color) {
    constexpr float fresnel = 0.04f;
    constexpr float knee = 0.8f - fresnel;
    constexpr float desaturation = 0.15f;
    const float darkest = min_component(color);
    color -= darkest < 2 * fresnel ? darkest - darkest * darkest / (4 * fresnel) : fresnel;
    const float peak = max_component(color);
    if (peak < knee) return color;
    const float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    return glm::mix(vec3(new_peak), color * (new_peak / peak), 1 / (desaturation * (peak - new_peak) + 1));
}

// Hable's curve, with Godot's constants.
vec3 filmic(vec3 light) {
    const vec3 x = 2.0f * light;
    return (x * (0.22f * x + 0.03f) + 0.002f) / (x * (0.22f * x + 0.3f) + 0.06f) - 1 / 30.0f;
}

// Hill's fit of the ACES reference rendering and its sRGB output, at Godot's exposure.
vec3 aces(vec3 light) {
    const mat3 rows_in(0.59719f, 0.35458f, 0.04823f, 0.076f, 0.90834f, 0.01566f, 0.0284f, 0.13383f, 0.83777f);
    const mat3 rows_out(1.60475f, -0.53108f, -0.07367f, -0.10208f, 1.10813f, -0.00605f, -0.00327f, -0.07276f, 1.07602f);
    const vec3 x = 1.8f * light * rows_in;
    return (x * (x + 0.0245786f) - 9.0537e-5f) / (x * (0.983729f * x + 0.432951f) + 0.238081f) * rows_out;
}

// Blender's AgX primaries, around Allen Pestaluky's curve: a sigmoid up to middle grey, and Reinhard's from there.
class Agx {
public:
    explicit Agx(float white) : reach_((white - grey) * (white - grey) * slope / (1 - grey)) {}

    vec3 operator()(vec3 light) const {
        const mat3 inset(0.5448147f, 0.1404169f, 0.0888104f, 0.3737874f, 0.7541376f, 0.1788718f, 0.0813979f, 0.1054455f,
                         0.7323178f);
        const mat3 outset(1.9648874f, -0.2993134f, -0.1643527f, -0.8559885f, 1.326398f, -0.238184f, -0.1088989f,
                          -0.0270846f, 1.4025367f);
        const vec3 x = inset * light;
        return outset * vec3(curve(x.r), curve(x.g), curve(x.b));
    }

private:
    static constexpr float grey = 0.18f, contrast = 1.25f, slope = contrast * (1 - grey);

    float curve(float x) const {
        if (x < grey) return grey / (grey + (1 - grey) * std::pow(grey / std::max(x, 1e-20f), contrast));
        const float rise = slope * (x - grey);
        return std::min(grey + rise * (1 + (x - grey) / reach_) / (1 + rise / (1 - grey)), 1.0f);
    }

    float reach_;
};

}  // namespace

ViewTransform::ViewTransform(const ViewSpec& spec) {
    const float white = spec.name == View::agx ? std::max(spec.white.value_or(16.29f), 2.0f) : spec.white.value_or(1);
    hash_ = Hash(spec.name, white).value();
    if (spec.ocio) {
        const OcioView view = load_ocio_view(spec);
        curve_ = view.apply;
        hash_ = Hash(view.identity).value();
    } else if (spec.name == View::aces || spec.name == View::filmic) {
        const auto curve = spec.name == View::aces ? aces : filmic;
        curve_ = [curve, gain = 1 / curve(vec3(white)).g](vec3 light) { return curve(light) * gain; };
    } else if (spec.name == View::reinhard) {
        curve_ = [white](vec3 light) { return light * (1.0f + light / (white * white)) / (1.0f + light); };
    } else if (spec.name == View::agx) {
        curve_ = Agx(white);
    } else {
        glow_level_ = 1;
        curve_ = spec.name == View::neutral ? pbr_neutral : +[](vec3 light) { return light; };
    }
}

}  // namespace hoarfrost::inline post
