#include "batch/commands/import.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "batch/job/imported_folder.h"
#include "core/error.h"
#include "core/log.h"
#include "core/text.h"
#include "godot/project_copy.h"
#include "godot/shot.h"
#include "platform/atomic_file.h"
#include "post/view_transform.h"
#include "scene/limits.h"
#include "scene/load.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline batch {
namespace {

constexpr const char* imported_heading =
    "# hoarfrost import writes this file again. Changes of your own belong in shot.yaml.\n";
constexpr const char* own_shot = R"(# Your own changes, which last through every import. Render this file.
include: scene.yaml
# render: {size: [630, 500]}
# set:
#   objects.NAME.layers.0.frost.crystals: 2000
)";

bool is_material_file(const Path& file) {
    return reading::is_godot_resource(file) || reading::is_shader_file(file) || extension_of(file) == ".res" ||
           extension_of(file) == ".material";
}

void check_request(const ImportRequest& request) {
    const Path& source = request.take.source;
    read_file(source, 1);
    if (!is_material_file(source) && extension_of(source) != ".tscn" && extension_of(source) != ".scn") {
        throw InputError(
            fmt::format("{} is no Godot scene or material; import takes a .tscn, .scn or .tres file, and "
                        "'hoarfrost turntable' a model",
                        source.string()));
    }
    if (real_path(project_of(source)) == real_path(request.folder))
        throw InputError("-o names the project itself; give the import a folder of its own");
    if (request.frames &&
        (std::ranges::min(*request.frames) < 1 || std::ranges::max(*request.frames) > max_imported_frames))
        throw InputError(
            fmt::format("--frames: a scene starts at frame 1, and the limit is frame {}", max_imported_frames));
}

// The first few, each once.
std::vector<std::string> brief(const std::vector<std::string>& lines) {
    constexpr size_t most = 40;
    std::vector<std::string> kept;
    std::set<std::string> seen;
    for (const std::string& line : lines) {
        if (seen.insert(line).second && kept.size() < most) kept.push_back(line);
    }
    if (seen.size() > most) kept.push_back(fmt::format("and {} more", seen.size() - most));
    return kept;
}

void tell_what_is_missing(const Recording& recording, const ImportRequest& request) {
    if (!recording.left_out.empty() && !request.skips_unsupported) {
        throw InputError(fmt::format("{}: these cannot come along; --skip-unsupported goes on without them:\n  {}",
                                     request.take.source.string(), fmt::join(brief(recording.left_out), "\n  ")));
    }
    for (const std::string& line : brief(recording.left_out)) warn("left out " + line);
    for (const std::string& line : brief(recording.notes)) warn(line);
}

SceneData whole_scene(Recording& recording, const ImportRequest& request) {
    const SceneData shot = scene_from(recording, request.frames ? std::ranges::min(*request.frames) : 1,
                                      [](const ViewSpec& view, vec3 light) { return ViewTransform(view)(light); });
    const std::string text = shot.dump();
    const bool is_still =
        std::ranges::none_of(std::array{"\"keys\":", "\"shader\":", "\"animation\":", "\"dissolve\":"},
                             [&](const char* key) { return text.contains(key); });
    FrameList frames = request.frames.value_or(parse_frames(fmt::format("1-{}", is_still ? 1 : recording.frames)));
    if (std::erase_if(frames, [&](int frame) { return frame > recording.frames; }) > 0)
        recording.notes.push_back(fmt::format("the scene quits after frame {}", recording.frames));
    if (frames.empty()) throw InputError(fmt::format("{}: {}", request.take.source.string(), recording.notes.back()));
    SceneData scene{{"frames", format_frames(frames)}, {"fps", request.take.fps}};
    scene.update(shot);
    scene["output"].push_back("out/frame.####.png");
    if (frames.size() > 1) scene["output"].push_back("out/shot.gif");
    return scene;
}

}  // namespace

Path import_from_godot(ImportRequest request, Progress& progress, const std::atomic<bool>& stop) {
    check_request(request);
    const bool is_material = is_material_file(request.take.source);
    const Path name = is_material ? request.take.source.stem().concat(".yaml") : "scene.yaml";
    const ImportedFolder folder(request.folder);
    folder.require_room_for({name}, request.force);
    const Engine engine(request.godot, stop);

    progress.note(fmt::format("opening {} in Godot", request.take.source.string()));
    if (request.frames) request.take.last_frame = std::ranges::max(*request.frames);
    Recording recording = record(engine, request.take, stop);
    const SceneData data = is_material ? preset_from(recording) : whole_scene(recording, request);
    if (data.is_null()) request.skips_unsupported = false;
    tell_what_is_missing(recording, request);
    if (!is_material && data["objects"].empty())
        throw InputError(fmt::format("{}: it shows no 3D mesh", request.take.source.string()));

    write_file(recording.files / name, (is_material ? "" : imported_heading) + to_yaml(data));
    if (!is_material) load_scene(recording.files / name);
    throw_if_stopped(stop);
    folder.fill_from(recording.files, name, request.force);
    if (!is_material && !is_file(request.folder / "shot.yaml")) write_file(request.folder / "shot.yaml", own_shot);
    return request.folder / name;
}

}  // namespace hoarfrost::inline batch
