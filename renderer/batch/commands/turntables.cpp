#include "batch/commands/turntables.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "batch/commands/packs.h"
#include "batch/commands/shoot.h"
#include "batch/format.h"
#include "core/background.h"
#include "core/error.h"
#include "core/parallel.h"
#include "platform/files.h"
#include "platform/process.h"
#include "platform/signals.h"
#include "scene/limits.h"

namespace hoarfrost::inline batch {
namespace {

// Each in a process of its own, which a bad model may crash.
std::vector<ProcessResult> try_imports(const TurntableBatch& batch, const std::atomic<bool>& stop) {
    std::vector<ProcessResult> results(batch.models.size());
    for_each_index(results.size(), 1, [&](size_t i) {
        std::vector<std::string> command = batch.trial_import;
        command.push_back(absolute(batch.models[i]).string());
        results[i] = run_process(command, stop);
    });
    return results;
}

// Adds the model's files to the inputs. Returns why it cannot be used, if it cannot.
std::string fault_of(const Path& model, const ProcessResult& result, Inputs& inputs) {
    std::istringstream listed(result.output);
    for (std::string file; std::getline(listed, file, '\0');) inputs.add({file});
    if (result.status == 0) return "";
    if (result.status == 1) throw IoError(result.errors);
    if (result.status < 128) return result.errors;
    return fmt::format("{} crashed its importer ({})", display_path(model), signal_name(result.status - 128));
}

// Its outputs are named after the folder that was given, if that was all.
void make_pack(const TurntableBatch& batch, const std::vector<Path>& arguments, Inputs inputs,
               const std::function<void(const Path&)>& made, Progress& progress, const std::atomic<bool>& stop) {
    const bool is_reel = batch.kind == TurntableBatch::Kind::reel;
    if (batch.models.size() > max_models)
        throw InputError(
            fmt::format("there are {} models, over the limit of {} in one scene", batch.models.size(), max_models));
    const std::vector<TurntableVariant> variants = plan_variants(batch);
    const std::vector<std::string> names = model_names(batch.models);
    AssetLibrary assets;
    Failures failures(progress);
    std::vector<Exhibit> exhibits;
    TurntableRequest first = batch.request;
    first.size = variants[0].size;
    progress.note(fmt::format("reading {}", counted(names.size(), "model")));
    for (size_t i = 0; i < names.size(); ++i) {
        throw_if_stopped(stop);
        failures.attempt(batch.models[i],
                         [&] { exhibits.push_back(exhibit_of(first, batch.models[i], names[i], assets, !is_reel)); });
    }
    if (exhibits.empty()) failures.finish(names.size());
    require_hidden_nodes(batch.request, exhibits);
    inputs.add(assets.files_read());
    const Path given = resolve_argument(arguments[0]);
    const bool is_folder = arguments.size() == 1 && given != batch.models[0];
    const Path source = is_folder ? tidied(given / "x").parent_path() : batch.models[0];
    const std::string name = is_folder ? source.filename().string() : is_reel ? "reel" : "catalog";
    const auto scene = [&](const TurntableRequest& request) {
        return is_reel ? reel_scene(request, exhibits) : catalog_scene(request, batch.layout, exhibits, name);
    };
    make_outputs(prepare_shoot(batch, variants, {source, name, assets, scene}, inputs, stop), batch.force, made,
                 progress, stop);
    failures.finish(names.size());
}

void make_each(TurntableBatch batch, Inputs inputs, const std::function<void(const Path&)>& made, Progress& progress,
               const std::atomic<bool>& stop) {
    const std::vector<TurntableVariant> variants = plan_variants(batch);
    const std::vector<std::string> names = model_names(batch.models);
    struct Loaded {
        std::unique_ptr<AssetLibrary> assets = std::make_unique<AssetLibrary>();
        Shoot shoot;
    };
    const auto load = [&](size_t i) {
        Loaded loaded;
        const auto scene = [&](const TurntableRequest& request) {
            return turntable_scene(request, *loaded.assets, names[i]);
        };
        loaded.shoot = prepare_shoot(batch, variants, {batch.models[i], names[i], *loaded.assets, scene}, inputs, stop);
        return loaded;
    };
    const auto make = [&](Loaded loaded) { make_outputs(std::move(loaded.shoot), batch.force, made, progress, stop); };
    if (names.size() == 1) return make(load(0));

    for (const TurntableVariant& variant : variants) {
        for (const OutputSpec& output : variant.outputs) require_name_mark(output.path);
    }
    if (batch.scene_file) require_name_mark(*batch.scene_file);
    // All are read before anything is written, since one model's output may be another's texture.
    progress.note(fmt::format("reading {} models", names.size()));
    Failures failures(progress);
    const std::vector<ProcessResult> imports = try_imports(batch, stop);
    std::vector<size_t> usable;
    std::vector<Exhibit> outlines;
    for (size_t i = 0; i < names.size(); ++i) {
        failures.attempt(batch.models[i], [&] {
            const std::string fault = fault_of(batch.models[i], imports[i], inputs);
            if (!fault.empty()) throw InputError(fault);
            if (batch.same_scale || !batch.request.hide.empty()) {
                AssetLibrary assets;
                outlines.emplace_back(exhibit_of(batch.request, batch.models[i], names[i], assets, true)).shown = {};
            }
            usable.push_back(i);
        });
    }
    if (!usable.empty()) require_hidden_nodes(batch.request, outlines);
    for (size_t i = 0; batch.same_scale && i < outlines.size(); ++i) {
        batch.request.enclose = glm::max(batch.request.enclose.value_or(vec2(0)), swept_cylinder(outlines[i]));
    }
    // Loading keeps few threads busy, so each model loads while the one before it renders.
    // Two never load at once, since a reader that forks could copy a lock that the other holds.
    std::optional<Background<Loaded>> next;
    for (size_t turn = 0; turn < usable.size(); ++turn) {
        const size_t i = usable[turn];
        progress.note(fmt::format("model {} of {}: {}", i + 1, names.size(), display_path(batch.models[i])));
        std::optional<Loaded> loaded;
        failures.attempt(batch.models[i], [&] { loaded.emplace(next ? next->take() : load(i)); });
        if (turn + 1 < usable.size()) next.emplace([&, turn] { return load(usable[turn + 1]); });
        if (loaded) failures.attempt(batch.models[i], [&] { make(std::move(*loaded)); });
    }
    failures.finish(names.size());
}

}  // namespace

void make_turntables(const TurntableBatch& asked, const std::function<void(const Path&)>& made, Progress& progress,
                     const std::atomic<bool>& stop) {
    TurntableBatch batch = asked;
    batch.models = expand_models(asked.models);
    batch.request.in_pack = batch.models.size() > 1;
    Inputs inputs(batch.models);
    inputs.add(batch.other_inputs);
    if (batch.kind == TurntableBatch::Kind::each)
        return make_each(std::move(batch), std::move(inputs), made, progress, stop);
    make_pack(batch, asked.models, std::move(inputs), made, progress, stop);
}

}  // namespace hoarfrost::inline batch
