#include "core/frames.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include <fmt/format.h>

#include "core/error.h"

namespace hoarfrost::inline core {
namespace {

class FrameReader {
public:
    explicit FrameReader(std::string_view text) : text_(text), rest_(text) {}

    FrameList read() {
        do {
            read_range();
        } while (take(","));
        if (!rest_.empty()) fail_syntax();
        tidy();
        return frames_;
    }

private:
    [[noreturn]] void fail(const std::string& reason) const {
        throw InputError(fmt::format("frames '{:.60}': {}", text_, reason));
    }
    [[noreturn]] void fail_syntax() const { fail("expected whole frames such as 7, 1-60, 1-60x2 or 1,5,10-20"); }
    [[noreturn]] void fail_count() const { fail(fmt::format("more than the limit of {} frames", max_frame_count)); }

    bool take(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    int number() {
        take("");
        int value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        if (error == std::errc::invalid_argument) fail_syntax();
        if (error != std::errc() || value < -max_frame_number || value > max_frame_number) {
            fail(fmt::format("frame numbers go from -{0} to {0}", max_frame_number));
        }
        rest_.remove_prefix(end - rest_.data());
        return value;
    }

    void read_range() {
        const int first = number();
        const bool is_range = take("-") || take("..");
        const int last = is_range ? number() : first;
        const int step = is_range && (take("x") || take("X")) ? number() : 1;
        if (take(":")) {
            fail(
                "':' means a step to some farm tools and a chunk size or stagger to others; "
                "write 1-60x2 for every second frame");
        }
        if (last < first) fail(fmt::format("the range runs backwards; write {}-{}", last, first));
        if (step < 1) fail("the step must be 1 or more");
        if ((last - first) / step >= max_frame_count) fail_count();
        for (int frame = first; frame <= last; frame += step) frames_.push_back(frame);
        // Ranges may overlap, but not so much that a short text takes long to read.
        if (frames_.size() > size_t{10} * max_frame_count) fail_count();
    }

    void tidy() {
        std::sort(frames_.begin(), frames_.end());
        frames_.erase(std::unique(frames_.begin(), frames_.end()), frames_.end());
        if (frames_.size() > max_frame_count) fail_count();
    }

    std::string_view text_;
    std::string_view rest_;
    FrameList frames_;
};

bool is_special(char c) { return c == '#' || c == '%' || c == '$'; }

struct Token {
    size_t length = 0;
    int digits = 0;
};

// The frame number that `text` starts with, if any.
Token token_at(std::string_view text) {
    if (text.front() == '#') {
        const size_t length = std::min(text.find_first_not_of('#'), text.size());
        return {length, static_cast<int>(length)};
    }
    const bool printf_style = text.front() == '%';
    if (!printf_style && !text.starts_with("$F")) return {};
    const size_t start = printf_style ? 1 : 2;
    size_t end = start;
    int digits = 0;
    for (; end < text.size() && end < start + 2 && text[end] >= '0' && text[end] <= '9'; ++end) {
        digits = 10 * digits + text[end] - '0';
    }
    const bool padded = end > start && (!printf_style || text[start] == '0');
    if (printf_style && text.substr(end++, 1) != "d") return {};
    // "100%done", "a%20dog" and "$FILE" are words.
    if (!padded && end < text.size() && std::isalpha(static_cast<unsigned char>(text[end])) != 0) return {};
    return {end, std::max(digits, 1)};
}

}  // namespace

FrameList parse_frames(std::string_view text) { return FrameReader(text).read(); }

std::string format_frames(const FrameList& frames) {
    std::string text;
    for (size_t first = 0, last = 0; first < frames.size(); first = ++last) {
        const int step = first + 1 < frames.size() ? frames[first + 1] - frames[first] : 1;
        while (last + 1 < frames.size() && frames[last + 1] - frames[last] == step) ++last;
        if (step > 1 && last - first < 2) last = first;
        text += fmt::format("{}{}", first > 0 ? "," : "", frames[first]);
        if (last > first) text += fmt::format("-{}", frames[last]);
        if (last > first && step > 1) text += fmt::format("x{}", step);
    }
    return text;
}

PatternParts split_pattern(const Path& pattern) {
    const std::string name = pattern.filename().string();
    std::string plain;
    Token best;
    size_t best_start = 0;
    for (size_t i = 0; i < name.size();) {
        const bool escaped = name[i] == '\\' && is_special(name[i + 1]);
        if (escaped) ++i;
        const Token token = escaped ? Token{} : token_at(std::string_view(name).substr(i));
        if (token.length > 0 && token.length >= best.length) {
            best = token;
            best_start = plain.size();
        }
        const size_t length = std::max<size_t>(token.length, 1);
        plain.append(name, i, length);
        i += length;
    }
    if (best.length == 0) return {plain, "", 0};
    return {plain.substr(0, best_start), plain.substr(best_start + best.length), best.digits};
}

FrameList spread_evenly(const FrameList& frames, size_t most) {
    const size_t count = std::min(frames.size(), most);
    FrameList chosen;
    for (size_t i = 0; i < count; ++i)
        chosen.push_back(frames[i * (frames.size() - 1) / std::max<size_t>(count - 1, 1)]);
    return chosen;
}

bool has_frame_number(const Path& pattern) { return split_pattern(pattern).digits > 0; }

Path frame_path(const Path& pattern, int frame) {
    const PatternParts parts = split_pattern(pattern);
    const std::string number = parts.digits > 0 ? fmt::format("{:0{}}", frame, parts.digits) : "";
    return Path(pattern).replace_filename(parts.before + number + parts.after);
}

std::string escape_pattern(std::string_view literal) {
    std::string text;
    for (const char c : literal) {
        if (is_special(c)) text += '\\';
        text += c;
    }
    return text;
}

}  // namespace hoarfrost::inline core
