#include "batch/commands/shoot.h"

#include <algorithm>

#include <fmt/format.h>

#include "batch/job/deliverables.h"
#include "core/error.h"
#include "core/text.h"
#include "output/image/pixels.h"
#include "platform/atomic_file.h"
#include "platform/files.h"

namespace hoarfrost::inline batch {
namespace {

constexpr std::string_view name_mark = "{name}";

bool has_name_mark(const Path& file) { return file.string().contains(name_mark); }

std::string with_name(const Path& file, const std::string& name) { return replaced(file.string(), name_mark, name); }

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

}  // namespace

std::vector<TurntableVariant> plan_variants(const TurntableBatch& batch) {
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

void require_name_mark(const Path& file) {
    if (has_name_mark(file)) return;
    throw InputError(
        fmt::format("several models would all be written to {}; put {} in it", display_path(file), name_mark));
}

Shoot prepare_shoot(const TurntableBatch& batch, const std::vector<TurntableVariant>& variants, const Subject& subject,
                    const Inputs& batch_inputs, const std::atomic<bool>& stop) {
    Shoot shoot;
    Inputs inputs;
    for (size_t i = 0; i < variants.size(); ++i) {
        const Path file = scene_file(batch, i, subject.name);
        // It is read from the same folder, but under a name that no input has.
        const Path unsaved = Path(file).replace_filename("<turntable>");
        const std::string yaml = scene_text(batch, variants[i], subject, unsaved);
        const Job& job =
            *shoot.jobs.emplace_back(std::make_unique<Job>(parse_scene(yaml, unsaved), std::nullopt, subject.assets));
        inputs.add(job.inputs());
        shoot.files.append_range(job.files());
        if (!batch.scene_file) continue;
        shoot.files.push_back(file);
        shoot.scenes.emplace_back(
            Claim{file, has_name_mark(*batch.scene_file) ? std::optional(subject.source) : std::nullopt}, yaml);
    }
    inputs.protect_from(shoot.files);
    batch_inputs.protect_from(shoot.files);
    require_replaceable(shoot.scene_claims(), batch.force);
    // So that a later variant is not refused after an earlier one was rendered.
    for (const auto& job : shoot.jobs) shoot.plans.push_back(plan_render(*job, {.force = batch.force}, stop));
    return shoot;
}

void make_outputs(Shoot shoot, const Force& force, const std::function<void(const Path&)>& made, Progress& progress,
                  const std::atomic<bool>& stop) {
    // It may have been a while since they were first claimed.
    require_replaceable(shoot.scene_claims(), force);
    prepare_folders(shoot.files);
    for (const auto& [claim, yaml] : shoot.scenes) save_scene(claim, yaml);
    for (size_t i = 0; i < shoot.jobs.size(); ++i) {
        if (!shoot.scenes.empty()) made(shoot.scenes[i].first.file);
        for (const Path& result : render_job(*shoot.jobs[i], std::move(shoot.plans[i]), progress, stop)) made(result);
        shoot.jobs[i].reset();
    }
}

}  // namespace hoarfrost::inline batch
