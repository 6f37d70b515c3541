#include "batch/job/pipeline.h"

#include <algorithm>
#include <condition_variable>

#include <tbb/flow_graph.h>
#include <tbb/task_arena.h>

#include "core/stop.h"
#include "platform/memory.h"

namespace hoarfrost::inline batch {
namespace {

// The part of a frame's progress that tracing stands for.
constexpr double tracing_share = 0.8;

// A frame on its way through the stages.
struct InFlight {
    FrameReport report;
    FrameRenderer::PostProcess post_process;
    size_t films = 0;  // its part of its block's
};

class Pipeline {
public:
    Pipeline(FrameRenderer& renderer, const FrameList& frames, const Deliver& deliver)
        : blocks_(renderer.plan(frames, halt_, traced_)),
          width_(pipeline_width(renderer.frame_bytes(), std::ranges::max_element(blocks_, {}, &Block::films)->films)),
          frame_count_(frames.size()),
          deliver_(deliver) {}

    void run(const std::function<void(double)>& advance, const std::atomic<bool>& stop) {
        using Frame = std::shared_ptr<InFlight>;
        // Only workers run the stages. A thread that waited in TBB could not go over to help the denoiser.
        tbb::task_arena workers(tbb::this_task_arena::max_concurrency(), 0);
        tbb::flow::graph graph;
        workers.execute([&] { graph.reset(); });
        tbb::flow::function_node<Frame> finishing(graph, width_.finishing, [&](const Frame& frame) {
            step([&] { finish(*frame); });
            const std::lock_guard lock(mutex_);
            films_held_ -= frame->films;
            ++delivered_;
            changed_.notify_one();
        });
        tbb::flow::function_node<Frame> denoising(graph, FrameRenderer::denoisers(), [&](const Frame& frame) {
            const Stopwatch clock;
            step(std::exchange(frame->post_process.denoise, {}));
            frame->report.post_seconds = clock.seconds();
            finishing.try_put(frame);
        });
        tbb::flow::function_node<Block*> tracing(graph, width_.blocks, [&](Block* block) {
            const Stopwatch clock;
            step(std::exchange(block->trace, {}));
            const size_t count = block->frames.size();
            const double seconds = clock.seconds() / static_cast<double>(count);
            for (size_t i = 0; i < count; ++i) {
                denoising.try_put(std::make_shared<InFlight>(
                    FrameReport{block->frames[i], seconds}, std::exchange(block->post_processes[i], {}),
                    block->films * (i + 1) / count - block->films * i / count));
            }
        });

        std::unique_lock lock(mutex_);
        for (auto next = blocks_.begin(); delivered_ < frame_count_;) {
            // The renderer watches one flag, so that a failed write ends its work as a signal does.
            if (stop) halt_ = true;
            for (; next != blocks_.end() && (halt_ || films_held_ < width_.waiting); ++next) {
                films_held_ += next->films;
                graph.reserve_wait();
                workers.enqueue([&, block = &*next] {
                    tracing.try_put(block);
                    graph.release_wait();
                });
            }
            changed_.wait_for(lock, std::chrono::milliseconds(10));
            const double done = tracing_share * traced_ + (1 - tracing_share) * static_cast<double>(delivered_);
            if (!halt_) advance(done);
        }
        lock.unlock();
        graph.wait_for_all();
        throw_if_stopped(stop);
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    using Block = FrameRenderer::BlockWork;

    // Isolated, so that a thread waiting inside one step does not start another. An exception must not reach TBB:
    // that would cancel the loops inside other steps, which would then deliver half-made pictures.
    void step(const std::function<void()>& work) {
        if (halt_) return;
        try {
            tbb::this_task_arena::isolate(work);
        } catch (...) {
            if (!halt_.exchange(true)) failure_ = std::current_exception();
        }
    }

    void finish(InFlight& frame) {
        const Stopwatch clock;
        Picture picture = std::exchange(frame.post_process.finish, {})();
        frame.report.post_seconds += clock.seconds();
        if (!halt_) deliver_(std::move(picture), std::move(frame.report));
    }

    std::atomic<bool> halt_ = false;
    std::atomic<double> traced_ = 0;
    std::vector<Block> blocks_;
    PipelineWidth width_;
    size_t frame_count_;
    const Deliver& deliver_;
    std::exception_ptr failure_;
    std::mutex mutex_;
    std::condition_variable changed_;
    size_t films_held_ = 0, delivered_ = 0;
};

}  // namespace

PipelineWidth pipeline_width(const FrameRenderer::Bytes& frame, size_t films_in_block) {
    const int threads = tbb::this_task_arena::max_concurrency();
    // The other half is left to the models, the denoisers and the encoders.
    const double memory = memory_allowance(threads) / 2;
    const auto fitting = [](double bytes, double each, size_t most) {
        return static_cast<size_t>(std::clamp(bytes / each, 1.0, static_cast<double>(most)));
    };
    const double block_bytes = frame.tracing + frame.film * static_cast<double>(films_in_block);
    // Each block begins on one thread, and ends on a few slow tiles. The others fill those gaps.
    const size_t blocks = fitting(memory / 2, block_bytes, (threads + 3) / 4);
    const double spare = memory - static_cast<double>(blocks) * block_bytes;
    const size_t finishing = fitting(spare, frame.film + frame.finishing, threads);
    return {blocks, finishing, (blocks - 1) * films_in_block + finishing + 1};
}

void run_pipeline(FrameRenderer& renderer, const FrameList& frames, const Deliver& deliver,
                  const std::function<void(double)>& advance, const std::atomic<bool>& stop) {
    if (!frames.empty()) Pipeline(renderer, frames, deliver).run(advance, stop);
}

}  // namespace hoarfrost::inline batch
