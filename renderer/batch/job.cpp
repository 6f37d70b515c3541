#include "batch/job.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include "batch/guard.h"
#include "batch/hash.h"
#include "core/error.h"
#include "scene/digest.h"

namespace hoarfrost {
namespace {

Scene requested_scene(const JobRequest& request) {
    Scene scene = load_scene(request.scene, request.overrides);
    if (request.max_size) limit_sizes(scene.outputs, *request.max_size);
    return scene;
}

std::set<Pass> passes_of(const Scene& scene) {
    std::set<Pass> passes;
    for (const OutputSpec& output : scene.outputs) passes.insert(output.passes.begin(), output.passes.end());
    return passes;
}

}  // namespace

std::string version() { return HOARFROST_VERSION; }

void limit_sizes(std::vector<OutputSpec>& outputs, uint64_t max_size) {
    bool applied = false;
    for (OutputSpec& output : outputs) {
        const Format format = format_of(output.path);
        if (!is_film(format) && format != Format::jpeg) continue;
        output.max_size = max_size;
        applied = true;
    }
    if (!applied) throw InputError("--max-size needs a film or JPEG output; PNG and EXR have nothing to give up");
}

std::string output_settings(const OutputSpec& output) {
    std::string text =
        fmt::format("{} {} {} {} {}", static_cast<int>(format_of(output.path)), output.bit_depth.value_or(0),
                    static_cast<int>(output.compression), output.max_size.value_or(0), output.keep_dimensions);
    for (const Pass pass : output.passes) text += fmt::format(" {}", static_cast<int>(pass));
    return text;
}

Job::Job(const JobRequest& request, AssetLibrary& assets)
    : Job(requested_scene(request), request.overrides.frames, assets) {
    makes_films_ = !request.overrides.outputs.empty() || scene_.frames.size() == 1 ||
                   std::ranges::includes(frames_, scene_.frames);
}

Job::Job(Scene scene, const std::optional<FrameList>& frames, AssetLibrary& assets)
    : scene_(std::move(scene)), frames_(frames.value_or(scene_.frames)), renderer_(scene_, assets, passes_of(scene_)) {
    hash_inputs(assets);
    plan_outputs();
}

void Job::hash_inputs(const AssetLibrary& assets) {
    const auto key = [](const Path& file) { return weakly_canonical(absolute(file)); };
    std::map<Path, std::string> hashes;
    for (const Path& file : assets.files_read()) hashes[key(file)];
    tbb::parallel_for_each(hashes, [](auto& entry) { entry.second = hash_file(entry.first); });

    std::set<Path> named;
    std::string text = version() + "\n" + canonical_settings(scene_, [&](const Path& file) {
                           std::string& hash = hashes[*named.insert(key(file)).first];
                           if (hash.empty()) hash = hash_file(file);
                           return hash;
                       });
    // The files that only models name count in their order of use, which no move or renaming changes.
    for (const Path& file : assets.files_read()) {
        if (!named.contains(key(file))) text += "\n" + hashes[key(file)];
    }
    settings_hash_ = hash_text(text);

    std::set<Path> listed;
    for (const auto& files : {scene_.sources, assets.files_read(), std::vector(named.begin(), named.end())}) {
        for (const Path& file : files) {
            if (listed.insert(key(file)).second) inputs_.push_back(file);
        }
    }
}

void Job::plan_outputs() {
    std::vector<Path> files;
    for (OutputSpec output : scene_.outputs) {
        if (!is_film(format_of(output.path))) {
            sequences_.push_back(std::move(output));
            continue;
        }
        files.push_back(output.path);
        films_.push_back(std::move(output));
    }
    if (!films_.empty()) {
        // With the size in their names, a store's films of two sizes do not replace each other's frames.
        const Path folder = Path(films_.front().path).replace_extension(".frames");
        sequences_.push_back(
            {.path = folder / fmt::format("{}x{}.####.png", scene_.render.size.x, scene_.render.size.y)});
    }
    for (const OutputSpec& sequence : sequences_) {
        for (const int frame : frames_) files.push_back(frame_path(sequence.path, frame));
    }
    protect_inputs(files, inputs_);
}

std::string Job::fingerprint(int frame, const OutputSpec& output) const {
    return hash_text(fmt::format("{}\n{}\n{}", settings_hash_, renderer_.recipe(frame), output_settings(output)));
}

}  // namespace hoarfrost
