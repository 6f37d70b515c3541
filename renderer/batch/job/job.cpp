#include "batch/job/job.h"

#include <algorithm>
#include <set>

#include "batch/job/frame_folders.h"
#include "core/error.h"
#include "core/hash.h"
#include "output/movie/movie.h"

namespace hoarfrost::inline batch {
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

// Everything about an output but its place.
uint64_t output_settings(const OutputSpec& output) {
    const Format format = format_of(output.path);
    Hash hash(format, output.bit_depth.value_or(format == Format::exr ? 16 : 8), output.compression);
    if (output.max_size) hash.add(*output.max_size, output.keep_dimensions);
    for (const Pass pass : std::set(output.passes.begin(), output.passes.end())) hash.add(pass);
    return hash.value();
}

}  // namespace

void limit_sizes(std::vector<OutputSpec>& outputs, uint64_t max_size) {
    bool applied = false;
    for (OutputSpec& output : outputs) {
        const Format format = format_of(output.path);
        if (!is_movie(format) && format != Format::jpeg) continue;
        output.max_size = max_size;
        applied = true;
    }
    if (!applied) throw InputError("--max-size needs a movie or JPEG output; PNG and EXR have nothing to give up");
}

Dressing dressing_for(const Scene& scene, const FrameRenderer& renderer) {
    return {scene, [&](const OverlaySpec& overlay) { return renderer.subject(overlay.where, overlay.object); }};
}

Job::Job(const JobRequest& request, AssetLibrary& assets)
    : Job(requested_scene(request), request.overrides.frames, assets) {
    makes_movies_ = !request.overrides.outputs.empty() || scene_.frames.size() == 1 ||
                    std::ranges::includes(frames_, scene_.frames);
}

Job::Job(Scene scene, const std::optional<FrameList>& frames, AssetLibrary& assets)
    : scene_(std::move(scene)),
      frames_(frames.value_or(scene_.frames)),
      renderer_(scene_, assets, passes_of(scene_)),
      dressing_(dressing_for(scene_, renderer_)) {
    std::set<Path> listed;
    for (const auto& files : {scene_.sources, assets.files_read(), dressing_.files()}) {
        for (const Path& file : files) {
            if (listed.insert(real_path(file)).second) inputs_.push_back(file);
        }
    }
    plan_outputs();
    Inputs(inputs_).protect_from(files());
}

void Job::plan_outputs() {
    for (const OutputSpec& output : scene_.outputs) {
        const Format format = format_of(output.path);
        if (is_movie(format)) require_possible_movie(format, scene_.render.size, frames_.size(), {.fps = scene_.fps});
        (is_movie(format) ? movies_ : sequences_).push_back(output);
    }
    const auto dressed = std::ranges::find_if(
        sequences_, [&](const OutputSpec& still) { return dressing_of(still) != nullptr && still.bit_depth != 16; });
    keeps_frames_ = !movies_.empty() || dressed != sequences_.end();
    if (keeps_frames_)
        sequences_.push_back({.path = movie_frames_pattern((movies_.empty() ? *dressed : movies_.front()).path)});
}

const Dressing* Job::dressing_of(const OutputSpec& output) const {
    const bool is_plain =
        dressing_.empty() || format_of(output.path) == Format::exr || (keeps_frames_ && &output == &movie_frames());
    return is_plain ? nullptr : &dressing_;
}

std::vector<Path> Job::files() const {
    std::vector<Path> files;
    files.reserve(movies_.size() + sequences_.size() * frames_.size());
    for (const OutputSpec& movie : movies_) files.push_back(movie.path);
    for (const OutputSpec& sequence : sequences_) {
        for (const int frame : frames_) files.push_back(frame_path(sequence.path, frame));
    }
    return files;
}

uint64_t Job::format_context(const OutputSpec& output) const {
    if (dressing_of(output) != nullptr) return Hash(renderer_.view_hash(), dressing_.hash()).value();
    return format_of(output.path) == Format::exr ? Hash(scene_.fps).value() : renderer_.view_hash();
}

std::string Job::shot(const OutputSpec& sequence) const {
    return Hash(renderer_.shot_hash(), format_context(sequence)).hex();
}

Provenance Job::provenance(int frame, const OutputSpec& sequence) const {
    const Hash fingerprint(renderer_.picture_hash(frame, sequence.passes), format_context(sequence),
                           output_settings(sequence));
    return {fingerprint.hex(), shot(sequence), claim_on(sequence.path, sequence).source()};
}

Provenance Job::movie_provenance(const OutputSpec& movie) const {
    Hash fingerprint(scene_.fps, output_settings(movie), dressing_.hash());
    for (const int frame : frames_) fingerprint.add(provenance(frame, movie_frames()).fingerprint);
    return {.fingerprint = fingerprint.hex(), .source = claim_on(movie.path, movie).source()};
}

}  // namespace hoarfrost::inline batch
