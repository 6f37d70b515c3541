#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "core/frames.h"
#include "scene/object_spec.h"
#include "scene/output_spec.h"
#include "scene/overlay_spec.h"

namespace hoarfrost::inline scene {

struct OrbitSpec {
    Animated<float> angle{0};  // about +Y; 0 looks along -Z
    Animated<float> elevation{15};
    Animated<float> distance{0};  // fitted unless given
};

// With neither `position`, `from` nor an orbit's distance, the camera frames the objects.
struct CameraSpec {
    Animated<vec3> position{};
    Animated<vec3> look_at{};  // the objects' centre unless given
    Animated<vec3> up{vec3(0, 1, 0)};
    Animated<float> fov{36};
    Animated<float> ortho_height{1};  // when given, the camera is orthographic
    std::optional<OrbitSpec> orbit;
    std::optional<std::string> from;  // a camera in one of the models, by name or index
    Animated<float> margin{0.08f};    // of automatic framing, as a share of the picture
    std::optional<vec2> enclose;      // the radius and height of a cylinder on the origin
    bool refit = false;
    Animated<vec2> shift{};
    Animated<float> aperture{0};        // the lens's diameter
    Animated<float> focus_distance{0};  // to look_at unless given
    Animated<float> shutter{0};         // frames, centred on the frame
    std::string where;
};

enum class Studio { soft, dramatic, cold, rim, arctic, forge };

struct EnvironmentSpec {
    std::optional<Path> image;
    std::optional<Studio> studio;
    Animated<Color> color{{vec3(1)}};  // alone, a plain sky; else a tint
    Animated<float> intensity{1};
    Animated<float> rotation{0};
};

struct BackgroundSpec {
    enum class Kind { environment, color, transparent };
    Kind kind = Kind::environment;
    bool given = false;
    Animated<Color> top{};  // a plain colour sets both
    Animated<Color> bottom{};
    std::optional<Path> image;  // laid under the finished picture, which is then transparent
};

enum class LightType { sun, point, spot, area };

struct LightSpec {
    std::string name;
    Animated<bool> visible{true};
    LightType type = LightType::point;
    Animated<Color> color{{vec3(1)}};
    Animated<float> intensity{1};
    Animated<vec3> position{};
    Animated<vec3> direction{vec3(0, -1, 0)};  // the way the light travels
    Animated<vec3> look_at{};                  // when given, replaces direction
    Animated<float> angle{0.53f};              // a sun's diameter; a spot's whole cone, 45 unless given
    Animated<float> blend{0.15f};              // the share of a spot's cone that fades
    Animated<float> radius{0};                 // of a point or spot
    Animated<vec2> size{vec2(1)};              // of an area
    Animated<float> falloff{2};
    Animated<float> range{0};  // when given
    bool shadows = true;
};

enum class Quality { draft, standard, final };
enum class Filter { box, tent, gaussian };
enum class View { neutral, srgb, agx, aces, filmic, reinhard };

struct ViewSpec {
    View name = View::neutral;
    std::optional<float> white;
    std::optional<Path> ocio;  // replaces the two above
    std::string display, view, input;
};

struct RenderSpec {
    ivec2 size{512, 512};
    Quality quality = Quality::standard;
    std::optional<int> samples;  // this and the next two follow `quality` unless given
    std::optional<float> noise_threshold;
    std::optional<bool> denoise;
    int bounces = 32;  // the rim of a thick glass turns black with fewer; roulette ends other paths early
    int seed = 0;
    float clamp = 10;
    Filter filter = Filter::gaussian;
    bool share_frames = true;
    ViewSpec view;
    Animated<float> exposure{0};  // stops
    Animated<float> bloom{0};
    Animated<float> bloom_threshold{1};
    Animated<float> bloom_radius{0.04f};  // as a share of the picture's height
    Animated<Color> halo{};
    float edge_fade = 0;

    // The factor at which a frame's noise and fireflies are judged. It is within a stop of the exposure, in coarse
    // steps, so that most frames of a fade still share their paths.
    float judged_exposure(double frame) const {
        const float stops = exposure.at(frame);
        return std::exp2(std::copysign(2 * std::ceil(std::abs(stops) / 2 - 0.5f), stops));
    }
};

struct Scene {
    Path file;
    FrameList frames{1};
    float fps = 25;
    CameraSpec camera;
    std::optional<EnvironmentSpec> environment;
    BackgroundSpec background;
    std::vector<LightSpec> lights;
    std::vector<ObjectSpec> objects;
    std::vector<OverlaySpec> overlays;
    RenderSpec render;
    std::vector<OutputSpec> outputs;
    std::vector<OutputSpec> overridden_outputs;  // its own, if the command line gave others
    std::vector<Path> sources;                   // the scene file, its includes, presets and .tres files
};

}  // namespace hoarfrost::inline scene
