#include "batch/job/imported_folder.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "platform/atomic_file.h"
#include "platform/work_folder.h"

namespace hoarfrost::inline batch {
namespace {

constexpr const char* list_name = ".imported";
constexpr std::string_view list_heading = "hoarfrost import 1";

std::map<Path, std::string> hashes_under(const Path& folder) {
    std::map<Path, std::string> hashes;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) hashes[entry.path().lexically_relative(folder)] = hash_text(read_file(entry));
    }
    return hashes;
}

}  // namespace

ImportedFolder::ImportedFolder(Path folder) : folder_(std::move(folder)) {
    if (is_file(folder_)) throw InputError(fmt::format("{} is a file; -o names a folder", folder_.string()));
    const std::string list = is_file(folder_ / list_name) ? read_file(folder_ / list_name) : "";
    std::string_view rest = list;
    if (take_line(rest) != list_heading) return;
    while (!rest.empty()) {
        std::string_view line = take_line(rest);
        const std::string hash(take_word(line));
        const Path name(trimmed(line));
        if (name.is_relative() && !std::ranges::contains(name, Path(".."))) hashes_[name] = hash;
    }
}

bool ImportedFolder::is_ours(const Path& name) const {
    return hashes_.contains(name) && is_file(folder_ / name) &&
           hash_text(read_file(folder_ / name)) == hashes_.at(name);
}

void ImportedFolder::require_room_for(const std::vector<Path>& names, const Force& force) const {
    for (const Path& name : names) {
        const Path file = folder_ / name;
        if (!is_file(destination_of(file)) || force.covers(file) || is_ours(name)) continue;
        throw InputError(fmt::format(
            "{} {}; name another folder with -o, or replace it with --force", display_path(file),
            hashes_.contains(name) ? "was edited since it was imported (changes in a file that includes it would last)"
                                   : "is not from an import"));
    }
}

void ImportedFolder::fill_from(const Path& source, const Path& last, const Force& force) const {
    // Godot need not import it in turn, but must not lose sight of a folder that holds anything else.
    const bool is_own_folder = list_folder(folder_).empty() || hashes_.contains(".gdignore");
    if (is_own_folder) write_file(source / ".gdignore", "");
    const std::map<Path, std::string> hashes = hashes_under(source);
    std::string list = fmt::format("{}\n", list_heading);
    std::vector<Path> changed;
    for (const auto& [name, hash] : hashes) {
        const bool is_there = is_file(folder_ / name) && hash_text(read_file(folder_ / name)) == hash;
        if (!is_there) changed.push_back(name);
        // An equal file of the user's stays theirs.
        if (!is_there || hashes_.contains(name)) list += fmt::format("{} {}\n", hash, name.string());
    }
    require_room_for(changed, force);
    std::ranges::stable_sort(changed, {}, [&](const Path& name) { return name == last; });
    write_file(source / list_name, list);
    changed.emplace_back(list_name);

    const bool is_new = create_directories(folder_);
    try {
        const WorkFolder nearby(folder_);
        copy(source, nearby / "", std::filesystem::copy_options::recursive);
        for (const Path& name : changed) create_directories((folder_ / name).parent_path());
        for (const Path& name : changed) rename(nearby / name, folder_ / name);
    } catch (...) {
        if (is_new) remove_all(folder_);
        throw;
    }
    for (const auto& [name, hash] : hashes_) {
        if (!hashes.contains(name) && is_ours(name)) remove(folder_ / name);
    }
}

}  // namespace hoarfrost::inline batch
