#pragma once

#include <optional>
#include <string>
#include <vector>

#include "batch/job/job.h"

namespace hoarfrost::inline batch {

using Command = std::vector<std::string>;

// A job as the commands that a farm runs. They work from any folder on any host that shares the files.
struct Submission {
    std::string name;
    int shards = 1;
    std::optional<int> threads;
    Command render;  // lacks the value of its last option, "K/N"
    Command verify;
    Command encode;  // empty if there are no movies
};

struct SubmitOptions {
    Path program;
    std::optional<int> shards;  // by default one for each block of frames, up to 100
    std::optional<int> threads;
    bool force = false;
};

Submission plan_submission(const JobRequest& request, const Job& job, const SubmitOptions& options);

}  // namespace hoarfrost::inline batch
