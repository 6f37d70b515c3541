#pragma once

#include <functional>
#include <future>

#include <tbb/task_group.h>

namespace hoarfrost::inline core {

// Work that runs on the current threads when one is free, and at the latest when its result is taken. Unlike
// in tbb::parallel_invoke, an exception on one side does not cancel the other's loops and leave it with half-made data.
template <class Result>
class Background {
public:
    explicit Background(std::function<Result()> work) : work_(std::move(work)) {
        group_.run([this] { work_(); });
    }
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background() { group_.wait(); }

    // Throws what the work threw.
    Result take() {
        group_.wait();
        return work_.get_future().get();
    }

private:
    std::packaged_task<Result()> work_;
    tbb::task_group group_;
};

}  // namespace hoarfrost::inline core
