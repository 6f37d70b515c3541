#include "batch/commands/preview.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "batch/commands/sweep_movie.h"
#include "batch/format.h"
#include "batch/job/pipeline.h"
#include "core/error.h"
#include "output/contact_sheet.h"
#include "output/image/still.h"
#include "platform/files.h"

namespace hoarfrost::inline batch {
namespace {

constexpr size_t max_preview_cells = 100;
constexpr size_t sheet_frames = 12;
constexpr int cell_side = 256;
constexpr int cell_samples = 16;

// These go before the user's own settings, which can therefore undo them.
std::vector<std::string> draft_settings(const RenderSpec& render) {
    const double scale = std::min(1.0, static_cast<double>(cell_side) / std::max(render.size.x, render.size.y));
    const auto scaled = [&](int side) { return std::max(1L, std::lround(side * scale)); };
    std::vector<std::string> settings{fmt::format("render.size=[{}, {}]", scaled(render.size.x), scaled(render.size.y)),
                                      "render.quality=draft", "render.share_frames=false"};
    if (render.samples > cell_samples) settings.push_back(fmt::format("render.samples={}", cell_samples));
    return settings;
}

std::vector<Variant> load_variants(const PreviewRequest& request) {
    std::vector<std::string> settings;
    if (!is_movie(format_of(request.sheet.file)))
        settings = draft_settings(load_scene(request.scene, {request.settings}).render);
    settings.append_range(request.settings);
    if (!request.sweep) return {{load_scene(request.scene, {settings}), ""}};
    const auto& [key, values] = *request.sweep;
    std::vector<Variant> variants;
    settings.emplace_back();
    for (const std::string& value : values) {
        settings.back() = key + "=" + value;
        const std::string label = request.captions.empty() ? key.substr(key.rfind('.') + 1) + " = " + value
                                                           : request.captions[variants.size()];
        variants.push_back({load_scene(request.scene, {settings}), label});
    }
    return variants;
}

}  // namespace

ParameterSweep parse_sweep(const std::string& text) {
    const size_t equals = text.find('=');
    ParameterSweep sweep{text.substr(0, equals), {""}};
    int depth = 0;
    char quote = 0;
    for (const char c : equals == text.npos ? "" : text.substr(equals + 1)) {
        std::string& value = sweep.values.back();
        if (quote != 0) {
            if (c == quote) quote = 0;
        } else if (c == ',' && depth == 0) {
            sweep.values.emplace_back();
            continue;
        } else if ((c == '"' || c == '\'') && (value.empty() || depth > 0)) {
            quote = c;
        } else {
            depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
        }
        if (c != ' ' || !value.empty()) value += c;
    }
    if (sweep.key.empty() || depth != 0 || quote != 0 || std::ranges::contains(sweep.values, "")) {
        throw InputError(fmt::format("sweep '{}': expected KEY=A,B,C, with every bracket and quote closed", text));
    }
    if (sweep.values.size() > max_preview_cells) {
        throw InputError(fmt::format("a sweep takes at most {} values", max_preview_cells));
    }
    return sweep;
}

void preview(const PreviewRequest& request, Progress& progress, const std::atomic<bool>& stop) {
    const Path& sheet = request.sheet.file;
    if (!request.captions.empty() && (!request.sweep || request.captions.size() != request.sweep->values.size())) {
        throw InputError("give one --caption for each value of --sweep");
    }
    const bool as_movie = is_movie(format_of(sheet));
    if (as_movie && !request.sweep) {
        throw InputError(fmt::format("a contact sheet is one picture, so without --sweep {} must be a PNG, JPEG or EXR",
                                     display_path(sheet)));
    }
    std::vector<Variant> variants = load_variants(request);
    if (as_movie) return make_sweep_movie(std::move(variants), request, progress, stop);
    const FrameList& timeline = variants.front().scene.frames;
    const FrameList frames = request.sweep && !request.frames
                                 ? FrameList{timeline[(timeline.size() - 1) / 2]}
                                 : spread_evenly(request.frames.value_or(timeline), sheet_frames);
    if (variants.size() * frames.size() > max_preview_cells) {
        throw InputError(
            fmt::format("a sheet holds at most {} pictures; ask for fewer values or frames", max_preview_cells));
    }

    AssetLibrary assets;
    Inputs inputs;
    std::vector<std::unique_ptr<FrameRenderer>> renderers;
    std::vector<Dressing> dressings;
    for (const Variant& variant : variants) {
        renderers.push_back(std::make_unique<FrameRenderer>(variant.scene, assets, std::set<Pass>{}));
        inputs.add(variant.scene.sources);
        inputs.add(dressings.emplace_back(dressing_for(variant.scene, *renderers.back())).files());
        check_label(variant.label);
    }
    inputs.add(assets.files_read());
    inputs.protect_from({sheet});
    require_replaceable({request.sheet}, request.force);
    assets.decode();
    prepare_folders({sheet});

    std::vector<SheetCell> cells(variants.size() * frames.size());
    progress.start(cells.size(), 0);
    for (size_t i = 0; i < variants.size(); ++i) {
        const auto keep = [&](Picture&& picture, FrameReport&& report) {
            std::string label = variants[i].label;
            if (label.empty() || frames.size() > 1)
                label += fmt::format("{}frame {}", label.empty() ? "" : ", ", report.frame);
            const size_t column = std::ranges::lower_bound(frames, report.frame) - frames.begin();
            Frame shown = to_srgb8(picture.display);
            if (!dressings[i].empty()) dressings[i].apply(shown, report.frame);
            cells[i * frames.size() + column] = {std::move(shown), label};
            progress.frame_written(report);
        };
        run_pipeline(
            *renderers[i], frames, keep, [&](double done) { progress.advance(i * frames.size() + done); }, stop);
        renderers[i].reset();
    }
    require_replaceable({request.sheet}, request.force);
    write_still(sheet, contact_sheet(std::exchange(cells, {})), true, {.path = sheet},
                {.source = request.sheet.source()});
    progress.finish();
}

}  // namespace hoarfrost::inline batch
