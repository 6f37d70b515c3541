#include "batch/progress.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "batch/format.h"
#include "platform/files.h"
#include "platform/terminal.h"

namespace hoarfrost::inline batch {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* erase_line = "\r\033[K";

std::string json_line(const Json& event) { return event.dump(-1, ' ', false, Json::error_handler_t::replace); }

double rounded(double seconds) { return std::round(seconds * 1000) / 1000; }

ProgressStyle style_for_stderr() { return stderr_is_interactive() ? ProgressStyle::bar : ProgressStyle::plain; }

// A line that wraps could not be erased, so the bar gives way on a narrow terminal.
std::string bar_line(double share, const std::string& text) {
    const int columns = stderr_columns();
    const int width = std::clamp(columns - 48, 0, 30);
    const std::string filled(static_cast<size_t>(share * width), '#');
    return fmt::format("[{:.<{}}] {}", filled, width, text).substr(0, columns - 1);
}

}  // namespace

Progress::Progress(ProgressStyle style) : style_(style == ProgressStyle::automatic ? style_for_stderr() : style) {}

Progress::~Progress() { erase_bar(); }

void Progress::erase_bar() {
    if (!bar_.empty()) write_stderr(erase_line);
    bar_.clear();
}

void Progress::print(const std::string& line) {
    if (style_ != ProgressStyle::none) write_stderr((bar_.empty() ? "" : erase_line) + line + "\n" + bar_);
}

void Progress::print_share(double share) {
    const int percent = static_cast<int>(100 * share);
    const double now = clock_.seconds();
    const double left = share > 0 ? now * (1 - share) / share : 0;
    const auto text = [&] {
        return fmt::format("{:3}% of {}, {} left", percent, counted(total_, "frame"), display_time(left));
    };
    if (style_ == ProgressStyle::bar) {
        if (now < shown_at_ + 0.1) return;
        bar_ = bar_line(share, text());
        write_stderr(erase_line + bar_);
    } else if (style_ == ProgressStyle::plain) {
        if (now < shown_at_ + 10 || percent == shown_percent_) return;
        print(text());
    } else {
        if (percent == shown_percent_) return;
        if (style_ == ProgressStyle::alf) print(fmt::format("ALF_PROGRESS {}%", percent));
        if (style_ == ProgressStyle::openjd) print(fmt::format("openjd_progress: {}", percent));
        if (style_ == ProgressStyle::json) {
            print(json_line({{"event", "progress"}, {"percent", percent}, {"seconds_left", rounded(left)}}));
        }
    }
    shown_at_ = now;
    shown_percent_ = percent;
}

void Progress::start(size_t to_render, size_t skipped) {
    const std::lock_guard lock(mutex_);
    clock_ = {};
    total_ = to_render;
    skipped_ = skipped;
    written_ = 0;
    share_ = shown_at_ = 0;
    shown_percent_ = 0;
    if (style_ == ProgressStyle::json) {
        print(json_line({{"event", "start"}, {"frames", to_render}, {"skipped", skipped}}));
    } else if (skipped > 0) {
        print(fmt::format("{} up to date, {} to render", counted(skipped, "frame"), to_render));
    }
}

void Progress::advance(double frames) {
    const std::lock_guard lock(mutex_);
    share_ = std::clamp(frames / std::max<double>(total_, 1), share_, 0.999);
    if (share_ > 0) print_share(share_);
}

void Progress::frame_written(const FrameReport& report) {
    const std::lock_guard lock(mutex_);
    ++written_;
    const double seconds = report.trace_seconds + report.post_seconds + report.write_seconds;
    if (style_ == ProgressStyle::json) {
        Json files = Json::array();
        for (const Path& file : report.files) files.push_back(display_path(file));
        print(json_line({{"event", "frame"},
                         {"frame", report.frame},
                         {"seconds", rounded(seconds)},
                         {"trace_seconds", rounded(report.trace_seconds)},
                         {"develop_seconds", rounded(report.post_seconds)},
                         {"write_seconds", rounded(report.write_seconds)},
                         {"files", files}}));
    } else if (style_ != ProgressStyle::bar) {
        print(fmt::format("frame {} ({}/{}): {:.2f} s (trace {:.2f}, develop {:.2f}, write {:.2f})", report.frame,
                          written_, total_, seconds, report.trace_seconds, report.post_seconds, report.write_seconds));
    }
}

void Progress::movie_written(const Path& file, const Written& written, double seconds) {
    const std::lock_guard lock(mutex_);
    if (style_ == ProgressStyle::json) {
        print(json_line({{"event", "film"},
                         {"file", display_path(file)},
                         {"bytes", written.bytes},
                         {"size", {written.size.x, written.size.y}},
                         {"frames", written.frames},
                         {"seconds", rounded(seconds)},
                         {"given_up", written.given_up}}));
        return;
    }
    print(fmt::format("{}: {}x{}, {}, {}, encoded in {}", display_path(file), written.size.x, written.size.y,
                      counted(written.frames, "frame"), display_bytes(written.bytes), display_time(seconds)));
    if (!written.given_up.empty()) print(fmt::format("{}: {}", display_path(file), written.given_up));
}

void Progress::note(const std::string& message) {
    const std::lock_guard lock(mutex_);
    print(style_ == ProgressStyle::json ? json_line({{"event", "note"}, {"message", message}}) : message);
}

void Progress::error(const std::string& message) {
    const std::lock_guard lock(mutex_);
    erase_bar();
    if (style_ == ProgressStyle::json) return print(json_line({{"event", "error"}, {"message", message}}));
    // A scene's mistakes come worded as a compiler's are.
    const bool worded = message.contains("error: ");
    write_stderr((worded ? "" : "error: ") + message + (message.ends_with('\n') ? "" : "\n"));
}

void Progress::finish() {
    const std::lock_guard lock(mutex_);
    erase_bar();
    if (style_ != ProgressStyle::bar && style_ != ProgressStyle::plain) print_share(1);
    if (style_ == ProgressStyle::json) {
        print(json_line({{"event", "done"},
                         {"rendered", written_},
                         {"skipped", skipped_},
                         {"seconds", rounded(clock_.seconds())}}));
    } else if (written_ > 0) {
        print(fmt::format("rendered {} in {}", counted(written_, "frame"), display_time(clock_.seconds())));
    }
}

}  // namespace hoarfrost::inline batch
