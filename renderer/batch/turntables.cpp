#include "batch/turntables.h"

#include <algorithm>
#include <cstring>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/emitter.h>

#include "batch/deliverables.h"
#include "batch/guard.h"
#include "batch/render.h"
#include "batch/survey.h"
#include "batch/wording.h"
#include "core/error.h"
#include "output/atomic_file.h"
#include "output/process.h"

namespace hoarfrost {
namespace {

constexpr std::string_view name_mark = "{name}";
constexpr const char* scene_heading =
    "# hoarfrost turntable wrote this scene, and may replace it until this line is removed.";

std::string with_name(std::string text, const std::string& name) {
    for (size_t at = text.find(name_mark); at != text.npos; at = text.find(name_mark, at + name.size())) {
        text.replace(at, name_mark.size(), name);
    }
    return text;
}

// Characters of the name become '_' only where they would be taken for a frame number or a folder's end.
Path pattern_with_name(const Path& pattern, std::string name) {
    std::ranges::replace(name, '\\', '_');
    Path named = with_name(pattern, name);
    const bool stays_text = is_film(format_of(pattern))
                                ? split_pattern(named).digits <= 1
                                : frame_path(named, 0) == with_name(frame_path(pattern, 0), name);
    if (stays_text) return named;
    std::ranges::replace_if(
        name, [](char c) { return c == '#' || c == '%' || c == '$'; }, '_');
    return with_name(pattern, name);
}

// The outputs that one scene can make: those of one size that are all posters, or all of the whole turn.
struct Shot {
    ivec2 size;
    bool is_poster = false;
    int frames = 0;
    std::vector<OutputSpec> outputs;
};

std::vector<Shot> plan_shots(const TurntableBatch& batch) {
    std::vector<Path> outputs = batch.outputs;
    if (outputs.empty()) outputs.emplace_back("out/");
    for (Path& output : outputs) {
        if (!output.has_filename()) output /= batch.store ? "{name}" : "{name}.gif";
    }
    std::vector<Shot> shots;
    for (const auto& [output, terms] : plan_deliveries(outputs, batch.store, batch.max_size)) {
        require_encoder(terms.format);
        Shot wanted{terms.size_or(batch.request.size), !is_film(terms.format) && !has_frame_number(output.path),
                    batch.request.frames};
        if (terms.max_seconds && !wanted.is_poster) {
            const int most = std::max(1, static_cast<int>(*terms.max_seconds * batch.request.fps));
            if (!batch.frames_given) wanted.frames = std::min(wanted.frames, most);
            require_duration(wanted.frames, {.fps = batch.request.fps, .max_seconds = terms.max_seconds});
        }
        auto shot = std::ranges::find_if(shots, [&](const Shot& other) {
            return other.size == wanted.size && other.is_poster == wanted.is_poster && other.frames == wanted.frames;
        });
        if (shot == shots.end()) shot = shots.insert(shot, wanted);
        shot->outputs.push_back(output);
    }
    return shots;
}

std::string output_setting(const Shot& shot, const std::string& name) {
    YAML::Emitter yaml;
    yaml << YAML::Flow << YAML::BeginSeq;
    for (const OutputSpec& output : shot.outputs) {
        yaml << YAML::BeginMap << "path" << YAML::DoubleQuoted
             << absolute(pattern_with_name(output.path, name)).string();
        if (output.max_size) yaml << "max_size" << *output.max_size;
        if (output.keep_dimensions) yaml << "keep_dimensions" << true;
        yaml << YAML::EndMap;
    }
    yaml << YAML::EndSeq;
    return std::string("output=") + yaml.c_str();
}

std::string shot_scene(const TurntableBatch& batch, const Shot& shot, size_t model, const std::string& name,
                       const Path& file, AssetLibrary& assets) {
    TurntableRequest request = batch.request;
    request.model = batch.models[model];
    request.size = shot.size;
    request.frames = shot.frames;
    const std::string turn = turntable_scene(request, assets);
    std::vector<std::string> settings = batch.settings;
    if (shot.is_poster)
        settings.push_back(fmt::format("frames={}", parse_scene(turn, file, {settings}).frames.front()));
    settings.insert(settings.begin(), output_setting(shot, name));
    return apply_settings(turn, file, settings);
}

// A scene has one size, so each shot after the first is saved under a name of its own.
Path scene_file(const TurntableBatch& batch, size_t index, const std::string& name) {
    Path file = with_name(batch.scene_file.value_or("turntable.yaml"), name);
    if (index == 0) return file;
    return file.replace_filename(fmt::format("{}-{}{}", file.stem().string(), index + 1, file.extension().string()));
}

void save_scene(const Path& file, const std::string& yaml, bool force) {
    std::error_code ignored;
    const std::string before = is_regular_file(file, ignored) ? read_file(file) : "";
    if (!force && !before.empty() && !before.starts_with(scene_heading)) refuse_foreign({file});
    write_file(file, fmt::format("{}\n{}", scene_heading, yaml));
}

void make_turntable(const TurntableBatch& batch, const std::vector<Shot>& shots, size_t model, const std::string& name,
                    const std::function<void(const Path&)>& made, Progress& progress, const std::atomic<bool>& stop) {
    AssetLibrary assets;
    std::vector<std::unique_ptr<Job>> jobs;
    std::vector<std::pair<Path, std::string>> scenes;
    for (size_t i = 0; i < shots.size(); ++i) {
        const Path file = scene_file(batch, i, name);
        // It is read from the same folder, but under a name that no input has.
        const Path unsaved = Path(file).replace_filename("<turntable>");
        scenes.emplace_back(file, shot_scene(batch, shots[i], model, name, unsaved, assets));
        jobs.push_back(std::make_unique<Job>(parse_scene(scenes.back().second, unsaved), std::nullopt, assets));
        // So that a later shot is not refused after an earlier one was rendered.
        if (i > 0) plan_work(*jobs.back(), jobs.back()->frames(), batch.force, stop);
        if (!batch.force) protect_foreign_films(*jobs.back());
    }
    for (size_t i = 0; i < shots.size(); ++i) {
        if (const auto& [file, yaml] = scenes[i]; batch.scene_file) {
            protect_inputs({file}, jobs[i]->inputs());
            save_scene(file, yaml, batch.force);
            made(file);
        }
        for (const Path& result : render_job(*jobs[i], {.force = batch.force}, progress, stop)) made(result);
        jobs[i].reset();
    }
}

void try_import(std::vector<std::string> command, const Path& model, const std::atomic<bool>& stop) {
    command.push_back(absolute(model));
    const ProcessResult result = run_process(command, stop);
    if (result.status == 0) return;
    if (result.status < 128) throw InputError(result.errors);
    throw InputError(fmt::format("{} crashed its importer ({})", shown(model), strsignal(result.status - 128)));
}

void require_name_mark(const Path& file) {
    if (file.string().find(name_mark) != std::string::npos) return;
    throw InputError(fmt::format("several models would all be written to {}; put {} in it", shown(file), name_mark));
}

}  // namespace

std::vector<std::string> model_names(const std::vector<Path>& models) {
    // Some file systems ignore case.
    const auto key = [](std::string name) {
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
        return name;
    };
    const auto candidates = [](const Path& model) -> std::array<std::string, 3> {
        const std::string stem = model.stem();
        const std::string folder = absolute(model).lexically_normal().parent_path().filename();
        return {stem, folder + "-" + stem, stem + "-" + model.extension().string().erase(0, 1)};
    };
    std::map<std::string, int> uses;
    for (const Path& model : models) {
        for (const std::string& name : candidates(model)) ++uses[key(name)];
    }
    std::vector<std::string> names;
    for (const Path& model : models) {
        const auto choices = candidates(model);
        const auto unique =
            std::ranges::find_if(choices, [&](const std::string& name) { return uses[key(name)] == 1; });
        std::string name = unique != choices.end() ? *unique : "";
        for (int number = 1; name.empty(); ++number) {
            const std::string numbered = fmt::format("{}-{}", choices.front(), number);
            if (uses.try_emplace(key(numbered), 2).second) name = numbered;
        }
        names.push_back(name);
    }
    return names;
}

void make_turntables(const TurntableBatch& batch, const std::function<void(const Path&)>& made, Progress& progress,
                     const std::atomic<bool>& stop) {
    const std::vector<Shot> shots = plan_shots(batch);
    const std::vector<std::string> names = model_names(batch.models);
    if (names.size() == 1) return make_turntable(batch, shots, 0, names.front(), made, progress, stop);

    for (const Shot& shot : shots) {
        for (const OutputSpec& output : shot.outputs) require_name_mark(output.path);
    }
    if (batch.scene_file) require_name_mark(*batch.scene_file);
    std::vector<std::string> failed;
    for (size_t i = 0; i < names.size(); ++i) {
        progress.note(fmt::format("model {} of {}: {}", i + 1, names.size(), shown(batch.models[i])));
        try {
            try_import(batch.trial_import, batch.models[i], stop);
            make_turntable(batch, shots, i, names[i], made, progress, stop);
        } catch (const InputError& error) {
            progress.error(error.what());
            failed.push_back(shown(batch.models[i]));
        }
    }
    if (failed.empty()) return;
    throw InputError(fmt::format("{} of {} models failed: {}", failed.size(), names.size(), fmt::join(failed, ", ")));
}

}  // namespace hoarfrost
