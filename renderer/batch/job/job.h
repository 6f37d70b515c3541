#pragma once

#include <optional>
#include <string>
#include <vector>

#include "batch/job/replacement.h"
#include "output/dressing/dressing.h"
#include "output/stamp.h"
#include "render/frame_renderer.h"
#include "scene/load.h"

namespace hoarfrost::inline batch {

// A job as the command line gives it.
struct JobRequest {
    Path scene;
    Overrides overrides;
    std::optional<uint64_t> max_size;
};

// Sets the limit on the movies and JPEG stills. Throws InputError if there are none.
void limit_sizes(std::vector<OutputSpec>& outputs, uint64_t max_size);

Dressing dressing_for(const Scene& scene, const FrameRenderer& renderer);

// A scene with its assets read: the frames to make, the files they go to, and what each file must say made it.
class Job {
public:
    Job(const JobRequest& request, AssetLibrary& assets);
    Job(Scene scene, const std::optional<FrameList>& frames, AssetLibrary& assets);

    const Scene& scene() const { return scene_; }
    const FrameList& frames() const { return frames_; }
    FrameRenderer& renderer() { return renderer_; }
    const FrameRenderer& renderer() const { return renderer_; }

    // The scene's stills and then, if it has movies or dressed stills, the plain PNG frames that those are made of.
    const std::vector<OutputSpec>& sequences() const { return sequences_; }
    const std::vector<OutputSpec>& movies() const { return movies_; }
    // False for a part of the scene's frames, whose short movie must not replace the whole one unless `-o` named it.
    bool makes_movies() const { return makes_movies_; }
    const std::vector<Path>& inputs() const { return inputs_; }

    const OutputSpec& movie_frames() const { return sequences_.back(); }
    bool keeps_frames() const { return keeps_frames_; }
    // What goes on this output's pictures, or null.
    const Dressing* dressing_of(const OutputSpec& output) const;
    // Every file that the job writes.
    std::vector<Path> files() const;

    // The fingerprint changes with anything that shapes the file, and with nothing else. Safe from any thread.
    Provenance provenance(int frame, const OutputSpec& sequence) const;
    Provenance movie_provenance(const OutputSpec& movie) const;
    std::string shot(const OutputSpec& sequence) const;

private:
    void plan_outputs();
    // What the format takes from the scene besides the picture.
    uint64_t format_context(const OutputSpec& output) const;

    Scene scene_;
    FrameList frames_;
    FrameRenderer renderer_;
    Dressing dressing_;
    bool keeps_frames_ = false;
    std::vector<OutputSpec> sequences_;
    std::vector<OutputSpec> movies_;
    std::vector<Path> inputs_;
    bool makes_movies_ = true;
};

inline Claim claim_on(const Path& file, const OutputSpec& output) { return {file, output.named_after}; }

}  // namespace hoarfrost::inline batch
