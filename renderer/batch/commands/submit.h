#pragma once

#include <string>
#include <vector>

#include "batch/commands/render.h"
#include "batch/farm/submission.h"

namespace hoarfrost::inline batch {

struct SubmitRequest {
    enum class Action { queue, queue_and_wait, print_script, print_openjd };

    JobRequest job;
    RenderOptions render;
    SubmitOptions farm;
    std::vector<std::string> site_options;  // for sbatch
    Action action = Action::queue;
};

// Prints the jobs' numbers, or the script or template. Throws IoError if a job that was waited for leaves work undone.
void submit(const SubmitRequest& request, Progress& progress, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
