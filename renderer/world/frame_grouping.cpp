#include "world/frame_grouping.h"

#include <algorithm>
#include <span>

#include <tbb/parallel_for.h>

#include "core/hash.h"

namespace hoarfrost::inline world {
namespace {

// Paths split wherever frames disagree about a hole. A longer block would cost more than 2.5 unshared frames,
// however few of its own were asked for.
constexpr size_t block_with_holes = 6;

// The noise changes over the length of a block, so a very short one at the end would flicker.
size_t next_block_size(size_t left, size_t limit) {
    return left > limit && left < limit + limit / 2 ? (left + 1) / 2 : std::min(left, limit);
}

}  // namespace

FrameGrouping::FrameGrouping(const Scene& scene, const SceneDigest& digest, const SceneGraph& graph, size_t block_limit,
                             bool motion_vectors)
    : scene_(scene), digest_(digest), graph_(graph), block_limit_(block_limit), motion_vectors_(motion_vectors) {
    const auto collect = [&](const Layer& layer) {
        const auto& effect = static_cast<const Effect&>(layer);
        if (effect.state_at(1, scene.fps)) timed_.push_back(&effect);
        memory_ = std::max(memory_, effect.memory(scene.fps));
        is_restless_ |= effect.moves_paths();
        if (effect.makes_holes()) block_limit_ = std::min(block_limit, block_with_holes);
    };
    for (const SceneObject& object : graph.objects()) {
        if (object.clip != nullptr) playing_.push_back(&object);
        for_each_coat(*object.spec, [](const MaterialSpec& /*material*/) {}, collect);
    }

    const FrameList keyed = digest.shareable_frames();
    std::vector<State> states(keyed.size());
    tbb::parallel_for(size_t{0}, states.size(), [&](size_t i) { states[i] = state_of(keyed[i]); });
    std::map<std::pair<uint64_t, uint64_t>, FrameList> alike;
    for (size_t i = 0; i < states.size(); ++i) {
        if (places_.try_emplace(states[i]).second) alike[states[i].shared()].push_back(keyed[i]);
    }
    for (const auto& [shared, frames] : alike) {
        for (size_t first = 0; first < frames.size(); first += blocks_.back().size()) {
            const FrameList& block = blocks_.emplace_back(
                std::from_range,
                std::span(frames).subspan(first, next_block_size(frames.size() - first, block_limit_)));
            for (size_t index = 0; index < block.size(); ++index)
                places_[state_of(block[index])] = {blocks_.size() - 1, index};
        }
    }
}

uint64_t FrameGrouping::with_derived(uint64_t paths, double frame) const {
    Hash hash(paths, scene_.render.judged_exposure(frame), is_restless_ ? frame : 0);
    for (const SceneObject* object : playing_) {
        for (const Playing& clip : graph_.playing(*object, frame)) hash.add(clip.seconds, clip.weight, clip.clip->name);
    }
    return hash.value();
}

uint64_t FrameGrouping::paths_at(double frame) const { return with_derived(digest_.at(frame).paths, frame); }

const FrameGrouping::State& FrameGrouping::state_of(int frame) const {
    if (const auto known = states_.find(frame); known != states_.end()) return known->second;
    const FrameDigest digest = digest_.at(frame);
    Hash paths(with_derived(digest.paths, frame)), weights(digest.weights);
    // An open shutter sees the time between frames.
    if (scene_.camera.shutter.at(frame) > 0) paths.add(frame);
    for (const Effect* effect : timed_) weights.add(effect->state_at(frame, scene_.fps).value_or(0));
    for (int earlier = frame - memory_; earlier < frame; ++earlier)
        weights.add(paths_at(earlier), digest_.at(earlier).weights);
    const uint64_t neighbours = motion_vectors_ ? Hash(paths_at(frame - 1), paths_at(frame + 1)).value() : 0;
    return states_.emplace(frame, State{paths.value(), neighbours, weights.value()}).first->second;
}

uint64_t FrameGrouping::hash_of(const FrameList& block) const {
    Hash hash(timed_.empty() ? 0 : scene_.fps);
    for (const int frame : block) hash.add(state_of(frame).paths, state_of(frame).weights);
    return hash.value();
}

std::optional<int> FrameGrouping::frame_before(const FrameList& block) const {
    // Shots begin there, so what came before would be traced in vain.
    if (block[0] == 0 || block[0] == 1) return std::nullopt;
    const int before = block[0] - 1;
    if (state_of(before).shared() != state_of(block[0]).shared()) return std::nullopt;
    const Place place = place_of(before);
    return place.block != block && place.index + 1 == place.block.size() ? std::optional(before) : std::nullopt;
}

FrameGrouping::Place FrameGrouping::place_of(int frame) const {
    const State& state = state_of(frame);
    const auto found = places_.find(state);
    if (found != places_.end()) {
        const auto [block, index] = found->second;
        return {blocks_[block], index, {0, block}};
    }
    // Beyond the keys, such as where only noise scrolls, blocks lie on a fixed grid. A still has no use for one.
    if (scene_.frames.size() == 1) return {{frame}, 0, {Hash(state).value(), 0}};
    const int length = static_cast<int>(block_limit_);
    const int first = frame - ((frame - 1) % length + length) % length;
    Place place;
    Hash id;
    std::vector<State> members;
    for (int other = first; other < first + length; ++other) {
        const State member = state_of(other);
        if (member.shared() != state.shared() || places_.contains(member) || std::ranges::contains(members, member))
            continue;
        if (member == state) place.index = members.size();
        members.push_back(member);
        place.block.push_back(other);
        id.add(member);
    }
    place.id = {id.value(), 0};
    return place;
}

}  // namespace hoarfrost::inline world
