#include "batch/job/replacement.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "batch/format.h"
#include "batch/job/frame_folders.h"
#include "core/error.h"
#include "core/hash.h"
#include "output/inspection.h"
#include "platform/atomic_file.h"
#include "platform/files.h"
#include "scene/output_spec.h"

namespace hoarfrost::inline batch {
namespace {

// 0.1.0 kept each movie's hash in a record beside its frames.
bool is_vouched_for(const Claim& claim, const std::string& hash) {
    for (const Path& folder : frame_folders_near({absolute(claim.file).parent_path()})) {
        for (const Path& record : list_folder(folder)) {
            if (record.extension() == ".film" && read_file(record).ends_with(" " + hash + "\n")) return true;
        }
    }
    return false;
}

// Follows the file's name in a message. Empty if it may be replaced.
std::string objection_to(const Claim& claim) {
    const Inspection found = inspect(claim.file);
    if (found.state == Inspection::State::foreign) {
        return !found.unproven_hash.empty() && is_vouched_for(claim, found.unproven_hash) ? "" : found.reason;
    }
    const std::string& source = found.provenance.source;
    if (found.state != Inspection::State::ours || !claim.named_after || source.empty() || source == claim.source()) {
        return "";
    }
    return source == Provenance::none
               ? "was written under a name that was chosen for it, perhaps from another model or scene"
               : "is the result of a model or scene at another path";
}

}  // namespace

bool Force::covers(const Path& file) const {
    std::error_code missing;  // which gives the earliest time
    return before && last_write_time(file, missing) < *before;
}

std::string Claim::source() const {
    if (!named_after) return Provenance::none;
    return Hash(real_path(*named_after).lexically_relative(real_path(absolute(file).parent_path())).native()).hex();
}

void require_replaceable(const std::vector<Claim>& outputs, const Force& force) {
    std::vector<Claim> claims;
    for (const Claim& output : outputs) {
        for (const Path& file : files_of(output.file)) claims.push_back({file, output.named_after});
    }
    std::vector<std::string> objections(claims.size());
    tbb::parallel_for(size_t{0}, claims.size(), [&](size_t i) {
        if (!force.covers(claims[i].file)) objections[i] = objection_to(claims[i]);
    });
    const auto is_raised = [](const std::string& objection) { return !objection.empty(); };
    const auto first = std::ranges::find_if(objections, is_raised);
    if (first == objections.end()) return;
    const auto more = std::ranges::count_if(objections, is_raised) - 1;
    throw InputError(fmt::format("{}{} {}; name another output with -o, or replace it with --force",
                                 display_path(claims[first - objections.begin()].file),
                                 more > 0 ? fmt::format(" (and {} more)", more) : "", *first));
}

void Inputs::add(const std::vector<Path>& files) {
    for (const Path& file : files) {
        if (const auto identity = identity_of(file)) identities_.insert(*identity);
    }
}

void Inputs::protect_from(const std::vector<Path>& outputs) const {
    std::map<Path, Path> real_folders;
    std::set<std::string> written;
    std::vector<Path> files;
    for (const Path& output : outputs) files.append_range(files_of(output));
    for (const Path& output : files) {
        const auto identity = identity_of(output);
        if (identity && identities_.contains(*identity)) {
            throw InputError(fmt::format("{} is an input of this job; choose another output", display_path(output)));
        }
        const Path destination = destination_of(output);
        const auto [folder, is_new] = real_folders.try_emplace(destination.parent_path());
        if (is_new) folder->second = real_path(folder->first);
        if (!written.insert((folder->second / destination.filename()).string()).second) {
            throw InputError(fmt::format("two outputs would both be written to {}", display_path(output)));
        }
    }
}

void prepare_folders(const std::vector<Path>& files) {
    std::set<Path> prepared;
    for (const Path& file : files) {
        const Path folder = destination_of(file).parent_path();
        if (!prepared.insert(folder).second) continue;
        clear_abandoned_files(folder);
        const PendingFile trial(file);
        // A name that is too long shows only once its folder is there.
        destination_of(file);
    }
}

}  // namespace hoarfrost::inline batch
