#include "batch/job/frame_status.h"

#include <algorithm>
#include <fstream>
#include <functional>

#include <tbb/parallel_for_each.h>

#include "batch/job/frame_folders.h"
#include "batch/job/movies.h"
#include "core/log.h"
#include "core/stop.h"
#include "output/image/frame_file.h"
#include "output/image/still.h"
#include "output/inspection.h"
#include "platform/atomic_file.h"

namespace hoarfrost::inline batch {
namespace {

// The files of the frames for which needs_writing is true.
std::vector<PendingFrame> select_files(const Job& job, const FrameList& frames, const Force& force,
                                       const std::atomic<bool>& stop,
                                       const std::function<bool(PendingFrame&)>& needs_writing) {
    // Users may delete the frames of finished movies and stills.
    const bool movies_done = job.keeps_frames() && std::ranges::all_of(job.movies(), [&](const OutputSpec& movie) {
                                 return !force.covers(movie.path) && movie_is_current(job, movie);
                             });
    const auto is_spared = [&](const PendingFrame& pending) {
        const auto is_done = [&](const OutputSpec& still) {
            PendingFrame dressed{pending.frame, &still};
            return job.dressing_of(still) == nullptr || !needs_writing(dressed);
        };
        return movies_done && pending.sequence == &job.movie_frames() && !is_file(pending.file()) &&
               std::ranges::all_of(job.sequences(), is_done);
    };
    std::vector<PendingFrame> pending_frames;
    for (const int frame : frames) {
        for (const OutputSpec& sequence : job.sequences()) pending_frames.push_back({frame, &sequence});
    }
    tbb::parallel_for_each(pending_frames, [&](PendingFrame& pending) {
        throw_if_stopped(stop);
        if (is_spared(pending) || !needs_writing(pending)) pending.sequence = nullptr;
    });
    std::erase_if(pending_frames, [](const PendingFrame& pending) { return pending.sequence == nullptr; });
    return pending_frames;
}

// Empty if the file holds the pending frame's picture.
std::string fault_of(const Inspection& found, const PendingFrame& pending, const Job& job) {
    if (found.state != Inspection::State::ours) return found.reason;
    const bool is_right = found.provenance.fingerprint == job.provenance(pending.frame, *pending.sequence).fingerprint;
    return is_right ? "" : "is stale: it was made from other settings or inputs";
}

// Only the file's start is read, so nothing vouches for the rest.
Provenance claimed_by(const Path& file) {
    constexpr size_t png_header_bytes = 1024;
    std::error_code error;
    const bool can_read = is_regular_file(file, error) && std::ifstream(file).good();
    return can_read ? read_stamp(read_file(file, png_header_bytes)).provenance : Provenance();
}

// Where the movies' frames may lie already: among the scene's PNGs, or with a movie of another name.
std::vector<Path> donor_patterns(const Job& job, const FrameList& wanted) {
    std::vector<Path> patterns{job.movie_frames().path};
    std::vector<Path> folders{job.scene().file.parent_path()};
    for (const auto& outputs : {job.scene().outputs, job.scene().overridden_outputs}) {
        for (const OutputSpec& output : outputs) {
            if (format_of(output.path) == Format::png) patterns.push_back(output.path);
            if (format_of(output.path) != Format::exr) folders.push_back(output.path.parent_path());
        }
    }
    const std::string shot = job.shot(job.movie_frames());
    for (const Path& folder : frame_folders_near(folders)) {
        for (const Path& pattern : patterns_in(folder)) {
            const auto is_of_shot = [&](int frame) { return claimed_by(frame_path(pattern, frame)).shot == shot; };
            if (is_of_shot(wanted.front()) || is_of_shot(wanted.back())) patterns.push_back(pattern);
        }
    }
    return patterns;
}

void find_donors(std::vector<PendingFrame>& pending_frames, const Job& job) {
    const auto wants_one = [&](const PendingFrame& pending) {
        const OutputSpec& sequence = *pending.sequence;
        const bool is_dressed = job.dressing_of(sequence) != nullptr;
        return pending.donor.empty() && !pending.reason.empty() &&
               (is_dressed ? sequence.bit_depth != 16 : format_of(sequence.path) == Format::png);
    };
    FrameList wanted;
    for (const PendingFrame& pending : pending_frames) {
        if (wants_one(pending)) wanted.push_back(pending.frame);
    }
    if (!job.keeps_frames() || wanted.empty()) return;
    const std::vector<Path> patterns = donor_patterns(job, wanted);
    tbb::parallel_for_each(pending_frames, [&](PendingFrame& pending) {
        if (!wants_one(pending)) return;
        const OutputSpec& plain =
            job.dressing_of(*pending.sequence) != nullptr ? job.movie_frames() : *pending.sequence;
        const std::string fingerprint = job.provenance(pending.frame, plain).fingerprint;
        for (const Path& pattern : patterns) {
            const Path file = frame_path(pattern, pending.frame);
            if (claimed_by(file).fingerprint != fingerprint || inspect(file).state != Inspection::State::ours) continue;
            pending.donor = file;
            return;
        }
    });
}

}  // namespace

std::vector<PendingFrame> find_pending(const Job& job, const FrameList& frames, const std::atomic<bool>& stop) {
    return select_files(job, frames, {}, stop, [&](PendingFrame& pending) {
        pending.reason = fault_of(inspect(pending.file()), pending, job);
        return !pending.reason.empty();
    });
}

std::vector<PendingFrame> plan_frames(const Job& job, const FrameList& frames, const Force& force,
                                      const std::atomic<bool>& stop) {
    std::vector<PendingFrame> pending_frames = select_files(job, frames, force, stop, [&](PendingFrame& pending) {
        if (force.covers(pending.file())) return true;
        const Inspection found = inspect(pending.file());
        pending.reason = fault_of(found, pending, job);
        if (pending.reason.empty() && found.provenance.shot != job.shot(*pending.sequence))
            pending.donor = pending.file();
        return !pending.reason.empty() || !pending.donor.empty();
    });
    std::vector<Claim> claims;
    claims.reserve(pending_frames.size());
    for (const PendingFrame& pending : pending_frames) claims.push_back(claim_on(pending.file(), *pending.sequence));
    require_replaceable(claims, force);
    find_donors(pending_frames, job);
    return pending_frames;
}

bool fill_from(const Path& donor, const PendingFrame& pending, const Job& job) {
    if (!is_file(donor)) return false;
    std::string bytes = read_file(donor);
    const Stamp stamp = read_stamp(bytes);
    const Provenance provenance = job.provenance(pending.frame, *pending.sequence);
    if (stamp.state != Stamp::State::intact) return false;
    const Dressing* dressing = job.dressing_of(*pending.sequence);
    if (dressing != nullptr && job.keeps_frames() &&
        stamp.provenance.fingerprint == job.provenance(pending.frame, job.movie_frames()).fingerprint) {
        Frame frame = read_frame(donor, ViewTransform(), stamp.provenance.fingerprint);
        dressing->apply(frame, pending.frame);
        const bool opaque = dressing->is_opaque() || job.scene().background.kind != BackgroundSpec::Kind::transparent;
        const std::string given_up =
            write_still(pending.file(), std::move(frame), opaque, *pending.sequence, provenance);
        if (!given_up.empty()) warn(display_path(pending.file()) + ": " + given_up);
        return true;
    }
    if (stamp.provenance.fingerprint != provenance.fingerprint) return false;
    restamp(bytes, provenance);
    write_file(pending.file(), bytes);
    return true;
}

FrameList frames_of(const std::vector<PendingFrame>& pending_frames) {
    FrameList frames;
    for (const PendingFrame& pending : pending_frames) {
        if (frames.empty() || frames.back() != pending.frame) frames.push_back(pending.frame);
    }
    return frames;
}

}  // namespace hoarfrost::inline batch
