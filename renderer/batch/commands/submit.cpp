#include "batch/commands/submit.h"

#include <fmt/format.h>

#include "batch/commands/verify.h"
#include "batch/farm/openjd.h"
#include "batch/farm/slurm.h"
#include "batch/format.h"
#include "core/error.h"
#include "platform/terminal.h"

namespace hoarfrost::inline batch {

void submit(const SubmitRequest& request, Progress& progress, const std::atomic<bool>& stop) {
    using enum SubmitRequest::Action;
    AssetLibrary assets;
    Job job(request.job, assets);
    const Submission submission = plan_submission(request.job, job, request.farm);
    if (request.action == print_script) return write_stdout(slurm_script(submission, request.site_options));
    if (request.action == print_openjd) return write_stdout(openjd_template(submission));

    const RenderPlan plan = plan_render(job, request.render, stop);
    for (const OutputSpec* movie : plan.movies) prepare_folders({movie->path});
    const SlurmJobs jobs = submit_to_slurm(submission, request.site_options, stop);
    write_stdout(fmt::format("{}\n{}\n", jobs.array, jobs.finish));
    progress.note(fmt::format("job {0} renders {1} and job {2} finishes; to stop them: scancel {0} {2}", jobs.array,
                              counted(submission.shards, "shard"), jobs.finish));
    if (request.action != queue_and_wait) return;
    wait_for_slurm(jobs, job, progress, stop);
    if (!verify_frames(job, stop) || !verify_movies(job)) {
        throw IoError(fmt::format("the job ended unfinished; see its logs ({}-*.log)", submission.name));
    }
    progress.finish();
}

}  // namespace hoarfrost::inline batch
