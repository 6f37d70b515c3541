#include <algorithm>
#include <optional>

#include "assets/assimp/preflight.h"
#include "assets/checks.h"
#include "core/log.h"
#include "core/text.h"

namespace hoarfrost::inline assets::assimp {
namespace {

using glm::dvec3;

// From this many times its own size away from the origin, floats would show a model in steps.
constexpr double far_off = 1e4;

std::string_view without_comment(std::string_view line) { return trimmed(line.substr(0, line.find('#'))); }

// An OBJ declares no length, but a cut usually falls inside a line.
void check_ending(std::string_view data) {
    std::string_view line = data.substr(data.find_last_of("\r\n") + 1);
    if (line.contains('#')) return;
    const std::string_view keyword = take_word(line);
    if (keyword != "f" && keyword != "v" && keyword != "vn" && keyword != "vt") return;
    std::vector<std::string_view> words;
    while (!trimmed(line).empty()) words.push_back(take_word(line));
    if (keyword != "f" || words.size() < 3 || words.back().ends_with('/') ||
        std::ranges::count(words.front(), '/') != std::ranges::count(words.back(), '/')) {
        refuse("the file is truncated: it ends in the middle of its '{}' lines", keyword);
    }
}

std::optional<dvec3> take_position(std::string_view& line) {
    dvec3 position;
    std::string_view rest = line;
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<double> value = parse_number<double>(take_word(rest));
        if (!value) return std::nullopt;
        position[axis] = *value;
    }
    line = rest;
    return position;
}

// Where a surveyed model lies, or else zero. It is a round number, so that neighbouring tiles mostly share it.
dvec3 survey_origin(std::string_view text) {
    dvec3 low(infinity), high(-infinity);
    while (!text.empty()) {
        std::string_view line = take_line(text);
        const std::optional<dvec3> position = take_word(line) == "v" ? take_position(line) : std::nullopt;
        if (!position) continue;
        low = glm::min(low, *position);
        high = glm::max(high, *position);
        if (!(far_off * glm::distance(low, high) < glm::length(low))) return dvec3(0);
    }
    const double size = glm::distance(low, high);
    if (!(size > 0 && glm::length(low) < max_coordinate)) return dvec3(0);
    const double step = std::pow(10, std::ceil(std::log10(100 * size)));
    return glm::round(low / step) * step;
}

}  // namespace

// Assimp drops a line that is indented, takes a comment for more data, and does not count ".6" as a number.
std::string tidied_obj(std::string_view text, const Path& file) {
    check_ending(text);
    const dvec3 origin = survey_origin(text);
    if (origin != dvec3(0)) {
        warn(fmt::format("{}: the model lies too far out for floats, so ({}, {}, {}) is taken as its origin",
                         file.string(), origin.x, origin.y, origin.z));
    }
    std::string tidy;
    tidy.reserve(text.size() + 1);
    while (!text.empty()) {
        const std::string_view whole = take_line(text);
        std::string_view line = whole;
        const std::string_view keyword = take_word(line);
        if (keyword == "v" || keyword == "vt" || keyword == "vn") {
            tidy += keyword;
            line = without_comment(line);
            if (const auto position = keyword == "v" && origin != dvec3(0) ? take_position(line) : std::nullopt) {
                const dvec3 near = *position - origin;
                tidy += fmt::format(" {} {} {}", near.x, near.y, near.z);
            }
            for (std::string_view word; !(word = take_word(line)).empty();) {
                tidy.append(word.starts_with('.') ? " 0" : " ").append(word);
            }
        } else {
            tidy += keyword == "f" || keyword == "l" || keyword == "p" ? without_comment(whole) : whole;
        }
        tidy += '\n';
    }
    return tidy;
}

}  // namespace hoarfrost::inline assets::assimp
