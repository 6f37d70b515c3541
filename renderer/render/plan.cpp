// The steps from a block of frames to its pictures. Each is done once, when the first step that needs it asks.

#include <map>

#include <tbb/collaborative_call_once.h>
#include <tbb/parallel_for.h>

#include "post/catcher.h"
#include "post/compose.h"
#include "post/denoiser.h"
#include "post/inbetween.h"
#include "render/state.h"

namespace hoarfrost::inline render {
namespace {

struct Shot {
    FrameRenderer::State& state;
    const std::atomic<bool>& stop;
    std::atomic<double>& traced;
};

struct TracedFrame;

struct TracedBlock {
    Shot shot;
    FrameList frames;
    std::vector<std::weak_ptr<TracedFrame>> wanted;  // for each of those
    bool has_lead_in = false;                        // as the first of them
    size_t frames_asked = 0;
    tbb::collaborative_once_flag done;

    void trace();
};

// A distinct state of a block, cleaned once however many frames show it.
struct TracedFrame {
    std::shared_ptr<TracedBlock> block;
    // The denoiser cleans the key frames. The others take their lighting from the one on each side.
    std::shared_ptr<TracedFrame> key_before, key_after;
    // A lead-in has been cleaned in its own block already, and takes that over so that the two blocks join.
    std::shared_ptr<TracedFrame> original;
    float between = 0;
    bool has_inbetweens = false;
    Film film;
    Image noisy, catcher;
    tbb::collaborative_once_flag cleaned;

    void clean() {
        tbb::collaborative_call_once(cleaned, [&] {
            const auto& [state, stop, traced] = block->shot;
            block->trace();
            if (has_inbetweens) noisy = film.color;
            const Denoiser denoiser{state.scene.render.quality == Quality::draft, stop};
            if (key_before) {
                clean_between(film, key_before->as_key(), key_after->as_key(), between, denoiser);
            } else if (original) {
                return adopt_light(film, std::exchange(original, {})->as_key().film);
            } else if (state.denoised) {
                denoiser.clean_light(film);
            }
            if (state.denoised) denoiser.clean_alpha(film);
            if (state.planes.catcher) catcher = catcher_effect(film, state.denoised);
        });
    }

    KeyFilm as_key() {
        clean();
        return {film, noisy};
    }

    Picture finish(int frame) {
        clean();
        const FrameRenderer::State& state = block->shot.state;
        Picture picture = compose(film, catcher, state.scene.render, state.view, background_of(state.scene), frame);
        picture.fps = state.scene.fps;
        for (const Pass pass : state.passes) picture.passes[pass] = extract_pass(film, pass, state.world.matte_names());
        return picture;
    }
};

void TracedBlock::trace() {
    tbb::collaborative_call_once(done, [&] {
        FrameRenderer::State& state = shot.state;
        std::vector<std::shared_ptr<TracedFrame>> held(wanted.size());
        std::vector<Film*> films(wanted.size());
        tbb::parallel_for(size_t{0}, films.size(), [&](size_t index) {
            held[index] = wanted[index].lock();
            if (held[index]) films[index] = &(held[index]->film = state.planes.blank(state.sampling.size));
        });
        const auto on_tile = [&](float share) { shot.traced += share * static_cast<double>(frames_asked); };
        const TraceTarget target{films, shot.stop, on_tile};
        if (const std::vector<double> times = shutter_times(state.scene.camera, state.sampling, frames[0]);
            !times.empty())
            return trace_blurred(state.kernel, state.world, times, state.sampling, target);
        trace_tiles(state.kernel, *state.world.at(std::vector<double>(frames.begin(), frames.end())), state.sampling,
                    target);
    });
}

class Planner {
public:
    explicit Planner(const Shot& shot) : shot_(shot) {}

    std::shared_ptr<TracedFrame> traced_frame(int frame) {
        const FrameGrouping::Place place = shot_.state.grouping.place_of(frame);
        std::shared_ptr<TracedBlock>& block = blocks_[place.id];
        if (!block) {
            block = std::make_shared<TracedBlock>(shot_, shot_.state.traced_with(place.block));
            block->wanted.resize(block->frames.size());
            block->has_lead_in = block->frames.size() > place.block.size();
        }
        return traced_frame(block, place.index + (block->has_lead_in ? 1 : 0));
    }

private:
    std::shared_ptr<TracedFrame> traced_frame(const std::shared_ptr<TracedBlock>& block, size_t index) {
        if (auto known = block->wanted[index].lock()) return known;
        const auto traced = std::make_shared<TracedFrame>(block);
        block->wanted[index] = traced;
        const size_t last = block->frames.size() - 1;
        if (index == 0 && block->has_lead_in) traced->original = traced_frame(block->frames[0]);
        if (index == 0 || index == last || !shot_.state.denoised) return traced;
        traced->key_before = traced_frame(block, 0);
        traced->key_after = traced_frame(block, last);
        traced->key_before->has_inbetweens = traced->key_after->has_inbetweens = true;
        traced->between = static_cast<float>(index) / static_cast<float>(last);
        return traced;
    }

    Shot shot_;
    std::map<std::pair<uint64_t, uint64_t>, std::shared_ptr<TracedBlock>> blocks_;
};

}  // namespace

std::vector<FrameRenderer::BlockWork> FrameRenderer::plan(const FrameList& frames, const std::atomic<bool>& stop,
                                                          std::atomic<double>& traced) {
    Planner planner({*state_, stop, traced});
    std::vector<BlockWork> work;
    for (const FrameList& asked : blocks(frames)) {
        BlockWork& next = work.emplace_back(asked);
        std::shared_ptr<TracedBlock> block;
        for (const int frame : asked) {
            const std::shared_ptr<TracedFrame> state = planner.traced_frame(frame);
            next.post_processes.push_back(
                {[state] { state->clean(); }, [state, frame] { return state->finish(frame); }});
            block = state->block;
        }
        block->frames_asked = asked.size();
        next.films = std::ranges::count(block->wanted, false, &std::weak_ptr<TracedFrame>::expired);
        next.trace = [block] { block->trace(); };
    }
    return work;
}

}  // namespace hoarfrost::inline render
