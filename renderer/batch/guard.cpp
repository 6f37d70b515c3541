#include "batch/guard.h"

#include <sys/stat.h>

#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "batch/wording.h"
#include "core/error.h"
#include "output/atomic_file.h"

namespace hoarfrost {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const Path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) return std::nullopt;
    return FileIdentity{status.st_dev, status.st_ino};
}

Path folder_of(const Path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

}  // namespace

void protect_inputs(const std::vector<Path>& outputs, const std::vector<Path>& inputs) {
    std::set<FileIdentity> read;
    for (const Path& input : inputs) {
        if (const auto identity = identity_of(input)) read.insert(*identity);
    }
    std::map<Path, Path> real_folders;
    std::set<std::string> written;
    for (const Path& output : outputs) {
        const auto identity = identity_of(output);
        if (identity && read.contains(*identity)) {
            throw InputError(fmt::format("{} is an input of this job; choose another output", shown(output)));
        }
        const auto [folder, is_new] = real_folders.try_emplace(folder_of(output));
        std::error_code error;
        if (is_new) folder->second = weakly_canonical(absolute(folder->first), error);
        if (error) folder->second = folder->first;
        if (!written.insert(folder->second / output.filename()).second) {
            throw InputError(fmt::format("two outputs would both be written to {}", shown(output)));
        }
    }
}

void refuse_foreign(const std::vector<Path>& files) {
    if (files.empty()) return;
    const std::string others = files.size() > 1 ? fmt::format(" (and {} more)", files.size() - 1) : "";
    throw InputError(fmt::format("{}{} was not written by hoarfrost; choose another output, or replace it with --force",
                                 shown(files.front()), others));
}

void prepare_folders(const std::vector<Path>& files) {
    std::set<Path> prepared;
    for (const Path& file : files) {
        std::error_code ignored;
        if (is_directory(file, ignored)) throw IoError(fmt::format("cannot write {}: it is a folder", shown(file)));
        if (!prepared.insert(folder_of(file)).second) continue;
        clear_abandoned_files(folder_of(file));
        const PendingFile trial(file);
    }
}

}  // namespace hoarfrost
