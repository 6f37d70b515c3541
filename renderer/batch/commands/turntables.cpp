#include "batch/commands/turntables.h"

#include <algorithm>

#include <sstream>

#include <fmt/format.h>

#include "batch/commands/packs.h"
#include "batch/commands/render.h"
#include "batch/format.h"
#include "batch/job/deliverables.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "output/image/pixels.h"
#include "platform/atomic_file.h"
#include "platform/files.h"
#include "platform/process.h"
#include "platform/signals.h"
#include "scene/limits.h"

namespace hoarfrost::inline batch {
namespace {

constexpr std::string_view name_mark = "{name}";

bool has_name_mark(const Path& file) { return file.string().contains(name_mark); }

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
    std::ranges::replace_if(name, [](char c) { return c == '#' || c == '%' || c == '$' || c == '\\'; }, '_');
    return with_name(pattern, name);
}

// The outputs that one scene can make: those of one size that are all posters, or all of the whole turn.
struct TurntableVariant {
    ivec2 size;
    bool is_poster = false;
    int frames = 0;
    int most_frames = max_frame_count;
    std::vector<OutputSpec> outputs;
};

std::vector<TurntableVariant> plan_shots(const TurntableBatch& batch) {
    std::vector<Path> outputs = batch.outputs;
    if (outputs.empty()) outputs.emplace_back("out/");
    for (Path& output : outputs) {
        const bool is_catalog = batch.kind == TurntableBatch::Kind::catalog;
        if (!output.has_filename())
            output /= batch.sheet || (is_catalog && !batch.store) ? "{name}.png"
                      : batch.store                               ? "{name}"
                                                                  : "{name}.gif";
        if (batch.sheet && extension_of(output) == ".png") output.replace_extension(".json");
        if (batch.sheet && extension_of(output) != ".json")
            throw InputError(fmt::format("a sprite sheet is a PNG and its atlas, so {} must end in .png or .json",
                                         display_path(output)));
    }
    std::vector<TurntableVariant> variants;
    for (const auto& [output, terms] : plan_deliveries(outputs, batch.store, batch.max_size)) {
        require_encoder(terms.format);
        if (batch.kind == TurntableBatch::Kind::catalog && is_movie(terms.format)) {
            throw InputError(fmt::format(
                "a catalogue is one picture, so {} must be a PNG, JPEG or EXR; for a movie, use turntable --reel",
                display_path(output.path)));
        }
        TurntableVariant wanted{complete_size(terms.size, batch.request.size),
                                !is_movie(terms.format) && !has_frame_number(output.path), batch.request.frames};
        if (terms.max_seconds && !wanted.is_poster) {
            const int most = std::max(1, static_cast<int>(*terms.max_seconds * batch.request.fps));
            wanted.most_frames = most;
            const int loops = batch.kind == TurntableBatch::Kind::reel ? static_cast<int>(batch.models.size()) : 1;
            if (!batch.frames_given) wanted.frames = std::clamp(most / loops, 1, wanted.frames);
            require_possible_movie(terms.format, wanted.size, wanted.frames * loops,
                                   {.fps = batch.request.fps, .max_seconds = terms.max_seconds});
        }
        auto variant = std::ranges::find_if(variants, [&](const TurntableVariant& other) {
            return other.size == wanted.size && other.is_poster == wanted.is_poster && other.frames == wanted.frames;
        });
        if (variant == variants.end()) variant = variants.insert(variant, wanted);
        variant->most_frames = std::min(variant->most_frames, wanted.most_frames);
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

// What one set of outputs shows.
struct Subject {
    Path source;  // that they are named after
    std::string name;
    AssetLibrary& assets;
    std::function<SceneData(const TurntableRequest&)> scene;
};

// With the user's settings applied, as it could be saved at `file`.
std::string scene_text(const TurntableBatch& batch, const TurntableVariant& variant, const Subject& subject,
                       const Path& file) {
    TurntableRequest request = batch.request;
    request.model = subject.source;
    request.size = variant.size;
    request.frames = variant.frames;
    if (!batch.frames_given) request.most_frames = variant.most_frames;
    SceneData scene = subject.scene(request);
    std::vector<std::string> settings = batch.settings;
    if (variant.is_poster) {
        const FrameList frames = parse_scene(to_yaml(scene), file, {settings}).frames;
        const int poster = batch.poster_frame.value_or(frames.front());
        if (!std::ranges::binary_search(frames, poster))
            throw InputError(fmt::format("--at: {} is not among the frames, {}", poster, format_frames(frames)));
        settings.push_back(fmt::format("frames={}", poster));
    }
    scene["output"] = output_list(variant, subject.name, subject.source);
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

void make_outputs(const TurntableBatch& batch, const std::vector<TurntableVariant>& variants, const Subject& subject,
                  const Inputs& batch_inputs, const std::function<void(const Path&)>& made, Progress& progress,
                  const std::atomic<bool>& stop) {
    Inputs inputs;
    std::vector<std::unique_ptr<Job>> jobs;
    std::vector<std::string> yamls;
    std::vector<Claim> scenes;
    std::vector<Path> files;
    for (size_t i = 0; i < variants.size(); ++i) {
        const Path file = scene_file(batch, i, subject.name);
        // It is read from the same folder, but under a name that no input has.
        const Path unsaved = Path(file).replace_filename("<turntable>");
        yamls.push_back(scene_text(batch, variants[i], subject, unsaved));
        const Job& job =
            *jobs.emplace_back(std::make_unique<Job>(parse_scene(yamls[i], unsaved), std::nullopt, subject.assets));
        inputs.add(job.inputs());
        files.append_range(job.files());
        if (!batch.scene_file) continue;
        files.push_back(file);
        scenes.push_back({file, has_name_mark(*batch.scene_file) ? std::optional(subject.source) : std::nullopt});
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

void require_name_mark(const Path& file) {
    if (has_name_mark(file)) return;
    throw InputError(
        fmt::format("several models would all be written to {}; put {} in it", display_path(file), name_mark));
}

// Its outputs are named after the folder that was given, if that was all.
void make_pack(const TurntableBatch& batch, const std::vector<Path>& arguments, Inputs inputs,
               const std::function<void(const Path&)>& made, Progress& progress, const std::atomic<bool>& stop) {
    const bool is_reel = batch.kind == TurntableBatch::Kind::reel;
    if (batch.models.size() > max_models)
        throw InputError(
            fmt::format("there are {} models, over the limit of {} in one scene", batch.models.size(), max_models));
    const std::vector<TurntableVariant> variants = plan_shots(batch);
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
    const bool is_folder = arguments.size() == 1 && arguments[0] != batch.models[0];
    const Path source = is_folder ? tidied(arguments[0] / "x").parent_path() : batch.models[0];
    const std::string name = is_folder ? source.filename().string() : is_reel ? "reel" : "catalog";
    const auto scene = [&](const TurntableRequest& request) {
        return is_reel ? reel_scene(request, exhibits) : catalog_scene(request, batch.layout, exhibits, name);
    };
    make_outputs(batch, variants, {source, name, assets, scene}, inputs, made, progress, stop);
    failures.finish(names.size());
}

void make_each(TurntableBatch batch, Inputs inputs, const std::function<void(const Path&)>& made, Progress& progress,
               const std::atomic<bool>& stop) {
    const std::vector<TurntableVariant> variants = plan_shots(batch);
    const std::vector<std::string> names = model_names(batch.models);
    const auto make = [&](size_t i) {
        AssetLibrary assets;
        const auto scene = [&](const TurntableRequest& request) { return turntable_scene(request, assets, names[i]); };
        make_outputs(batch, variants, {batch.models[i], names[i], assets, scene}, inputs, made, progress, stop);
    };
    if (names.size() == 1) return make(0);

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
    for (const size_t i : usable) {
        progress.note(fmt::format("model {} of {}: {}", i + 1, names.size(), display_path(batch.models[i])));
        failures.attempt(batch.models[i], [&] { make(i); });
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
