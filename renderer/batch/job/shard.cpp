#include "batch/job/shard.h"

#include <algorithm>
#include <map>
#include <queue>
#include <utility>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"

namespace hoarfrost::inline batch {
namespace {

// Tracing a block costs about as much as shading, post-processing and writing this many of its frames.
constexpr size_t tracing_cost = 3;

// A block of several frames may need the one before it traced too, so neighbours stay together in that many runs.
std::vector<FrameList> join_shared(const std::vector<FrameList>& blocks, size_t runs) {
    const auto is_shared = [](const FrameList& block) { return block.size() > 1; };
    const size_t shared = std::ranges::count_if(blocks, is_shared);
    std::vector<FrameList> joined;
    std::map<size_t, size_t> places;
    size_t seen = 0;
    for (const FrameList& block : blocks) {
        const size_t place = is_shared(block)
                                 ? places.try_emplace((++seen * runs - 1) / shared, joined.size()).first->second
                                 : joined.size();
        if (place == joined.size()) joined.emplace_back();
        joined[place].append_range(block);
    }
    return joined;
}

// The largest block goes to the shard with the least work. Equal blocks go round in turn, which also evens out
// a shot that grows dearer with time.
FrameList deal_blocks(std::vector<FrameList> blocks, Shard shard) {
    std::ranges::stable_sort(blocks, std::greater(), &FrameList::size);
    using Load = std::pair<size_t, int>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
    for (int index = 0; index < shard.count; ++index) loads.emplace(0, index);
    FrameList frames;
    for (const FrameList& block : blocks) {
        const auto [load, index] = loads.top();
        loads.pop();
        loads.emplace(load + tracing_cost + block.size(), index);
        if (index == shard.index) frames.append_range(block);
    }
    std::ranges::sort(frames);
    return frames;
}

// Each spare shard goes to the block whose parts are longest.
FrameList split_blocks(const std::vector<FrameList>& blocks, Shard shard) {
    std::vector<size_t> parts(blocks.size(), 1);
    std::priority_queue<std::pair<double, size_t>> lengths;
    for (size_t i = 0; i < blocks.size(); ++i) lengths.emplace(blocks[i].size(), i);
    for (size_t spare = shard.count - blocks.size(); spare > 0 && !lengths.empty() && lengths.top().first > 1;
         --spare) {
        const size_t i = lengths.top().second;
        lengths.pop();
        lengths.emplace(static_cast<double>(blocks[i].size()) / ++parts[i], i);
    }
    size_t part = shard.index;
    for (size_t i = 0; i < blocks.size(); part -= parts[i++]) {
        if (part >= parts[i]) continue;
        const auto boundary = [&](size_t k) { return blocks[i].begin() + k * blocks[i].size() / parts[i]; };
        return {boundary(part), boundary(part + 1)};
    }
    return {};
}

}  // namespace

Shard parse_shard(std::string_view text) {
    const auto number = [](std::string_view digits) { return parse_number<int>(digits).value_or(-1); };
    const size_t slash = text.find('/');
    const Shard shard{number(text.substr(0, slash)), slash == text.npos ? -1 : number(text.substr(slash + 1))};
    if (shard.index >= 0 && shard.index < shard.count) return shard;
    throw InputError(fmt::format("shard '{}': expected K/N with K from 0 to N-1, such as 0/4", text));
}

FrameList shard_frames(const std::vector<FrameList>& blocks, Shard shard) {
    return std::cmp_less_equal(shard.count, blocks.size()) ? deal_blocks(join_shared(blocks, shard.count), shard)
                                                           : split_blocks(blocks, shard);
}

}  // namespace hoarfrost::inline batch
