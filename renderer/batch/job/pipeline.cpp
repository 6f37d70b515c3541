#include "batch/job/pipeline.h"

#include <algorithm>
#include <deque>
#include <latch>
#include <thread>

#include <tbb/flow_graph.h>
#include <tbb/task_arena.h>

#include "core/stop.h"

namespace hoarfrost::inline batch {
namespace {

// The part of a frame's progress that tracing stands for.
constexpr double tracing_share = 0.8;

struct Traced {
    FrameReport report;
    FrameRenderer::PostProcess post_process;
};

class Pipeline {
public:
    Pipeline(FrameRenderer& renderer, const FrameList& frames, const Deliver& deliver,
             const std::function<void(double)>& advance)
        : renderer_(renderer), blocks_(renderer.blocks(frames)), deliver_(deliver), advance_(advance) {}

    void run(size_t in_flight, const std::atomic<bool>& stop) {
        // The renderer watches one flag, and a failed write must end its work as a signal does.
        const std::jthread relay([&](const std::stop_token& done) {
            while (!stop && !done.stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
            halt_ = true;
        });
        // A ticket goes round the stages with each frame, and then fetches the next.
        using Ticket = tbb::flow::continue_msg;
        using Frame = std::shared_ptr<Traced>;
        using Source = tbb::flow::multifunction_node<Ticket, std::tuple<Frame>>;
        // Only workers run the stages. A thread that waited in TBB could not go over to help the denoiser.
        tbb::task_arena workers(tbb::this_task_arena::max_concurrency(), 0);
        tbb::flow::graph graph;
        workers.execute([&] { graph.reset(); });
        std::latch tickets(static_cast<ptrdiff_t>(in_flight));
        Source tracing(graph, tbb::flow::serial, [&](Ticket, Source::output_ports_type& ports) {
            if (traced_.empty() && next_block_ < blocks_.size()) step([&] { trace(blocks_[next_block_++]); });
            if (traced_.empty() || halt_) return tickets.count_down();
            std::get<0>(ports).try_put(std::make_shared<Traced>(std::move(traced_.front())));
            traced_.pop_front();
        });
        tbb::flow::function_node<Frame, Frame> denoising(graph, FrameRenderer::denoisers(), [&](const Frame& frame) {
            const Stopwatch clock;
            step(std::exchange(frame->post_process.denoise, {}));
            frame->report.post_seconds = clock.seconds();
            return frame;
        });
        tbb::flow::function_node<Frame, Ticket> finishing(graph, tbb::flow::unlimited, [&](const Frame& frame) {
            step([&] { finish(*frame); });
            return Ticket();
        });
        make_edge(tbb::flow::output_port<0>(tracing), denoising);
        make_edge(denoising, finishing);
        make_edge(finishing, tracing);
        graph.reserve_wait();
        workers.enqueue([&] {
            for (size_t ticket = 0; ticket < in_flight; ++ticket) tracing.try_put(Ticket());
            graph.release_wait();
        });
        tickets.wait();
        graph.wait_for_all();
        throw_if_stopped(stop);
        if (failure_) std::rethrow_exception(failure_);
    }

private:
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

    void report(double tracing) const {
        advance_(tracing_share * (traced_count_ + tracing) + (1 - tracing_share) * delivered_count_);
    }

    void trace(const FrameList& block) {
        const Stopwatch clock;
        std::vector<FrameRenderer::PostProcess> post_processes =
            renderer_.render(block, halt_, [&](float share) { report(share * block.size()); });
        const double seconds = clock.seconds() / block.size();
        for (size_t i = 0; i < post_processes.size(); ++i)
            traced_.push_back({{block[i], seconds}, std::move(post_processes[i])});
        traced_count_ += post_processes.size();
    }

    void finish(Traced& frame) {
        const Stopwatch clock;
        Picture picture = std::exchange(frame.post_process.finish, {})();
        frame.report.post_seconds += clock.seconds();
        if (halt_) return;
        deliver_(std::move(picture), std::move(frame.report));
        ++delivered_count_;
        report(0);
    }

    FrameRenderer& renderer_;
    const std::vector<FrameList> blocks_;
    const Deliver& deliver_;
    const std::function<void(double)>& advance_;
    size_t next_block_ = 0;
    std::deque<Traced> traced_;
    std::atomic<size_t> traced_count_ = 0;
    std::atomic<size_t> delivered_count_ = 0;
    std::atomic<bool> halt_ = false;
    std::exception_ptr failure_;
};

}  // namespace

// One for each thread and one for the tracing, as far as memory allows.
size_t frames_in_flight(ivec2 size) {
    constexpr double memory = 1.5e9;
    constexpr double bytes_per_pixel = 100;
    const double fitting = memory / bytes_per_pixel / size.x / size.y;
    return static_cast<size_t>(std::clamp<double>(fitting, 2, tbb::this_task_arena::max_concurrency() + 1));
}

void run_pipeline(FrameRenderer& renderer, ivec2 size, const FrameList& frames, const Deliver& deliver,
                  const std::function<void(double)>& advance, const std::atomic<bool>& stop) {
    if (!frames.empty()) Pipeline(renderer, frames, deliver, advance).run(frames_in_flight(size), stop);
}

}  // namespace hoarfrost::inline batch
