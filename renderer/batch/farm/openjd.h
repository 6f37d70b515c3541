#pragma once

#include <string>

#include "batch/farm/submission.h"

namespace hoarfrost::inline batch {

// An Open Job Description template (2023-09), in JSON.
std::string openjd_template(const Submission& submission);

}  // namespace hoarfrost::inline batch
