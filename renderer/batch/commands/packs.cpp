#include "batch/commands/packs.h"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "platform/files.h"
#include "scene/object_spec.h"

namespace hoarfrost::inline batch {

namespace {

size_t rank_of(const Path& file) {
    return std::ranges::find(model_extensions, extension_of(file)) - model_extensions.begin();
}

// Some packs name their files "crate.gltf.glb".
std::string stem_of(const Path& file) {
    return (rank_of(file.stem()) < model_extensions.size() ? file.stem() : file).stem().string();
}

void find_models(const Path& folder, std::vector<Path>& found) {
    for (const Path& entry : list_folder(folder)) {
        // Such as macOS's "._crate.glb", and Godot's cache.
        if (entry.filename().string().starts_with('.')) continue;
        std::error_code ignored;
        if (is_directory(symlink_status(entry, ignored))) {
            find_models(entry, found);
        } else if (rank_of(entry) < model_extensions.size()) {
            found.push_back(entry);
        }
    }
}

}  // namespace

Path resolve_argument(const Path& argument) {
    if (!argument.string().starts_with(resource_scheme)) return argument;
    return resolve_resource(argument.string(), std::filesystem::current_path());
}

std::vector<Path> expand_models(const std::vector<Path>& arguments) {
    std::vector<Path> models;
    for (const Path& given : arguments) {
        const Path argument = resolve_argument(given);
        std::error_code ignored;
        if (!is_directory(status_of(argument, ignored))) {
            models.push_back(argument);
            continue;
        }
        std::vector<Path> found;
        find_models(argument, found);
        if (found.empty())
            throw InputError(fmt::format("{} holds no model: no file in or below it ends in {}", display_path(argument),
                                         fmt::join(model_extensions, ", ")));
        std::map<std::string, size_t> best;
        for (const Path& file : found) {
            size_t& rank = best.try_emplace(lower_case(stem_of(file)), rank_of(file)).first->second;
            rank = std::min(rank, rank_of(file));
        }
        std::ranges::copy_if(found, std::back_inserter(models),
                             [&](const Path& file) { return rank_of(file) == best[lower_case(stem_of(file))]; });
    }
    return models;
}

std::vector<std::string> model_names(const std::vector<Path>& models) {
    const auto candidates = [](const Path& model) -> std::array<std::string, 3> {
        const std::string stem = stem_of(model);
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

bool Failures::attempt(const Path& model, const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const InputError& error) {
        progress_.error(error.what());
        failed_.push_back(display_path(model));
        return false;
    }
}

void Failures::finish(size_t models) const {
    if (!failed_.empty())
        throw InputError(fmt::format("{} of {} models failed: {}", failed_.size(), models, fmt::join(failed_, ", ")));
}

}  // namespace hoarfrost::inline batch
