#include "scene/reading/report.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/log.h"
#include "core/text.h"
#include "scene/limits.h"

namespace hoarfrost::inline scene::reading {
namespace {

constexpr size_t excerpt_reach = 100;  // bytes shown on either side of the caret

size_t width(std::string_view text) {
    return text.size() - std::count_if(text.begin(), text.end(), continues_character);
}

// Keeps control characters in a user's text from acting on the terminal.
std::string printable(std::string text) {
    std::replace_if(text.begin(), text.end(), [](char c) { return (c >= 0 && c < ' ') || c == '\x7f'; }, ' ');
    return text;
}

std::string_view first_token(std::string_view text, bool is_setting) {
    size_t end = text.find_first_of(is_setting ? " :,]}=" : " :,]}");
    const size_t opening = text.empty() ? std::string_view::npos : std::string_view("\"'[{").find(text[0]);
    if (opening != std::string_view::npos) end = text.find("\"']}"[opening], 1) + 1;
    return text.substr(0, end);
}

std::string excerpt(const SourceLocation& place, const std::string& hint) {
    const std::string_view text = place.source->text;
    const auto offset = static_cast<size_t>(place.offset);
    if (text.empty() || offset > text.size()) return hint.empty() ? "" : "\n        " + hint;
    const size_t reach = std::min({static_cast<size_t>(place.column), excerpt_reach, offset});
    std::string_view before = text.substr(offset - reach, reach);
    while (!before.empty() && continues_character(before.front())) before.remove_prefix(1);
    const std::string_view after = place.rest_of_line();
    const size_t length = std::max<size_t>(1, width(first_token(after, place.source->is_setting)));
    return fmt::format("\n{:>5} | {}\n      | {}^{}{}{}",
                       place.source->is_setting ? "" : std::to_string(place.line + 1),
                       printable(std::string(before).append(after)), std::string(width(before), ' '),
                       std::string(length - 1, '~'), hint.empty() ? "" : " ", hint);
}

}  // namespace

std::string SourceLocation::where() const {
    return source->is_setting ? source->name : fmt::format("{}:{}:{}", source->name, line + 1, column + 1);
}

std::string_view SourceLocation::rest_of_line() const {
    const std::string_view text = source->text;
    const std::string_view rest = text.substr(std::min(static_cast<size_t>(offset), text.size()));
    size_t end = std::min(excerpt_reach, rest.size());
    while (end > 0 && end < rest.size() && continues_character(rest[end])) --end;
    return rest.substr(0, std::min(end, rest.substr(0, end).find_first_of("\r\n")));
}

void Report::add(const Diagnostic& mistake) {
    ++count_;
    const SourceLocation& place = mistake.place;
    entries_.insert({place.source->order, place.offset,
                     printable(fmt::format("{}: error: {:.600}", place.where(), mistake.message)) +
                         excerpt(place, printable(mistake.hint))});
    if (entries_.size() >= max_mistakes) {
        throw InputError(fmt::format("{}\nstopped after {} mistakes", listing(), max_mistakes));
    }
}

void Report::stop(const Diagnostic& mistake) {
    add(mistake);
    throw InputError(listing());
}

void Report::warn(const SourceLocation& place, const std::string& message) {
    if (warnings_.size() < max_mistakes) warnings_.insert(printable(fmt::format("{}: {}", place.where(), message)));
}

void Report::finish() const {
    if (!entries_.empty()) throw InputError(listing());
    for (const std::string& warning : warnings_) hoarfrost::warn(warning);
}

std::string Report::listing() const {
    std::string text;
    for (const Entry& entry : entries_) text.append(text.empty() ? "" : "\n").append(entry.text);
    return text;
}

}  // namespace hoarfrost::inline scene::reading
