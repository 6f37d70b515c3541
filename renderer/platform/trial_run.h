#pragma once

#include <functional>
#include <string>

namespace hoarfrost::inline platform {

struct TrialLimits {
    double seconds;  // of processor time
    double bytes;    // on top of what this process holds
};

enum class TrialEnd { returned, crashed, too_slow, too_large };

// Runs `work` in a copy of this process, where nothing that it does can reach the caller. Throwing counts as
// returning. The copy has only the calling thread, so the work must take no lock that another might hold.
TrialEnd trial_run(const std::function<void()>& work, const TrialLimits& limits);
// The same, but for the bytes that it returns.
TrialEnd trial_run(const std::function<std::string()>& work, const TrialLimits& limits, std::string& result);

}  // namespace hoarfrost::inline platform
