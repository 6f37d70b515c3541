#include "scene/names.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hoarfrost::inline scene {
namespace {

// Edits from one text to the other, counting a swap of neighbours as one.
size_t edit_distance(const std::string& a, const std::string& b) {
    std::vector<size_t> older(b.size() + 1);
    std::vector<size_t> previous(b.size() + 1);
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

bool is_separator(char c) { return c == '_' || c == '-'; }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string normalized_key(std::string_view name) {
    std::string result;
    for (const char c : name) {
        if (!is_separator(c)) result += lower(c);
    }
    return result;
}

bool same_name(std::string_view first, std::string_view second) {
    for (size_t i = 0, j = 0;; ++i, ++j) {
        while (i < first.size() && is_separator(first[i])) ++i;
        while (j < second.size() && is_separator(second[j])) ++j;
        if (i == first.size() || j == second.size()) return i == first.size() && j == second.size();
        if (lower(first[i]) != lower(second[j])) return false;
    }
}

std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates) {
    const std::string wanted = normalized_key(name.substr(0, 256));
    const size_t most_edits = std::max<size_t>(1, wanted.size() / 3);
    size_t best_score = most_edits + 2;
    std::string best;
    for (const std::string& candidate : candidates) {
        const std::string other = normalized_key(std::string_view(candidate).substr(0, 256));
        const bool contained =
            std::min(wanted.size(), other.size()) >= 3 && (other.contains(wanted) || wanted.contains(other));
        const size_t score = std::min(edit_distance(wanted, other), most_edits + (contained ? 1 : 2));
        if (score < best_score && (score <= most_edits || contained)) {
            best_score = score;
            best = candidate;
        }
    }
    return best;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
    const std::string nearest = nearest_name(name, candidates);
    if (!nearest.empty()) return fmt::format("did you mean '{}'?", nearest);
    if (candidates.empty() || candidates.size() > 40) return "";
    return fmt::format("choose from {}", fmt::join(candidates, ", "));
}

}  // namespace hoarfrost::inline scene
