#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "core/stopwatch.h"
#include "output/movie/movie.h"

namespace hoarfrost::inline batch {

enum class ProgressStyle { automatic, bar, plain, json, alf, openjd, none };

struct FrameReport {
    int frame = 0;
    double trace_seconds = 0;  // its share of the block's
    double post_seconds = 0;
    double write_seconds = 0;
    std::vector<Path> files;
};

// Tells a person or a farm manager on stderr how a run is going. Safe from any thread.
class Progress {
public:
    explicit Progress(ProgressStyle style);
    ~Progress();

    void start(size_t to_render, size_t skipped);
    // The work done so far, in frames. It never goes back.
    void advance(double frames);
    void frame_written(const FrameReport& report);
    void movie_written(const Path& file, const Written& written, double seconds);
    void note(const std::string& message);
    // Shown in every style.
    void error(const std::string& message);
    // Only this reports 100%.
    void finish();

private:
    void print(const std::string& line);
    void erase_bar();
    void print_share(double share);

    std::mutex mutex_;
    ProgressStyle style_;
    Stopwatch clock_;
    size_t total_ = 0;
    size_t skipped_ = 0;
    size_t written_ = 0;
    double share_ = 0;
    double shown_at_ = 0;
    int shown_percent_ = 0;
    std::string bar_;  // what stands on the terminal's last line
};

}  // namespace hoarfrost::inline batch
