#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <functional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/error.h"
#include "output/image/codec.h"
#include "platform/atomic_file.h"
#include "support/temp_folder.h"

namespace hoarfrost::testing {

inline const std::atomic<bool> never{false};
inline const Rgba8 page_color{27, 40, 56, 255};

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, std::string(part), std::string(text))

template <class Error>
std::string message_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

inline size_t entry_count(const Path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator());
}

// While this lives, no file of this process or its children can grow past `bytes`.
class FullDisk {
public:
    explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &saved_);
        const rlimit limit{bytes, saved_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &saved_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit saved_{};
};

// A textured ball that circles over `backdrop` as `phase` goes from 0 to 1.
inline Frame ball_over(Frame backdrop, float phase) {
    const vec2 size(size_of(backdrop));
    const vec2 centre = size * (0.5f + 0.15f * vec2(std::cos(2 * pi * phase), std::sin(2 * pi * phase)));
    const float radius = 0.3f * size.y;
    for (int y = 0; y < backdrop.height; ++y) {
        for (int x = 0; x < backdrop.width; ++x) {
            const vec2 at = (vec2(x, y) - centre) / radius;
            if (glm::dot(at, at) > 1) continue;
            const float grain = std::sin(23 * at.x + 5 * std::sin(17 * at.y) + 6 * pi * phase);
            backdrop.at(x, y) =
                Rgba8(150 + 60 * at.x + 30 * grain, 130 - 60 * at.y + 25 * grain, 110 + 40 * grain, 255);
        }
    }
    return backdrop;
}

struct Sequence {
    std::vector<Frame> frames;
    std::vector<Path> files;

    Sequence(const Path& folder, int count, const std::function<Frame(float phase)>& draw) {
        for (int i = 0; i < count; ++i) {
            frames.push_back(draw(static_cast<float>(i) / static_cast<float>(count)));
            files.push_back(folder / fmt::format("f.{:04}.png", i + 1));
            write_file(files.back(), encode_png(frames.back(), false, {"test"}));
        }
    }
    Sequence(const Path& folder, int count, const Frame& backdrop)
        : Sequence(folder, count, [&](float phase) { return ball_over(backdrop, phase); }) {}
};

// Over the colour channels, in 8-bit levels.
inline double rms_error(const std::vector<Frame>& a, const std::vector<Frame>& b) {
    double sum = 0;
    for (size_t frame = 0; frame < a.size(); ++frame) {
        for (size_t i = 0; i < a[frame].pixels.size(); ++i) {
            const vec3 miss = vec3(a[frame].pixels[i]) - vec3(b.at(frame).pixels.at(i));
            sum += glm::dot(miss, miss);
        }
    }
    return std::sqrt(sum / static_cast<double>(3 * a.size() * a[0].pixels.size()));
}

}  // namespace hoarfrost::testing
