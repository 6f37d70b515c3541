#include "batch/survey.h"

#include <tbb/parallel_for_each.h>

#include "batch/guard.h"
#include "output/film_mark.h"
#include "output/still.h"
#include "output/stop.h"

namespace hoarfrost {
namespace {

std::vector<Gap> all_files(const Job& job, const FrameList& frames) {
    std::vector<Gap> files;
    for (const int frame : frames) {
        for (const OutputSpec& sequence : job.sequences()) files.push_back({frame, &sequence});
    }
    return files;
}

}  // namespace

std::vector<Gap> find_gaps(const Job& job, const FrameList& frames, const std::atomic<bool>& stop) {
    std::vector<Gap> gaps = all_files(job, frames);
    tbb::parallel_for_each(gaps, [&](Gap& gap) {
        throw_if_stopped(stop);
        const Inspection found = inspect(gap.file());
        gap.foreign = found.state == Inspection::State::foreign;
        if (found.state != Inspection::State::ours) {
            gap.reason = found.reason;
        } else if (found.fingerprint != job.fingerprint(gap.frame, *gap.sequence)) {
            gap.reason = "is stale: it was made from other settings or inputs";
        } else {
            gap.sequence = nullptr;
        }
    });
    std::erase_if(gaps, [](const Gap& gap) { return gap.sequence == nullptr; });
    return gaps;
}

std::vector<Gap> plan_work(const Job& job, const FrameList& frames, bool force, const std::atomic<bool>& stop) {
    if (force) return all_files(job, frames);
    std::vector<Gap> gaps = find_gaps(job, frames, stop);
    std::vector<Path> foreign;
    for (const Gap& gap : gaps) {
        if (gap.foreign) foreign.push_back(gap.file());
    }
    refuse_foreign(foreign);
    return gaps;
}

void protect_foreign_films(const Job& job) {
    std::vector<Path> foreign;
    for (const OutputSpec& film : job.films()) {
        if (is_foreign_film(film.path)) foreign.push_back(film.path);
    }
    refuse_foreign(foreign);
}

FrameList frames_of(const std::vector<Gap>& gaps) {
    FrameList frames;
    for (const Gap& gap : gaps) {
        if (frames.empty() || frames.back() != gap.frame) frames.push_back(gap.frame);
    }
    return frames;
}

}  // namespace hoarfrost
