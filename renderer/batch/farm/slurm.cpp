#include "batch/farm/slurm.h"

#include <algorithm>
#include <regex>
#include <sstream>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "batch/job/frame_status.h"
#include "core/error.h"
#include "platform/process.h"

namespace hoarfrost::inline batch {
namespace {

constexpr int max_requeues = 3;
constexpr double controller_patience_seconds = 600;

// One word, to the shell and to sbatch's reader of directives alike.
std::string quoted(const std::string& word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_-+=/.,:@").contains(c);
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
    std::string text = "'";
    for (const char c : word) text += c == '\'' ? R"('"'"')" : std::string(1, c);
    return text + "'";
}

std::string shell_line(Command command) {
    std::ranges::transform(command, command.begin(), [](const std::string& word) { return quoted(word); });
    return fmt::format("{}", fmt::join(command, " "));
}

void check_site_options(const std::vector<std::string>& options) {
    if (!options.empty() && !options.front().starts_with('-')) {
        throw InputError(fmt::format("'{}' is no sbatch option; submit takes one scene", options.front()));
    }
    for (const std::string& option : options) {
        if (option.starts_with("--array") || option.starts_with("-a")) {
            throw InputError("submit sets the job array itself; choose its size with --shards");
        }
        if (option.find_first_of("\r\n") != option.npos) throw InputError("an sbatch option cannot hold a line break");
    }
}

std::string header(const Submission& submission, const std::string& name, const char* log_suffix) {
    std::string text = fmt::format(
        "#!/bin/sh\n#SBATCH --job-name={}\n#SBATCH --output={}-{}.log\n#SBATCH --open-mode=append\n#SBATCH --requeue\n",
        name, submission.name, log_suffix);
    if (submission.threads) text += fmt::format("#SBATCH --cpus-per-task={}\n", *submission.threads);
    return text;
}

std::string finish_line(const Submission& submission) {
    return shell_line(submission.verify) + (submission.encode.empty() ? "" : " && " + shell_line(submission.encode));
}

// Slurm's commands take defaults from the environment, and a site's or user's may filter our jobs out.
Command without_defaults(std::string_view prefix, const Command& command) {
    Command wrapped{"env"};
    for (const std::string& name : environment_names()) {
        if (name.starts_with(prefix)) wrapped.push_back("--unset=" + name);
    }
    wrapped.append_range(command);
    return wrapped;
}

// The groups of the last line that matches. Sites print banners and notices around what was asked for.
std::vector<std::string> last_match(const std::string& output, const std::regex& pattern) {
    constexpr size_t longest_line = 1000;  // std::regex recurses for each character
    std::vector<std::string> groups;
    std::istringstream lines(output);
    std::smatch match;
    for (std::string line; std::getline(lines, line);) {
        if (line.size() <= longest_line && std::regex_match(line, match, pattern))
            groups.assign(match.begin(), match.end());
    }
    return groups;
}

[[noreturn]] void throw_refusal(const ProcessResult& result) {
    const std::string said = result.errors + result.output;
    if (said.contains("Invalid job array specification")) {
        throw InputError("sbatch refused an array of this size; give --shards no more than the site's MaxArraySize");
    }
    const std::string message = "sbatch did not queue the job: " + said;
    for (const char* lasting :
         {"nvalid partition", "nvalid account", "nvalid qos", "nrecognized option", "nvalid option", "Invalid --",
          "node configuration is not available", "time limit is invalid"}) {
        if (said.contains(lasting)) throw InputError(message);
    }
    throw IoError(message);
}

// Returns the job's number and cluster.
std::pair<std::string, std::string> sbatch(const std::string& script, const Command& options,
                                           const std::atomic<bool>& stop) {
    Command command{"sbatch", "--parsable"};
    command.append_range(options);
    const ProcessResult result = run_process(without_defaults("SBATCH_ARRAY_INX", command), stop, script);
    if (result.status != 0) throw_refusal(result);
    // A site's wrapper may drop --parsable.
    static const std::regex job(R"(\s*(?:Submitted batch job )?(\d+)(?:(?:;| on cluster )(\S+))?\s*)");
    const std::vector<std::string> found = last_match(result.output, job);
    if (found.empty()) {
        throw IoError("sbatch gave no job number; look in squeue before trying again. It said: " + result.output);
    }
    return {found[1], found[2]};
}

Command on_cluster(Command command, const SlurmJobs& jobs) {
    if (!jobs.cluster.empty()) command.push_back("--clusters=" + jobs.cluster);
    return command;
}

}  // namespace

std::string slurm_script(const Submission& submission, const std::vector<std::string>& site_options) {
    check_site_options(site_options);
    return fmt::format(R"({header}#SBATCH --signal=B:USR1@60
#SBATCH --array=0-{last}
{site}
# To verify the frames and encode the movies once the array has run:
#     sbatch --array=0 --dependency=afterany:ARRAY_JOB THIS_SCRIPT finish
if [ "${{1-}}" = finish ]; then
    {finish}
    exit
fi

requeue() {{
    [ "${{SLURM_RESTART_COUNT:-0}}" -ge {requeues} ] || scontrol requeue "${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID"
}}
# The time limit is near. It would end the task as scancel does, for good.
trap 'warned=yes; requeue' USR1

{render} "$SLURM_ARRAY_TASK_ID/{shards}" &
while warned=; wait $!; status=$?; [ "$warned" ] && [ $status -gt 128 ]; do :; done
case $status in
    0 | 2 | 130 | 143) ;; # done, beyond a retry's help, or stopped on purpose
    *) requeue ;;
esac
exit $status
)",
                       fmt::arg("header", header(submission, submission.name, "%A_%a")),
                       fmt::arg("last", submission.shards - 1),
                       fmt::arg("site", site_options.empty() ? "" : "#SBATCH " + shell_line(site_options) + "\n"),
                       fmt::arg("finish", finish_line(submission)), fmt::arg("render", shell_line(submission.render)),
                       fmt::arg("shards", submission.shards), fmt::arg("requeues", max_requeues));
}

SlurmJobs submit_to_slurm(const Submission& submission, const std::vector<std::string>& site_options,
                          const std::atomic<bool>& stop) {
    check_site_options(site_options);
    if (!find_program("sbatch")) {
        throw InputError("sbatch is not on PATH; submit from a Slurm host, or write the script with --print");
    }
    SlurmJobs jobs;
    std::tie(jobs.array, jobs.cluster) = sbatch(slurm_script(submission, {}), site_options, stop);
    // After any ending, so that a failed shard is reported and leaves nothing waiting in the queue.
    Command options = on_cluster(site_options, jobs);
    options.push_back("--dependency=afterany:" + jobs.array);
    try {
        const std::string script =
            header(submission, submission.name + "-finish", "%j") + finish_line(submission) + "\n";
        jobs.finish = sbatch(script, options, stop).first;
    } catch (...) {
        run_process(without_defaults("SCANCEL_", on_cluster({"scancel", jobs.array}, jobs)), std::atomic(false));
        throw;
    }
    return jobs;
}

void wait_for_slurm(const SlurmJobs& jobs, const Job& job, Progress& progress, const std::atomic<bool>& stop) {
    FrameList waiting = frames_of(find_pending(job, job.frames(), stop));
    const size_t total = waiting.size();
    progress.start(total, job.frames().size() - total);
    const Command squeue = without_defaults(
        "SQUEUE_",
        on_cluster({"squeue", "--noheader", "--format=queued %i", "--jobs=" + jobs.array + "," + jobs.finish}, jobs));
    const std::regex listed_job(R"(\s*queued \d.*)");
    const Stopwatch waited;
    for (Stopwatch answered;;) {
        const ProcessResult queue = run_process(squeue, stop);
        const bool forgotten = queue.errors.contains("Invalid job id");
        if (forgotten || (queue.status == 0 && last_match(queue.output, listed_job).empty())) return;
        if (queue.status == 0) answered = {};
        if (answered.seconds() > controller_patience_seconds) throw IoError("squeue keeps failing: " + queue.errors);
        // A long job asks a shared controller seldom.
        for (const Stopwatch pause; pause.seconds() < std::clamp(waited.seconds() / 20, 1.0, 30.0);) {
            throw_if_stopped(stop);
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
        waiting = frames_of(find_pending(job, waiting, stop));
        progress.advance(static_cast<double>(total - waiting.size()));
    }
}

}  // namespace hoarfrost::inline batch
