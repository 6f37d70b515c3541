#pragma once

#include <string_view>
#include <vector>

#include "core/frames.h"

namespace hoarfrost::inline batch {

struct Shard {
    int index = 0;
    int count = 1;
};

// Reads "K/N". Throws InputError.
Shard parse_shard(std::string_view text);

// The frames of one shard. Whole blocks are dealt out evenly; they are split only when shards outnumber them.
FrameList shard_frames(const std::vector<FrameList>& blocks, Shard shard);

}  // namespace hoarfrost::inline batch
