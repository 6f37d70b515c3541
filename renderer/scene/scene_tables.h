#pragma once

#include "scene/material_tables.h"
#include "scene/scene.h"

namespace hoarfrost::inline scene {

inline Choices choices(Studio /*tag*/) { return {"soft", "dramatic", "cold", "rim", "arctic", "forge"}; }
inline Choices choices(BackgroundSpec::Kind /*tag*/) { return {"environment", "color", "transparent"}; }
inline Choices choices(LightType /*tag*/) { return {"sun", "point", "spot", "area"}; }
inline Choices choices(Anchor /*tag*/) {
    return {"top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"};
}
inline Choices choices(Quality /*tag*/) { return {"draft", "standard", "final"}; }
inline Choices choices(Filter /*tag*/) { return {"box", "tent", "gaussian"}; }
inline Choices choices(View /*tag*/) { return {"neutral", "srgb", "agx", "aces", "filmic", "reinhard"}; }

// clang-format off
template <>
struct Table<ClipSpec> {
    static constexpr Section section{"animation", "an animation", "A clip in the model's file. A name alone stands for `clip`, and `true` plays the first.", "clip"};
    static void rows(auto row) {
        using S = ClipSpec;
        using P = Parameter;
        row(&S::clip, P("clip", "A name or an index.").otherwise("the first"));
        row(&S::speed, P("speed", "Seconds of the clip in a second of the scene."));
        row(&S::offset, P("offset", "Seconds into the clip at frame 1, or at its `start`."));
        row(&S::loop, P("loop", "Starts again at the end; `false` holds the last pose."));
        row(&S::in_place, P("in_place", "Takes out the steady travel of its root along the ground."));
        row(&S::then, P("then", "Clips that follow this one, in order."));
        row(&S::start, P("start", "For one of those, the frame at which it takes over.").otherwise("once the one before has played through"));
        row(&S::blend, P("blend", "For one of those, the frames over which it fades in.").at_least(0));
    }
};

template <>
struct Table<NodeSpec> {
    static constexpr Section section{"node", "a node", "Changes to those of a model's nodes whose names match a pattern, and to all below them."};
    static void rows(auto row) {
        using S = NodeSpec;
        using P = Parameter;
        row(&S::visible, P("visible", "Shows or hides them, whatever the file says.").otherwise("the file's"));
        row(&S::position, P("position", "Moves them by this many metres along the model's axes.").otherwise("unmoved"));
        row(&S::rotation, P("rotation", "Turns each about its own origin and axes, on top of any clip.").otherwise("unturned"));
        row(&S::scale, P("scale", "Scales each in the same way.").or_one_number().otherwise("unscaled"));
        row(&S::material, P("material", "Replaces their materials."));
        row(&S::layers, P("layers", "Over their materials, and under the object's."));
    }
};

template <>
struct Table<ObjectSpec> {
    static constexpr Section section{"object", "an object", "A shape, a model or a group. A shape's name or a model's path may stand alone.", "mesh"};
    static void rows(auto row) {
        using S = ObjectSpec;
        using P = Parameter;
        row(&S::name, P("name", "For Cryptomatte and `--set`.").unseen());
        row(&S::visible, P("visible", "Shows or hides it, with its children and lights."));
        row(&S::shape, P("shape", "A built-in shape, centred on `position`. A plane faces +Y."));
        row(&S::size, P("size", "The shape's extent. A plane takes `[x, z]` too.").at_least(0).or_one_number());
        row(&S::mesh, P("mesh", "A glTF, GLB, FBX, OBJ, DAE, PLY or STL file.").instead_of("shape"));
        row(&S::units, P("units", "Metres in one unit of the file: 0.01 for centimetres.").positive().otherwise("the file's"));
        row(&S::up_axis, P("up_axis", "The file's upward axis.").otherwise("the file's"));
        row(&S::variant, P("variant", "A glTF material variant."));
        row(&S::animation, P("animation", "The clip to play."));
        row(&S::lights, P("lights", "Uses the lights in the file."));
        row(&S::normal_format, P("normal_format", "Whether green in the model's normal maps is up (`opengl`) or down."));
        row(&S::nearest, P("nearest", "Shows square texels in all of its textures, or in none.").otherwise("each texture's own"));
        row(&S::nodes, P("nodes", "By the model's node names, in which `*` and `?` are wildcards. A later pattern wins."));
        row(&S::position, P("position", "In the parent's space."));
        row(&S::rotation, P("rotation", "Degrees about X, Y and Z, in Godot's YXZ order."));
        row(&S::scale, P("scale", "Negative values mirror.").or_one_number());
        row(&S::material, P("material", "Replaces all of a model's materials. A group's goes to the children that have none."));
        row(&S::materials, P("materials", "Overrides, by the model's own material names."));
        row(&S::layers, P("layers", "From bottom to top, over the material's own. A group's cover its children."));
        row(&S::shadows, P("shadows", "Off, light passes through its own surfaces, which show only to the camera and in mirrors."));
        row(&S::shadow_catcher, P("shadow_catcher", "Shows only the shadows and glow that fall on it. A plane, or a mesh that is given a `size`, fades towards that edge."));
        row(&S::children, P("children", "Objects that move with this one."));
    }
};

template <>
struct Table<OrbitSpec> {
    static constexpr Section section{"orbit", "an orbit", "Places the camera on a circle around `look_at`."};
    static void rows(auto row) {
        using S = OrbitSpec;
        using P = Parameter;
        row(&S::angle, P("angle", "Degrees about +Y; 0 looks along -Z."));
        row(&S::elevation, P("elevation", "Degrees above the horizon.").within(-90, 90));
        row(&S::distance, P("distance", "From `look_at`.").positive().otherwise("fitted"));
    }
};

template <>
struct Table<CameraSpec> {
    static constexpr Section section{"camera", "the camera", "Without `position`, `from` or an orbit's `distance`, the camera frames the objects."};
    static void rows(auto row) {
        using S = CameraSpec;
        using P = Parameter;
        row(&S::position, P("position", "Where the camera stands.").otherwise("fitted"));
        row(&S::look_at, P("look_at", "The point at the picture's centre.").otherwise("the objects' centre"));
        row(&S::up, P("up", "The direction that points up in the picture."));
        row(&S::fov, P("fov", "The vertical field of view, in degrees.").between(0, 180));
        row(&S::ortho_height, P("ortho_height", "Makes the camera orthographic, seeing this many metres from top to bottom.").positive().instead_of("fov").otherwise("unset"));
        row(&S::orbit, P("orbit", "Circles the objects.").instead_of("position"));
        row(&S::from, P("from", "A camera in one of the models, by name or index.").instead_of("position", "orbit"));
        row(&S::margin, P("margin", "The space that automatic framing leaves, as a share of the picture.").between(-1, 0.5));
        row(&S::enclose, P("enclose", "The radius and height of a cylinder on the origin that is framed too, so that several scenes can share a scale.").at_least(0));
        row(&S::refit, P("refit", "Frames again wherever an object's `visible` changes."));
        row(&S::shift, P("shift", "Slides the view right and up by these shares of the picture, keeping upright lines upright.").within(-10, 10));
        row(&S::aperture, P("aperture", "The lens's diameter, in metres; 0 keeps everything sharp.").at_least(0));
        row(&S::focus_distance, P("focus_distance", "To the plane that is sharp.").positive().otherwise("to `look_at`"));
        row(&S::shutter, P("shutter", "Frames of motion blur, centred on the frame.").at_least(0));
    }
};

template <>
struct Table<EnvironmentSpec> {
    static constexpr Section section{"environment", "the environment", "Light from all around. A colour, an image's path or a studio's name may stand alone.", "image", true};
    static void rows(auto row) {
        using S = EnvironmentSpec;
        using P = Parameter;
        row(&S::image, P("image", "A latitude-longitude image, whose centre faces -Z."));
        row(&S::studio, P("studio", "A built-in lighting rig.").instead_of("image"));
        row(&S::color, P("color", "Alone, a plain sky; otherwise a tint."));
        row(&S::intensity, P("intensity", "Multiplies the light.").at_least(0));
        row(&S::rotation, P("rotation", "Degrees about +Y."));
    }
};

template <>
struct Table<BackgroundSpec> {
    static constexpr Section section{"background", "the background", "What the camera sees behind the objects: `environment`, `transparent`, a colour, or a gradient from `top` to `bottom`.", "kind", true};
    static void rows(auto row) {
        using S = BackgroundSpec;
        using P = Parameter;
        row(&S::kind, P("kind", "Usually written alone, as `background: transparent`."));
        row(&S::top, P("top", "The colour at the top of the picture.").instead_of("kind").otherwise("unset"));
        row(&S::bottom, P("bottom", "The colour at the bottom.").instead_of("kind").otherwise("unset"));
        row(&S::image, P("image", "Fills the picture in its exact colours, cropped to fit. An EXR is left transparent.").instead_of("kind", "top").unseen());
    }
};

template <>
struct Table<LightSpec> {
    static constexpr Section section{"light", "a light", "A sun, point, spot or area light.", "type"};
    static void rows(auto row) {
        using S = LightSpec;
        using P = Parameter;
        row(&S::name, P("name", "For `--set`.").unseen());
        row(&S::visible, P("visible", "Turns it on or off."));
        row(&S::type, P("type", "The kind of light."));
        row(&S::color, P("color", "Multiplies `intensity`."));
        row(&S::intensity, P("intensity", "A sun's irradiance, a point's or spot's W/sr, an area's radiance.").at_least(0));
        row(&S::position, P("position", "Where the light is. A sun uses it only with `look_at`."));
        row(&S::direction, P("direction", "The way the light travels."));
        row(&S::look_at, P("look_at", "A point to shine at.").instead_of("direction").otherwise("unset"));
        row(&S::angle, P("angle", "A sun's diameter or a spot's whole cone, in degrees.").within(0, 180).otherwise("`0.53`; a spot's `45`"));
        row(&S::blend, P("blend", "The share of a spot's cone that fades.").unit());
        row(&S::radius, P("radius", "Softens a point's or spot's shadows.").at_least(0));
        row(&S::size, P("size", "An area's width and height.").positive().or_one_number());
        row(&S::falloff, P("falloff", "The power of the distance by which a point's or spot's light is divided.").within(-10, 10));
        row(&S::range, P("range", "The distance at which that light has faded to nothing, as in Godot.").positive().otherwise("unset"));
        row(&S::shadows, P("shadows", "Off, it shines through everything, and has no size. An area always has them."));
    }
};

template <>
struct Table<ViewSpec> {
    static constexpr Section section{"view", "a view", "Turns light into what a screen shows. A name alone stands for `name`.", "name"};
    static void rows(auto row) {
        using S = ViewSpec;
        using P = Parameter;
        row(&S::name, P("name", "Khronos PBR Neutral, plain sRGB, or one of Godot 4.6's tone mappers."));
        row(&S::white, P("white", "For Godot's four, the brightness that shows as white.").within(1, 1000).otherwise("Godot's: 1, or 16.29 for `agx`"));
        row(&S::ocio, P("ocio", "An OpenColorIO config.").instead_of("name", "white"));
        row(&S::display, P("display", "One of its displays. Files are tagged as sRGB whichever it is.").otherwise("its first"));
        row(&S::view, P("view", "One of that display's views.").otherwise("its first"));
        row(&S::input, P("input", "Its name for linear Rec.709.").otherwise("a usual one"));
    }
};

template <>
struct Table<RenderSpec> {
    static constexpr Section section{"render", "'render'", "The picture's size and quality."};
    static void rows(auto row) {
        using S = RenderSpec;
        using P = Parameter;
        row(&S::size, P("size", "Width and height in pixels; `1920x1080` works too.").within(1, max_image_side).or_one_number());
        row(&S::quality, P("quality", "Sets the next two, unless they are given."));
        row(&S::samples, P("samples", "The most samples that a pixel takes.").within(1, max_samples).otherwise("by `quality`"));
        row(&S::noise_threshold, P("noise_threshold", "The noise at which a pixel stops early; 0 takes every sample.").at_least(0).otherwise("by `quality`"));
        row(&S::denoise, P("denoise", "Runs Open Image Denoise.").otherwise("on if the build has it"));
        row(&S::bounces, P("bounces", "0 shows emission only, and 1 adds direct light.").within(0, max_bounces));
        row(&S::seed, P("seed", "Picks other random numbers.").within(INT32_MIN, INT32_MAX));
        row(&S::clamp, P("clamp", "Caps bright samples, against fireflies; 0 is off.").at_least(0));
        row(&S::filter, P("filter", "The pixel filter."));
        row(&S::share_frames, P("share_frames", "Lets frames share their paths when only a layer's coverage or glow differs between them."));
        row(&S::view, P("view", "The view transform for all but EXR.").otherwise("`neutral`"));
        row(&S::exposure, P("exposure", "In stops; EXR takes it too.").within(-64, 64).post());
        row(&S::bloom, P("bloom", "The strength of the halo around bright pixels.").at_least(0).true_is("0.25").post());
        row(&S::bloom_threshold, P("bloom_threshold", "The brightness above which a pixel blooms.").at_least(0).post());
        row(&S::bloom_radius, P("bloom_radius", "The halo's reach, as a share of the picture's height.").unit().post());
        row(&S::halo, P("halo", "A pool of light behind the objects, which is gone at the picture's edges.").post());
        row(&S::edge_fade, P("edge_fade", "Fades bloom, caught shadows, sparks and mist out over this share of the height at the picture's edges, so that it blends into a page.").unit());
    }
};

template <>
struct Table<OverlaySpec> {
    static constexpr Section section{"overlay", "an overlay", "Text or an image over the finished picture, in exact colours, in every format but EXR. Words alone stand for `text`.", "text"};
    static void rows(auto row) {
        using S = OverlaySpec;
        using P = Parameter;
        row(&S::text, P("text", "One line or several. `{name}` and `{triangles}` are those of `object`."));
        row(&S::image, P("image", "A picture, such as a logo.").instead_of("text"));
        row(&S::object, P("object", "The `name` of the object or group that the text speaks of.").otherwise("the first model's name, and all triangles"));
        row(&S::anchor, P("anchor", "Where it stands. Those with one anchor form a column."));
        row(&S::position, P("position", "Puts its anchor here instead, in shares of the picture from the top left.").within(-10, 10).otherwise("unset"));
        row(&S::size, P("size", "The text's em or the image's height, as a share of the picture's height.").within(0.001, 1));
        row(&S::width, P("width", "It shrinks to stay within this share of the picture's width.").within(0.001, 1));
        row(&S::visible, P("visible", "Shows or hides it."));
        row(&S::opacity, P("opacity", "Fades it.").unit());
        row(&S::font, P("font", "A TrueType or OpenType file.").otherwise("DejaVu Sans Bold"));
        row(&S::color, P("color", "Of the text.").otherwise("white; near black on a light background"));
        row(&S::outline, P("outline", "The width of a line around the letters, in ems.").within(0, 0.5));
        row(&S::outline_color, P("outline_color", "Of that line."));
        row(&S::shadow, P("shadow", "The darkness of a soft shadow below it.").unit().true_is("0.7"));
        row(&S::reserve, P("reserve", "Keeps automatic framing clear of it, if it is anchored at the top or bottom."));
    }
};

template <>
struct Table<OutputSpec> {
    static constexpr Section section{"output", "an output", "A sequence of stills, or a movie. A path alone stands for `path`.", "path"};
    static void rows(auto row) {
        using S = OutputSpec;
        using P = Parameter;
        row(&S::path, P("path", "Ends in .exr, .png or .jpg for stills, .gif, .webp, .apng, .mp4, .webm or .mov for a movie, or .json for a sprite sheet.").written().otherwise("`out/SCENE.####.png`"));
        row(&S::passes, P("passes", "Further channels in an EXR."));
        row(&S::bit_depth, P("bit_depth", "8 or 16 for PNG; 16 or 32 for EXR.").otherwise("the lower"));
        row(&S::compression, P("compression", "Of an EXR. Data passes stay lossless."));
        row(&S::max_size, P("max_size", "The largest a movie or JPEG may be, such as `3MB`. MB is 10^6 bytes."));
        row(&S::named_after, P("named_after", "The model or scene that gave the file its name. The result of another is then not replaced.").written().otherwise("the scene, for the default `path`"));
        row(&S::keep_dimensions, P("keep_dimensions", "Fitting `max_size` may not shrink the picture."));
    }
};

template <>
struct Table<Scene> {
    static constexpr Section section{"scene", "a scene", "The top level of a file. `objects` alone is a whole scene."};
    static void rows(auto row) {
        using S = Scene;
        using P = Parameter;
        row(Unkept<Anything>{}, P("include", "A scene file, or a list of them, to build on."));
        row(Unkept<ByName<Anything>>{}, P("set", "Changes to what is included, by the dotted paths of `--set`."));
        row(&S::frames, P("frames", "The frames to render.").unseen());
        row(&S::fps, P("fps", "Frames in a second.").within(0.001, 1000));
        row(Unkept<Animated<float>>{}, P("time", "The seconds that users' shaders see as `TIME`.").otherwise("the frame over `fps`"));
        row(&S::camera, P("camera", "The point of view."));
        row(&S::environment, P("environment", "Light from all around.").otherwise("a studio; black if there are `lights`"));
        row(&S::background, P("background", "What shows behind the objects."));
        row(&S::lights, P("lights", "Besides the environment and glowing surfaces.").appending());
        row(Unkept<ByName<MaterialSpec>>{}, P("materials", "Materials that objects use by name."));
        row(&S::objects, P("objects", "What there is to see.").appending());
        row(&S::overlays, P("overlays", "Text and images over the picture, from bottom to top.").appending().unseen());
        row(&S::render, P("render", "Size and quality."));
        row(&S::outputs, P("output", "The files to write.").unseen().otherwise("`out/SCENE.####.png` in the working folder"));
    }
};
// clang-format on

}  // namespace hoarfrost::inline scene
