#include "scene/reading/checks.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "scene/reading/values.h"
#include "scene/scene_tables.h"

namespace hoarfrost::inline scene::reading {
namespace {

void refuse_when(const Check& check, const std::vector<double>& frames, std::string_view key,
                 const std::string& message, const auto& is_bad) {
    const auto bad = std::find_if(frames.begin(), frames.end(), is_bad);
    if (bad != frames.end())
        check.fail(key, frames.size() > 1 ? fmt::format("{} at frame {}", message, *bad) : message);
}

void refuse_zero(const Check& check, std::string_view key, const Animated<vec3>& direction) {
    refuse_when(check, check.moments(direction), key, fmt::format("'{}' has no length", key),
                [&](double frame) { return glm::length(direction.at(frame)) == 0; });
}

void refuse_looking_at_itself(const Check& check, const Animated<vec3>& position, const Animated<vec3>& look_at) {
    refuse_when(check, check.moments(position, look_at), "look_at", "'look_at' is the same point as 'position'",
                [&](double frame) { return glm::distance(position.at(frame), look_at.at(frame)) == 0; });
}

void check_format_options(const Check& check, const OutputSpec& output, Format format) {
    const bool is_exr = format == Format::exr;
    if (!is_exr && !output.passes.empty())
        check.fail("passes", "only an EXR holds passes", "add an .exr output that has them; -o takes no passes");
    if (!is_exr && check.has("compression")) check.fail("compression", "'compression' is for an EXR only");
    if (output.max_size && format != Format::jpeg && !is_movie(format)) {
        check.fail("max_size", "'max_size' is for movies and JPEG stills only");
    }
    if (!output.bit_depth) return;
    const int lower = is_exr ? 16 : 8;
    const int higher = is_exr || format == Format::png ? 2 * lower : lower;
    if (*output.bit_depth == lower || *output.bit_depth == higher) return;
    check.fail("bit_depth",
               fmt::format("'bit_depth' must be {}{} for {}", lower,
                           higher > lower ? fmt::format(" or {}", higher) : "", output.path.extension().string()));
}

void move_alpha_to_opacity(const Check& check, MaterialSpec& material) {
    Animated<Color>& color = material.color;
    Animated<float>& opacity = material.opacity;
    const auto is_clear = [](const auto& key) { return key.value.alpha != 1; };
    if (color.constant.alpha == 1 && std::ranges::none_of(color.keys, is_clear)) return;
    if (color.moves() && opacity.moves()) {
        return check.fail("opacity", "'opacity' and the alpha of 'color' cannot both have keys",
                          "use a colour without alpha");
    }
    if (color.moves()) {
        opacity.keys.clear();
        opacity.repeat = color.repeat;
        for (const auto& key : color.keys)
            opacity.keys.push_back({key.frame, opacity.constant * key.value.alpha, key.ease});
    } else {
        for (auto& key : opacity.keys) key.value *= color.constant.alpha;
    }
    opacity.constant *= color.constant.alpha;
    opacity.given = true;
    color.constant.alpha = 1;
    for (auto& key : color.keys) key.value.alpha = 1;
}

std::optional<Format> known_format(const Path& file) {
    try {
        return format_of(file);
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace

void complete(const Check& check, MaterialSpec& material) {
    move_alpha_to_opacity(check, material);
    // Godot's default is to ignore alpha, which must not undo what a scene lays over its material.
    if (material.alpha_mode == AlphaMode::opaque && (material.may_be_clear() || material.alpha_cutoff.given) &&
        is_godot_resource(check.map.find("alpha_mode")->place.source->name)) {
        material.alpha_mode.reset();
    }
}

void complete(const Check& check, ObjectSpec& object) {
    object.where = check.map.place.where();
    const bool is_group = !check.has("shape") && !check.has("mesh");
    if (is_group && !check.has("children")) {
        if (check.clean) check.fail("", "an object needs a 'shape', a 'mesh' or 'children'");
        return;
    }
    if (check.has("size") && !check.has("shape") && !object.shadow_catcher) {
        check.fail("size", "'size' is for a shape", "use 'scale'");
    }
    for (const char* key : {"units", "up_axis", "variant", "animation", "materials", "nodes"}) {
        if (check.has(key) && !check.has("mesh"))
            check.fail(key, fmt::format("'{}' is for an object with a 'mesh'", key));
    }
}

void complete(const Check& check, CameraSpec& camera) {
    camera.where = check.map.place.where();
    refuse_zero(check, "up", camera.up);
    if (!camera.position.given || !camera.look_at.given) return;
    refuse_looking_at_itself(check, camera.position, camera.look_at);
    if (!camera.up.given) return;
    refuse_when(check, check.moments(camera.position, camera.look_at, camera.up), "up",
                "'up' lies along the line of sight", [&](double frame) {
                    const vec3 sight = camera.look_at.at(frame) - camera.position.at(frame);
                    const vec3 up = camera.up.at(frame);
                    return glm::length(glm::cross(sight, up)) < 1e-6f * glm::length(sight) * glm::length(up);
                });
}

void complete(const Check& check, BackgroundSpec& background) {
    background.given = true;
    if (background.image) background.kind = BackgroundSpec::Kind::transparent;
    if (check.has("top") || check.has("bottom")) background.kind = BackgroundSpec::Kind::color;
    if (background.kind == BackgroundSpec::Kind::color && check.clean && !(check.has("top") && check.has("bottom"))) {
        check.fail("", "the background needs one colour, or both 'top' and 'bottom'");
    }
}

void complete(const Check& check, LightSpec& light) {
    using enum LightType;
    if (light.type == spot && !light.angle.given) light.angle.constant = 45;
    refuse_zero(check, "direction", light.direction);
    if (light.look_at.given && check.clean) refuse_looking_at_itself(check, light.position, light.look_at);
    const auto used_if = [&](const char* key, bool used) {
        if (used || !check.has(key)) return;
        const std::string type = choices(light.type)[static_cast<size_t>(light.type)];
        check.report.warn(check.place_of(key), fmt::format("'{}' does nothing for a light of type {}", key, type));
    };
    for (const char* key : {"falloff", "range"}) used_if(key, light.type == point || light.type == spot);
    used_if("shadows", light.type != area);
    used_if("position", light.type != sun || light.look_at.given);
    used_if("direction", light.type != point);
    used_if("look_at", light.type != point);
    used_if("angle", light.type == sun || light.type == spot);
    used_if("blend", light.type == spot);
    used_if("radius", light.type == point || light.type == spot);
    used_if("size", light.type == area);
}

void complete(const Check& check, OverlaySpec& overlay) {
    overlay.where = check.map.place.where();
    if (check.clean && !overlay.text && !overlay.image) check.fail("", "an overlay needs 'text' or an 'image'");
    if (overlay.text && overlay.text->size() > max_text_bytes)
        check.fail("text", fmt::format("an overlay holds at most {} bytes of text", max_text_bytes));
    // A block of text in YAML ends with a line break.
    while (overlay.text && overlay.text->ends_with('\n')) overlay.text->pop_back();
}

void complete(const Check& check, ClipSpec& clip) {
    if (std::ranges::any_of(clip.then, [](const ClipSpec& later) { return !later.then.empty(); }))
        check.fail("then", "list all the later clips under the first one's 'then'");
}

void complete(const Check& check, ViewSpec& view) {
    for (const char* key : {"display", "view", "input"}) {
        if (check.has(key) && !check.has("ocio")) check.fail(key, fmt::format("'{}' needs an 'ocio' config", key));
    }
    if (view.white && view.name < View::agx) check.fail("white", "'white' is for agx, aces, filmic and reinhard");
}

void complete(const Check& check, OutputSpec& output) {
    std::vector<Pass> passes;
    for (const Pass pass : output.passes) {
        if (!std::ranges::contains(passes, pass)) passes.push_back(pass);
    }
    output.passes = passes;
    if (output.path.empty() && check.has("path")) return;
    try {
        check_format_options(check, output, output.path.empty() ? Format::png : format_of(output.path));
    } catch (const InputError& error) {
        check.report.add({check.map.find("path")->place, error.what()});
    }
}

void check_output_paths(Documents& documents, const std::vector<OutputSpec>& outputs,
                        const std::vector<SourceLocation>& places, const FrameList& frames) {
    std::set<Path> taken;
    for (size_t i = 0; i < outputs.size(); ++i) {
        const Path& path = outputs[i].path;
        const std::optional<Format> format = known_format(path);
        if (!format) continue;
        const auto fail = [&](std::string message, std::string hint = "") {
            documents.report.add({places[i], std::move(message), std::move(hint)});
        };
        const std::string name = path.filename().string();
        const bool movie = is_movie(*format);
        if (movie && split_pattern(path).digits > 1) {
            fail(fmt::format("'{}' is one movie, so its name takes no frame number", name),
                 "for stills, use .png, .exr or .jpg");
        }
        if (!movie && frames.size() > 1 && !has_frame_number(path)) {
            fail(fmt::format("all {} frames would be written to '{}'", frames.size(), name),
                 fmt::format("put a frame number in the file's name: {}.####{}", path.stem().string(),
                             path.extension().string()));
        }
        const auto written = [&](int frame) { return movie ? path : frame_path(path, frame); };
        const bool first_is_new = taken.insert(written(frames.front())).second;
        const bool numbered = written(frames.back()) != written(frames.front());
        if (!first_is_new || (numbered && !taken.insert(written(frames.back())).second)) {
            fail(fmt::format("two outputs write to '{}'", name));
        }
        const std::set<Path>& inputs = documents.inputs();
        if (std::ranges::none_of(inputs, [&](const Path& input) { return input.extension() == path.extension(); }))
            continue;
        const auto clash = std::ranges::find_if(frames, [&](int frame) { return inputs.contains(written(frame)); });
        if (clash != frames.end()) {
            fail(fmt::format("this output would overwrite {}, which the scene reads", written(*clash).string()));
        }
    }
}

}  // namespace hoarfrost::inline scene::reading
