#include "world/timeline.h"

#include <algorithm>

#include <tbb/parallel_for.h>
#include <xxhash.h>

#include "scene/digest.h"

namespace hoarfrost {
namespace {

// Paths split wherever frames disagree about a hole. With longer blocks, one frame rendered alone would cost more
// than 2.5 unshared ones.
constexpr size_t block_with_holes = 6;

template <class Value>
void absorb(uint64_t& hash, Value value) {
    hash = XXH3_64bits_withSeed(&value, sizeof value, hash);
}

}  // namespace

Timeline::Timeline(const Scene& scene, const Cast& cast, size_t block_limit, bool motion_vectors)
    : scene_(scene), cast_(cast), block_limit_(block_limit), motion_vectors_(motion_vectors) {
    const auto collect = [&](const std::vector<LayerSpec>& layers) {
        for (const LayerSpec& layer : layers) {
            if (const auto* dissolve = std::get_if<DissolveSpec>(&layer)) dissolves_.push_back(dissolve);
        }
    };
    for (const Actor& actor : cast.actors()) {
        collect(actor.spec->layers);
        if (actor.spec->material) collect(actor.spec->material->layers);
        for (const auto& named : actor.spec->materials) collect(named.second.layers);
    }

    if (std::ranges::any_of(dissolves_, [](const DissolveSpec* dissolve) { return !dissolve->blend_texture; })) {
        block_limit_ = std::min(block_limit, block_with_holes);
    }

    const FrameList keyed = shareable_frames(scene);
    std::vector<State> states(keyed.size());
    tbb::parallel_for(size_t{0}, states.size(), [&](size_t i) { states[i] = state_of(keyed[i]); });
    std::map<uint64_t, size_t> open_blocks;
    for (size_t i = 0; i < states.size(); ++i) {
        if (places_.contains(states[i])) continue;
        const auto [open, added] = open_blocks.try_emplace(states[i].first, blocks_.size());
        if (added || blocks_[open->second].size() >= block_limit_) {
            open->second = blocks_.size();
            blocks_.emplace_back();
        }
        places_[states[i]] = {open->second, blocks_[open->second].size()};
        blocks_[open->second].push_back(keyed[i]);
    }
}

uint64_t Timeline::paths_at(int frame, uint64_t keyed) const {
    for (const Actor& actor : cast_.actors()) {
        if (actor.clip != nullptr) absorb(keyed, cast_.clip_seconds(actor, frame));
    }
    return keyed;
}

Timeline::State Timeline::state_of(int frame) const {
    const FrameDigest digest = frame_digest(scene_, frame);
    State state{paths_at(frame, digest.paths), digest.weights};
    // An open shutter sees the time between frames, which no digest covers.
    if (scene_.camera.shutter.at(frame) > 0) absorb(state.first, frame);
    if (motion_vectors_) {
        for (const int neighbour : {frame - 1, frame + 1})
            absorb(state.first, paths_at(neighbour, frame_digest(scene_, neighbour).paths));
    }
    for (const DissolveSpec* dissolve : dissolves_) {
        const float progress = dissolve->progress.at(frame);
        const bool has_front = !dissolve->progress.given || (progress > 0 && progress < 1);
        if (has_front && dissolve->noise_speed.at(frame) != 0 && dissolve->noise_influence.at(frame) != 0) {
            absorb(state.second, dissolve->noise_loop > 0 ? frame % dissolve->noise_loop : frame);
        }
    }
    return state;
}

Timeline::Place Timeline::place_of(int frame) const {
    const State state = state_of(frame);
    const auto found = places_.find(state);
    if (found != places_.end()) {
        const auto [block, index] = found->second;
        return {blocks_[block], index, {0, block}};
    }
    // Beyond the keys, such as where only noise scrolls, blocks lie on a fixed grid. A still has no use for one.
    if (scene_.frames.size() == 1) return {{frame}, 0, state};
    const int length = static_cast<int>(block_limit_);
    const int first = frame - ((frame - 1) % length + length) % length;
    Place place{{}, 0, {state.first, 0}};
    std::vector<State> members;
    for (int other = first; other < first + length; ++other) {
        const State member = state_of(other);
        if (member.first != state.first || places_.contains(member) || std::ranges::count(members, member) > 0)
            continue;
        if (member == state) place.index = members.size();
        members.push_back(member);
        place.block.push_back(other);
        absorb(place.id.second, member.second);
    }
    return place;
}

}  // namespace hoarfrost
