#include "batch/job/frame_status.h"

#include <algorithm>
#include <fstream>
#include <functional>

#include <tbb/parallel_for_each.h>

#include "batch/job/frame_folders.h"
#include "batch/job/movies.h"
#include "core/stop.h"
#include "output/inspection.h"
#include "platform/atomic_file.h"

namespace hoarfrost {
namespace {

// The files of the frames for which needs_writing(gap) is true.
std::vector<Gap> select_files(const Job& job, const FrameList& frames, const Force& force,
                              const std::atomic<bool>& stop, const std::function<bool(Gap&)>& needs_writing) {
    // Users may delete the frames of finished films.
    const bool films_done = !job.films().empty() && std::ranges::all_of(job.films(), [&](const OutputSpec& film) {
        return !force.covers(film.path) && film_is_current(job, film);
    });
    const auto is_spared = [&](const Gap& gap) {
        return films_done && gap.sequence == &job.film_frames() && !is_file(gap.file());
    };
    std::vector<Gap> gaps;
    for (const int frame : frames) {
        for (const OutputSpec& sequence : job.sequences()) gaps.push_back({frame, &sequence});
    }
    tbb::parallel_for_each(gaps, [&](Gap& gap) {
        throw_if_stopped(stop);
        if (is_spared(gap) || !needs_writing(gap)) gap.sequence = nullptr;
    });
    std::erase_if(gaps, [](const Gap& gap) { return gap.sequence == nullptr; });
    return gaps;
}

// Empty if the file holds the gap's picture.
std::string fault_of(const Inspection& found, const Gap& gap, const Job& job) {
    if (found.state != Inspection::State::ours) return found.reason;
    const bool is_right = found.provenance.fingerprint == job.provenance(gap.frame, *gap.sequence).fingerprint;
    return is_right ? "" : "is stale: it was made from other settings or inputs";
}

// Only the file's start is read, so nothing vouches for the rest.
Provenance claimed_by(const Path& file) {
    constexpr size_t png_header_bytes = 1024;
    std::error_code error;
    const bool can_read = is_regular_file(file, error) && std::ifstream(file).good();
    return can_read ? read_stamp(read_file(file, png_header_bytes)).provenance : Provenance();
}

// Where the films' frames may lie already: among the scene's PNGs, or with a film of another name.
std::vector<Path> donor_patterns(const Job& job, const FrameList& wanted) {
    std::vector<Path> patterns;
    std::vector<Path> folders{job.scene().file.parent_path()};
    for (const auto& outputs : {job.scene().outputs, job.scene().overridden_outputs}) {
        for (const OutputSpec& output : outputs) {
            if (format_of(output.path) == Format::png) patterns.push_back(output.path);
            if (is_film(format_of(output.path))) folders.push_back(output.path.parent_path());
        }
    }
    const std::string shot = job.shot(job.film_frames());
    for (const Path& folder : frame_folders_near(folders)) {
        for (const Path& pattern : patterns_in(folder)) {
            const auto is_of_shot = [&](int frame) { return claimed_by(frame_path(pattern, frame)).shot == shot; };
            if (is_of_shot(wanted.front()) || is_of_shot(wanted.back())) patterns.push_back(pattern);
        }
    }
    return patterns;
}

void find_donors(std::vector<Gap>& gaps, const Job& job) {
    const auto wants_one = [](const Gap& gap) {
        return gap.donor.empty() && !gap.reason.empty() && format_of(gap.sequence->path) == Format::png;
    };
    FrameList wanted;
    for (const Gap& gap : gaps) {
        if (wants_one(gap)) wanted.push_back(gap.frame);
    }
    if (job.films().empty() || wanted.empty()) return;
    const std::vector<Path> patterns = donor_patterns(job, wanted);
    tbb::parallel_for_each(gaps, [&](Gap& gap) {
        if (!wants_one(gap)) return;
        const std::string fingerprint = job.provenance(gap.frame, *gap.sequence).fingerprint;
        for (const Path& pattern : patterns) {
            const Path file = frame_path(pattern, gap.frame);
            if (claimed_by(file).fingerprint != fingerprint || inspect(file).state != Inspection::State::ours) continue;
            gap.donor = file;
            return;
        }
    });
}

}  // namespace

std::vector<Gap> find_gaps(const Job& job, const FrameList& frames, const std::atomic<bool>& stop) {
    return select_files(job, frames, {}, stop, [&](Gap& gap) {
        gap.reason = fault_of(inspect(gap.file()), gap, job);
        return !gap.reason.empty();
    });
}

std::vector<Gap> plan_frames(const Job& job, const FrameList& frames, const Force& force,
                             const std::atomic<bool>& stop) {
    std::vector<Gap> gaps = select_files(job, frames, force, stop, [&](Gap& gap) {
        if (force.covers(gap.file())) return true;
        const Inspection found = inspect(gap.file());
        gap.reason = fault_of(found, gap, job);
        if (gap.reason.empty() && found.provenance.shot != job.shot(*gap.sequence)) gap.donor = gap.file();
        return !gap.reason.empty() || !gap.donor.empty();
    });
    std::vector<Claim> claims;
    claims.reserve(gaps.size());
    for (const Gap& gap : gaps) claims.push_back(claim_on(gap.file(), *gap.sequence));
    require_replaceable(claims, force);
    find_donors(gaps, job);
    return gaps;
}

bool fill_from(const Path& donor, const Gap& gap, const Job& job) {
    if (!is_file(donor)) return false;
    std::string bytes = read_file(donor);
    const Stamp stamp = read_stamp(bytes);
    const Provenance provenance = job.provenance(gap.frame, *gap.sequence);
    if (stamp.state != Stamp::State::intact || stamp.provenance.fingerprint != provenance.fingerprint) return false;
    restamp(bytes, provenance);
    write_file(gap.file(), bytes);
    return true;
}

FrameList frames_of(const std::vector<Gap>& gaps) {
    FrameList frames;
    for (const Gap& gap : gaps) {
        if (frames.empty() || frames.back() != gap.frame) frames.push_back(gap.frame);
    }
    return frames;
}

}  // namespace hoarfrost
