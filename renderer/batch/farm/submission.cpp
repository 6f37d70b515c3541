#include "batch/farm/submission.h"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

namespace hoarfrost::inline batch {
namespace {

constexpr size_t default_shard_limit = 100;

Command job_command(const Path& program, const char* verb, const JobRequest& request) {
    const Path scene = request.scene.string().starts_with('-') ? "." / request.scene : request.scene;
    Command command{program.string(), verb, "--directory", std::filesystem::current_path().string(), scene.string()};
    if (request.overrides.frames) command.push_back("--frames=" + format_frames(*request.overrides.frames));
    for (const Path& output : request.overrides.outputs) {
        // An absolute path is a word of its own, for path mapping to find.
        if (output.is_absolute()) command.emplace_back("--output");
        command.push_back((output.is_absolute() ? "" : "--output=") + output.string());
    }
    for (const std::string& setting : request.overrides.settings) command.push_back("--set=" + setting);
    if (request.max_size) command.push_back(fmt::format("--max-size={}", *request.max_size));
    return command;
}

// Safe in a scheduler's directives, listings and log names.
std::string plain_name(const Path& scene) {
    std::string name = scene.stem().string().substr(0, 48);
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
    return "hoarfrost-" + name;
}

}  // namespace

Submission plan_submission(const JobRequest& request, const Job& job, const SubmitOptions& options) {
    const size_t shards = options.shards ? std::min<size_t>(*options.shards, job.frames().size())
                                         : std::min(job.renderer().blocks(job.frames()).size(), default_shard_limit);
    Submission submission{plain_name(request.scene), static_cast<int>(shards), options.threads,
                          job_command(options.program, "render", request),
                          job_command(options.program, "verify", request)};
    if (options.threads) submission.render.push_back(fmt::format("--threads={}", *options.threads));
    if (options.force) {
        // Not --force, with which a task that is run again would start from its first frame.
        const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
        submission.render.push_back(fmt::format("--force-before={:.6f}", now.count()));
    }
    if (job.makes_movies() && !job.movies().empty()) {
        submission.encode = submission.render;
        submission.render.emplace_back("--frames-only");
    }
    submission.render.emplace_back("--shard");
    return submission;
}

}  // namespace hoarfrost::inline batch
