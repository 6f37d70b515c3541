#include "output/movie/gif/lzw.h"

#include <algorithm>

namespace hoarfrost::inline output::gif {
namespace {

struct Candidate {
    uint16_t code;
    float error;
};

// The best few strings of one length.
struct Beam {
    static constexpr int width = 8;
    std::array<Candidate, width> items{};
    int size = 0;

    void offer(Candidate candidate) {
        if (size == width && candidate.error >= items[size - 1].error) return;
        int at = size < width ? size++ : size - 1;
        for (; at > 0 && items[at - 1].error > candidate.error; --at) items[at] = items[at - 1];
        items[at] = candidate;
    }
};

}  // namespace

Lzw::Lzw(const Palette& palette, float code_cost)
    : palette_(palette), code_cost_(code_cost), clear_code_(1 << palette.bits()), code_bits_(palette.bits() + 1) {
    for (int i = 0; i < palette.size(); ++i) colors_[i] = palette[i];
    clear();
}

Lzw::Match Lzw::best_match(std::span<const Target> targets) const {
    const uint8_t transparent = palette_.transparent();
    const auto error_of = [&](uint8_t index, const Target& target) {
        return index == transparent ? target.keep_cost : target.weight * color_error(colors_[index], target.color);
    };
    // A string may fall this far behind the best so far and still be followed, in case it goes on well.
    const float slack = code_cost_ / 2;

    std::array<Beam, 2> beams;
    const Target& first = targets[0];
    const uint8_t nearest = palette_.nearest(first.color);
    const float first_bound = std::min(first.keep_cost, error_of(nearest, first)) + slack;
    const auto start_with = [&](uint8_t index) {
        if (const float error = error_of(index, first); error <= first_bound) beams[0].offer({index, error});
    };
    start_with(transparent);
    start_with(nearest);
    for (const uint8_t index : palette_.neighbours(nearest)) start_with(index);

    Match best{};
    float best_rate = infinity;  // the cost for each pixel
    for (size_t length = 1;; ++length) {
        const Beam& beam = beams[(length - 1) % 2];
        if (beam.size == 0) break;
        const float rate = (code_cost_ + beam.items[0].error) / static_cast<float>(length);
        if (rate <= best_rate) {
            best = {beam.items[0].code, length};
            best_rate = rate;
        }
        if (length == targets.size()) break;

        Beam& longer = beams[length % 2];
        longer.size = 0;
        const Target& target = targets[length];
        const float bound = best_rate * static_cast<float>(length + 1) - code_cost_ + slack;
        for (const Candidate& candidate : std::span(beam.items.data(), beam.size)) {
            for (uint16_t code = nodes_[candidate.code].child; code != none; code = nodes_[code].sibling) {
                const float error = candidate.error + error_of(nodes_[code].index, target);
                if (error <= bound) longer.offer({code, error});
            }
        }
    }
    return best;
}

void Lzw::encode(std::span<const Target> targets, std::span<uint8_t> indices) {
    for (size_t at = 0; at < targets.size();) {
        const Match match = best_match(targets.subspan(at));
        uint16_t code = match.code;
        for (size_t i = match.length; i-- > 0; code = nodes_[code].parent) indices[at + i] = nodes_[code].index;
        put(match.code);
        settle_last_entry(indices[at]);

        if (next_code_ < capacity) {
            // Until the next string is known, the new entry is taken to end as it begins. Only a string that
            // begins so too can reach it, and for that string the guess is right.
            if (next_code_ == 1 << code_bits_) ++code_bits_;
            open_entry_ = static_cast<uint16_t>(next_code_++);
            nodes_[open_entry_] = {none, nodes_[match.code].child, match.code, indices[at]};
            nodes_[match.code].child = open_entry_;
        } else {
            clear();
        }
        at += match.length;
    }
}

// An entry that repeats an older one takes up a code, but is not worth searching.
void Lzw::settle_last_entry(uint8_t index) {
    if (open_entry_ == none) return;
    Node& entry = nodes_[open_entry_];
    entry.index = index;
    for (uint16_t code = entry.sibling; code != none; code = nodes_[code].sibling) {
        if (nodes_[code].index == index) nodes_[entry.parent].child = entry.sibling;
    }
    open_entry_ = none;
}

void Lzw::put(int code) {
    waiting_bits_ |= static_cast<uint32_t>(code) << waiting_count_;
    for (waiting_count_ += code_bits_; waiting_count_ >= 8; waiting_count_ -= 8) {
        bytes_.push_back(static_cast<char>(waiting_bits_));
        waiting_bits_ >>= 8;
    }
}

void Lzw::clear() {
    put(clear_code_);
    for (int code = 0; code < clear_code_; ++code) nodes_[code] = {.index = static_cast<uint8_t>(code)};
    next_code_ = clear_code_ + 2;
    code_bits_ = palette_.bits() + 1;
}

std::string Lzw::finish() {
    put(clear_code_ + 1);
    if (waiting_count_ > 0) bytes_.push_back(static_cast<char>(waiting_bits_));
    std::string data(1, static_cast<char>(palette_.bits()));
    for (size_t at = 0; at < bytes_.size(); at += 255) {
        const size_t length = std::min<size_t>(255, bytes_.size() - at);
        data.append(1, static_cast<char>(length)).append(bytes_, at, length);
    }
    return data + '\0';
}

}  // namespace hoarfrost::inline output::gif
