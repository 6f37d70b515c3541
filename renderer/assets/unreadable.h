#pragma once

#include <string_view>

#include "platform/files.h"

namespace hoarfrost::inline assets {

// Throws InputError, with the way out, for a model file that is whole but of a kind that no loader reads.
void refuse_unreadable(std::string_view bytes, const Path& file);

}  // namespace hoarfrost::inline assets
