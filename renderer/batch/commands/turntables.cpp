#include "batch/commands/turntables.h"

#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "batch/commands/render.h"
#include "batch/format.h"
#include "batch/job/deliverables.h"
#include "core/error.h"
#include "core/text.h"
#include "output/image/pixels.h"
#include "platform/atomic_file.h"
#include "platform/files.h"
#include "platform/process.h"
#include "platform/signals.h"

namespace hoarfrost::inline batch {
namespace {

constexpr std::string_view name_mark = "{name}";

bool has_name_mark(const Path& file) { return file.string().find(name_mark) != std::string::npos; }

std::string with_name(const Path& file, const std::string& name) {
    std::string text = file.string();
    for (size_t at = text.find(name_mark); at != text.npos; at = text.find(name_mark, at + name.size())) {
        text.replace(at, name_mark.size(), name);
    }
    return text;
}

// Characters of the name become '_' only where they would be taken for a frame number.
Path pattern_with_name(const Path& pattern, std::string name) {
    Path named = with_name(pattern, name);
    const bool stays_text = is_movie(format_of(pattern))
                                ? split_pattern(named).digits <= 1
                                : frame_path(named, 0) == with_name(frame_path(pattern, 0), name);
    if (stays_text) return named;
    std::ranges::replace_if(
        name, [](char c) { return c == '#' || c == '%' || c == '$' || c == '\\'; }, '_');
    return with_name(pattern, name);
}

// The outputs that one scene can make: those of one size that are all posters, or all of the whole turn.
struct TurntableVariant {
    ivec2 size;
    bool is_poster = false;
    int frames = 0;
    std::vector<OutputSpec> outputs;
};

std::vector<TurntableVariant> plan_shots(const TurntableBatch& batch) {
    std::vector<Path> outputs = batch.outputs;
    if (outputs.empty()) outputs.emplace_back("out/");
    for (Path& output : outputs) {
        if (!output.has_filename()) output /= batch.store ? "{name}" : "{name}.gif";
    }
    std::vector<TurntableVariant> variants;
    for (const auto& [output, terms] : plan_deliveries(outputs, batch.store, batch.max_size)) {
        require_encoder(terms.format);
        TurntableVariant wanted{complete_size(terms.size, batch.request.size),
                                !is_movie(terms.format) && !has_frame_number(output.path), batch.request.frames};
        if (terms.max_seconds && !wanted.is_poster) {
            const int most = std::max(1, static_cast<int>(*terms.max_seconds * batch.request.fps));
            if (!batch.frames_given) wanted.frames = std::min(wanted.frames, most);
            require_possible_movie(terms.format, wanted.size, wanted.frames,
                                   {.fps = batch.request.fps, .max_seconds = terms.max_seconds});
        }
        auto variant = std::ranges::find_if(variants, [&](const TurntableVariant& other) {
            return other.size == wanted.size && other.is_poster == wanted.is_poster && other.frames == wanted.frames;
        });
        if (variant == variants.end()) variant = variants.insert(variant, wanted);
        variant->outputs.push_back(output);
    }
    return variants;
}

SceneData output_list(const TurntableVariant& variant, const std::string& name, const Path& model) {
    SceneData outputs;
    for (const OutputSpec& output : variant.outputs) {
        SceneData& keys = outputs.emplace_back();
        keys["path"] = absolute(pattern_with_name(output.path, name)).string();
        if (output.max_size) keys["max_size"] = *output.max_size;
        if (output.keep_dimensions) keys["keep_dimensions"] = true;
        if (has_name_mark(output.path)) keys["named_after"] = absolute(model).string();
    }
    return outputs;
}

// With the user's settings applied, as it could be saved at `file`.
std::string scene_text(const TurntableBatch& batch, const TurntableVariant& variant, const Path& model,
                       const std::string& name, const Path& file, AssetLibrary& assets) {
    TurntableRequest request = batch.request;
    request.model = model;
    request.size = variant.size;
    request.frames = variant.frames;
    SceneData scene = turntable_scene(request, assets);
    std::vector<std::string> settings = batch.settings;
    if (variant.is_poster) {
        settings.push_back(fmt::format("frames={}", parse_scene(to_yaml(scene), file, {settings}).frames.front()));
    }
    scene["output"] = output_list(variant, name, model);
    return apply_settings(to_yaml(scene), file, settings);
}

// A scene has one size, so each variant after the first is saved under a name of its own.
Path scene_file(const TurntableBatch& batch, size_t index, const std::string& name) {
    Path file = with_name(batch.scene_file.value_or("turntable.yaml"), name);
    if (index == 0) return file;
    return file.replace_filename(fmt::format("{}-{}{}", file.stem().string(), index + 1, file.extension().string()));
}

void save_scene(const Claim& claim, const std::string& yaml) {
    std::string text = fmt::format("# hoarfrost turntable replaces this scene only while it is unedited. {}\n{}",
                                   blank_stamp({.source = claim.source()}), yaml);
    seal(text);
    write_file(claim.file, text);
}

void make_turntable(const TurntableBatch& batch, const std::vector<TurntableVariant>& variants, const Path& model,
                    const std::string& name, const Inputs& batch_inputs, const std::function<void(const Path&)>& made,
                    Progress& progress, const std::atomic<bool>& stop) {
    AssetLibrary assets;
    Inputs inputs;
    std::vector<std::unique_ptr<Job>> jobs;
    std::vector<std::string> yamls;
    std::vector<Claim> scenes;
    std::vector<Path> files;
    for (size_t i = 0; i < variants.size(); ++i) {
        const Path file = scene_file(batch, i, name);
        // It is read from the same folder, but under a name that no input has.
        const Path unsaved = Path(file).replace_filename("<turntable>");
        yamls.push_back(scene_text(batch, variants[i], model, name, unsaved, assets));
        const Job& job =
            *jobs.emplace_back(std::make_unique<Job>(parse_scene(yamls[i], unsaved), std::nullopt, assets));
        inputs.add(job.inputs());
        std::ranges::copy(job.files(), std::back_inserter(files));
        if (!batch.scene_file) continue;
        files.push_back(file);
        scenes.push_back({file, has_name_mark(*batch.scene_file) ? std::optional(model) : std::nullopt});
    }
    inputs.protect_from(files);
    batch_inputs.protect_from(files);
    require_replaceable(scenes, batch.force);
    // So that a later variant is not refused after an earlier one was rendered.
    std::vector<RenderPlan> plans;
    plans.reserve(jobs.size());
    for (const auto& job : jobs) plans.push_back(plan_render(*job, {.force = batch.force}, stop));
    prepare_folders(files);

    for (size_t i = 0; i < scenes.size(); ++i) save_scene(scenes[i], yamls[i]);
    for (size_t i = 0; i < variants.size(); ++i) {
        if (batch.scene_file) made(scenes[i].file);
        for (const Path& result : render_job(*jobs[i], std::move(plans[i]), progress, stop)) made(result);
        jobs[i].reset();
    }
}

// Adds the model's files to the inputs. Returns why it cannot be used, if it cannot.
std::string try_import(std::vector<std::string> command, const Path& model, Inputs& inputs,
                       const std::atomic<bool>& stop) {
    command.push_back(absolute(model).string());
    const ProcessResult result = run_process(command, stop);
    std::istringstream listed(result.output);
    for (std::string file; std::getline(listed, file, '\0');) inputs.add({file});
    if (result.status == 0) return "";
    if (result.status == 1) throw IoError(result.errors);
    if (result.status < 128) return result.errors;
    return fmt::format("{} crashed its importer ({})", display_path(model), signal_name(result.status - 128));
}

void require_name_mark(const Path& file) {
    if (has_name_mark(file)) return;
    throw InputError(
        fmt::format("several models would all be written to {}; put {} in it", display_path(file), name_mark));
}

}  // namespace

std::vector<std::string> model_names(const std::vector<Path>& models) {
    const auto candidates = [](const Path& model) -> std::array<std::string, 3> {
        const std::string stem = model.stem().string();
        const std::string folder = absolute(model).lexically_normal().parent_path().filename().string();
        return {stem, folder + "-" + stem, stem + "-" + model.extension().string().erase(0, 1)};
    };
    std::map<std::string, int> uses;  // in lower case, since some file systems ignore it
    for (const Path& model : models) {
        for (const std::string& name : candidates(model)) ++uses[lower_case(name)];
    }
    std::vector<std::string> names;
    for (const Path& model : models) {
        const auto choices = candidates(model);
        const auto unique =
            std::ranges::find_if(choices, [&](const std::string& name) { return uses[lower_case(name)] == 1; });
        std::string name = unique != choices.end() ? *unique : "";
        for (int number = 1; name.empty(); ++number) {
            const std::string numbered = fmt::format("{}-{}", choices.front(), number);
            if (uses.try_emplace(lower_case(numbered), 2).second) name = numbered;
        }
        names.push_back(name);
    }
    return names;
}

void make_turntables(const TurntableBatch& batch, const std::function<void(const Path&)>& made, Progress& progress,
                     const std::atomic<bool>& stop) {
    const std::vector<TurntableVariant> variants = plan_shots(batch);
    const std::vector<std::string> names = model_names(batch.models);
    Inputs inputs(batch.models);
    inputs.add(batch.other_inputs);
    const auto make = [&](size_t i) {
        make_turntable(batch, variants, batch.models[i], names[i], inputs, made, progress, stop);
    };
    if (names.size() == 1) return make(0);

    for (const TurntableVariant& variant : variants) {
        for (const OutputSpec& output : variant.outputs) require_name_mark(output.path);
    }
    if (batch.scene_file) require_name_mark(*batch.scene_file);
    // All are read before anything is written, since one model's output may be another's texture.
    progress.note(fmt::format("reading {} models", names.size()));
    std::vector<std::string> faults;
    faults.reserve(names.size());
    for (const Path& model : batch.models) faults.push_back(try_import(batch.trial_import, model, inputs, stop));

    std::vector<std::string> failed;
    for (size_t i = 0; i < names.size(); ++i) {
        progress.note(fmt::format("model {} of {}: {}", i + 1, names.size(), display_path(batch.models[i])));
        try {
            if (!faults[i].empty()) throw InputError(faults[i]);
            make(i);
        } catch (const InputError& error) {
            progress.error(error.what());
            failed.push_back(display_path(batch.models[i]));
        }
    }
    if (failed.empty()) return;
    throw InputError(fmt::format("{} of {} models failed: {}", failed.size(), names.size(), fmt::join(failed, ", ")));
}

}  // namespace hoarfrost::inline batch
