#pragma once

#include <ranges>

#include "batch/commands/render.h"
#include "batch/commands/turntables.h"
#include "scene/limits.h"

// From one subject of `turntable` or `catalog` to its files.
namespace hoarfrost::inline batch {

// The outputs that one scene can make: those of one size that are all posters, or all of the whole turn.
struct TurntableVariant {
    ivec2 size;
    bool is_poster = false;
    int frames = 0;
    int most_frames = max_frame_count;
    std::vector<OutputSpec> outputs;
};

std::vector<TurntableVariant> plan_variants(const TurntableBatch& batch);

// Throws InputError unless each subject would get a file of its own.
void require_name_mark(const Path& file);

// What one set of outputs shows.
struct Subject {
    Path source;  // that they are named after
    std::string name;
    AssetLibrary& assets;
    std::function<SceneData(const TurntableRequest&)> scene;
};

// A subject's jobs, loaded and checked. Nothing has been written.
struct Shoot {
    std::vector<std::unique_ptr<Job>> jobs;
    std::vector<RenderPlan> plans;
    std::vector<std::pair<Claim, std::string>> scenes;  // to save, if any
    std::vector<Path> files;

    std::vector<Claim> scene_claims() const { return {std::from_range, std::views::keys(scenes)}; }
};

Shoot prepare_shoot(const TurntableBatch& batch, const std::vector<TurntableVariant>& variants, const Subject& subject,
                    const Inputs& batch_inputs, const std::atomic<bool>& stop);

void make_outputs(Shoot shoot, const Force& force, const std::function<void(const Path&)>& made, Progress& progress,
                  const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
