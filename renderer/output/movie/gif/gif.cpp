#include "output/movie/gif/gif.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include "output/movie/gif/targets.h"

namespace hoarfrost::inline output {
namespace {

using namespace gif;
using namespace std::string_literals;

// An estimate codes this many pairs of frames: a prime, so that no model's symmetry shows each the same side.
constexpr int sample_pairs = 7;

long centiseconds(double seconds) { return std::lround(100 * seconds); }

std::string two_bytes(long value) { return {static_cast<char>(value), static_cast<char>(value >> 8)}; }

// The error that one LZW code is worth, from 10 to 100,000. File size falls about evenly with its logarithm.
float code_cost(double loss) { return static_cast<float>(10 * std::pow(10000, loss)); }

int color_count(double loss) { return loss <= tolerable_loss ? 255 : loss < 0.8 ? 127 : loss < 0.9 ? 63 : 31; }

struct Rect {
    ivec2 low{std::numeric_limits<int>::max()};
    ivec2 high{0};  // exclusive

    template <class Test>
    void cover(ivec2 size, Test wanted) {
        for (int y = 0; y < size.y; ++y) {
            int left = 0;
            int right = size.x;
            while (left < right && !wanted(left, y)) ++left;
            while (left < right && !wanted(right - 1, y)) --right;
            if (left == right) continue;
            low = glm::min(low, {left, y});
            high = glm::max(high, {right, y + 1});
        }
    }
};

// Drawing can only cover the canvas, so it must be wiped before a frame that has a new hole.
bool needs_wipe(const Frame& before, const Frame& frame) {
    return !std::ranges::equal(before.pixels, frame.pixels,
                               [](Rgba8 a, Rgba8 b) { return !is_solid(a) || is_solid(b); });
}

// What the frames of one pass over the movie share.
struct Screen {
    const Palette& palette;
    std::optional<Rgba8> page;
    bool has_alpha;
    double loss;
    int bands;
    Grid<uint8_t> canvas;  // the indices that a player is showing
};

// One frame, coded band by band from the top.
class FrameCoder {
public:
    FrameCoder(Screen& screen, FrameWindow window, long delay)
        : screen_(screen),
          window_(std::move(window)),
          delay_(delay),
          targeter_(screen.palette, screen.page, screen.loss),
          lzw_(screen.palette, code_cost(screen.loss)) {}

    bool done() const { return band_ == screen_.bands; }

    void code_band() {
        if (band_ == 0) plan();
        Grid<uint8_t>& canvas = screen_.canvas;
        const int top = band_ * canvas.height / screen_.bands;
        const int bottom = ++band_ * canvas.height / screen_.bands;
        const uint8_t transparent = screen_.palette.transparent();
        const auto width = static_cast<size_t>(rect_.high.x - rect_.low.x);

        std::vector<std::span<uint8_t>> rows;
        std::vector<Target> targets;
        targets.reserve(width * (bottom - top));
        for (int y = top; y < bottom; ++y) {
            if (window_.fresh) std::fill_n(&canvas.at(0, y), canvas.width, transparent);
            if (y < rect_.low.y || y >= rect_.high.y) continue;
            targeter_.add_row(window_, y, rect_.low.x, rows.emplace_back(&canvas.at(rect_.low.x, y), width), targets);
        }
        std::vector<uint8_t> indices(targets.size());
        lzw_.encode(targets, indices);
        auto index = indices.begin();
        for (const auto row : rows) {
            for (uint8_t& shown : row) {
                shown = *index == transparent ? shown : *index;
                ++index;
            }
        }
    }

    // The graphic control extension, the image descriptor and the data.
    std::string finish() {
        const char disposal = wipe_after_ ? 2 : 1;
        const ivec2 size = rect_.high - rect_.low;
        return "\x21\xf9\x04"s + static_cast<char>(disposal << 2 | 1) + two_bytes(delay_) +
               static_cast<char>(screen_.palette.transparent()) + "\0\x2c"s + two_bytes(rect_.low.x) +
               two_bytes(rect_.low.y) + two_bytes(size.x) + two_bytes(size.y) + '\0' + lzw_.finish();
    }

private:
    // The least rectangle that holds what changed. Only a frame's rectangle can be wiped, so that must hold all it
    // shows.
    void plan() {
        const Frame& frame = *window_.frame;
        const bool first = window_.fresh;
        window_.fresh = first || (screen_.has_alpha && needs_wipe(*window_.before, frame));
        wipe_after_ = screen_.has_alpha && needs_wipe(frame, *window_.after);
        const Frame* before = wipe_after_ || window_.fresh ? nullptr : window_.before.get();
        rect_.cover(size_of(frame), [&](int x, int y) {
            return first || (is_solid(frame.at(x, y)) &&
                             (before == nullptr || packed(before->at(x, y)) != packed(frame.at(x, y))));
        });
        if (rect_.high == ivec2(0)) rect_ = {ivec2(0), ivec2(1)};
    }

    Screen& screen_;
    FrameWindow window_;
    long delay_;
    Targeter targeter_;
    Lzw lzw_;
    Rect rect_;
    bool wipe_after_ = false;
    int band_ = 0;
};

// The screen descriptor, the palette and the extension that loops for ever.
std::string file_header(ivec2 size, const Palette& palette, int background) {
    std::string header = "GIF89a" + two_bytes(size.x) + two_bytes(size.y) +
                         static_cast<char>(0xf0 | (palette.bits() - 1)) + static_cast<char>(background) + '\0';
    for (int i = 0; i < 1 << palette.bits(); ++i) {
        const vec3 color = i < palette.size() ? palette[i] : vec3(0);
        for (int channel = 0; channel < 3; ++channel) header += static_cast<char>(static_cast<int>(color[channel]));
    }
    return header + "\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"s;
}

class GifCoder {
public:
    explicit GifCoder(FrameSequence& sequence) : sequence_(sequence) {
        if (sequence.page() && sequence.page()->a == 255) page_ = sequence.page();
    }

    void write(const Rendition& rendition, double loss, PendingFile& file) {
        const Palette& palette = palette_for(rendition, loss);
        const bool on_page = page_ && !sequence_.has_alpha();
        file.append(file_header(rendition.size, palette, on_page ? palette.nearest(*page_) : palette.transparent()));
        std::vector<int> frames(rendition.frames);
        std::iota(frames.begin(), frames.end(), 0);
        code(rendition, loss, frames, [&](const std::string& bytes) { file.append(bytes); });
        file.append(";");
    }

    // The first of each pair is drawn whole, as a movie's first frame is. The second is like all the rest.
    double estimate(const Rendition& rendition, double loss) {
        std::vector<int> frames;
        for (int pair = 0; pair < sample_pairs; ++pair) {
            const int first = pair * (rendition.frames - 1) / sample_pairs;
            frames.insert(frames.end(), {first, first + 1});
        }
        std::vector<double> sizes;
        code(rendition, loss, frames,
             [&](const std::string& bytes) { sizes.push_back(static_cast<double>(bytes.size())); });
        double total = sizes[0];
        for (size_t i = 1; i < sizes.size(); i += 2) total += sizes[i] * (rendition.frames - 1) / sample_pairs;
        return total;
    }

private:
    // A frame is coded against what the last one left on the canvas, so frames cannot be coded apart. Instead each
    // follows one band behind the one before, and all that are under way advance together.
    void code(const Rendition& rendition, double loss, const std::vector<int>& frames,
              const std::function<void(const std::string&)>& take) {
        const int affordable =
            std::clamp((32 << 20) / (rendition.size.x * rendition.size.y), 4, 16);  // a frame in memory for each
        Screen screen{palette_for(rendition, loss),
                      page_,
                      sequence_.has_alpha(),
                      loss,
                      std::min(affordable, (rendition.size.y + 15) / 16),
                      {rendition.size.x, rendition.size.y}};

        // Delays are differences of rounded times, so that rounding does not add up.
        const long total = std::max(centiseconds(sequence_.seconds()), 2L);
        const auto time_of = [&](long frame) { return (frame * total + rendition.frames / 2) / rendition.frames; };
        FrameReader reader(sequence_, rendition);
        FrameWindow window;
        std::deque<FrameCoder> under_way;
        for (size_t i = 0; i < frames.size() || !under_way.empty(); ++i) {
            throw_if_stopped(sequence_.stop());
            if (i < frames.size()) {
                const int frame = frames[i];
                const bool follows = i > 0 && frames[i - 1] == frame - 1;
                window = {follows ? window.frame : reader.frame((frame + rendition.frames - 1) % rendition.frames),
                          reader.frame(frame), reader.frame((frame + 1) % rendition.frames), !follows};
                under_way.emplace_back(screen, window, time_of(frame + 1) - time_of(frame));
            }
            tbb::parallel_for_each(under_way, [](FrameCoder& coder) { coder.code_band(); });
            if (!under_way.front().done()) continue;
            take(under_way.front().finish());
            under_way.pop_front();
        }
    }

    const Palette& palette_for(const Rendition& rendition, double loss) {
        const int count = color_count(loss);
        if (palettes_.empty()) samples_ = sample_colors(sequence_, rendition);
        if (!palettes_.contains(count)) palettes_.emplace(count, Palette::fit(samples_, count, page_));
        return palettes_.at(count);
    }

    FrameSequence& sequence_;
    std::optional<Rgba8> page_;
    std::vector<Sample> samples_;
    std::map<int, Palette> palettes_;
};

}  // namespace

int most_gif_frames(double seconds) { return static_cast<int>(std::clamp(centiseconds(seconds) / 2, 1L, 1L << 30)); }

Encoder gif_encoder(FrameSequence& sequence) {
    const auto coder = std::make_shared<GifCoder>(sequence);
    Encoder encoder;
    encoder.encode = [coder](const Rendition& rendition, double loss, PendingFile& file) {
        coder->write(rendition, loss, file);
    };
    encoder.describe = [](double loss) -> std::string {
        if (loss == 0) return "";
        const std::string detail = loss < 0.45  ? "slightly coarser texture"
                                   : loss < 0.6 ? "coarser texture"
                                                : "much coarser texture";
        return color_count(loss) == color_count(0) ? detail : fmt::format("{}, {} colours", detail, color_count(loss));
    };
    if (sequence.frame_count() < 4 * sample_pairs) return encoder;
    encoder.estimate = [coder](const Rendition& rendition, double loss) { return coder->estimate(rendition, loss); };
    return encoder;
}

}  // namespace hoarfrost::inline output
