#include "assets/asset_files.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "assets/checks.h"
#include "core/hash.h"
#include "core/text.h"

namespace hoarfrost::inline assets {

std::string base64_decoded(std::string_view text) {
    static constexpr auto values = [] {
        constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<uint8_t, 256> table{};
        table.fill(UINT8_MAX);
        for (size_t i = 0; i < digits.size(); ++i) table[digits[i]] = i;
        return table;
    }();
    std::string bytes;
    bytes.reserve(text.size() * 3 / 4);
    unsigned held = 0, bits = 0;
    for (const char letter : text) {
        const uint8_t value = values[static_cast<uint8_t>(letter)];
        if (value == UINT8_MAX) continue;
        held = held << 6 | value;
        if ((bits += 6) >= 8) bytes += static_cast<char>(held >> (bits -= 8));
    }
    return bytes;
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (size_t i = 0; i < text.size(); ++i) {
        unsigned char code = 0;
        const char* at = text.data() + i;
        const bool escape =
            *at == '%' && i + 2 < text.size() && std::from_chars(at + 1, at + 3, code, 16).ptr == at + 3;
        decoded += escape ? static_cast<char>(code) : *at;
        if (escape) i += 2;
    }
    return decoded;
}

std::string AssetFiles::read(const Path& file) {
    std::string bytes = read_file(file);
    note(file, hash_text(bytes));
    return bytes;
}

const std::string& AssetFiles::hash_of(const Path& file) {
    const Path key = tidied(file);
    if (!hashes_.contains(key)) read(file);
    return hashes_.at(key);
}

void AssetFiles::note(const Path& file, const std::string& hash) {
    if (hashes_.emplace(tidied(file), hash).second) read_.push_back(file);
    uses_ += hash;
}

std::optional<Path> AssetFiles::find_ignoring_case(Path folder, const Path& relative) {
    std::error_code error;
    for (const Path& part : relative) {
        if (exists(status_of(folder / part, error))) {
            folder /= part;
            continue;
        }
        const auto [listing, is_new] = listings_.try_emplace(folder);
        if (is_new) {
            for (const Path& entry : list_folder(folder))
                listing->second[lower_case(entry.filename().string())] = entry.filename();
        }
        const auto match = listing->second.find(lower_case(part.string()));
        if (match == listing->second.end()) return std::nullopt;
        folder /= match->second;
    }
    return is_file(folder) ? std::optional(folder) : std::nullopt;
}

std::optional<Path> AssetFiles::find(const Path& model, const std::string& name) {
    constexpr size_t longest_path = 4096;
    if (name.size() > longest_path) return std::nullopt;
    const Path folder = model.parent_path();
    for (std::string spelling : {percent_decoded(name), name}) {
        std::ranges::replace(spelling, '\\', '/');
        if (is_file(folder / spelling)) return folder / spelling;
        // The path was written on another machine: keep less and less of its start.
        for (size_t start = 0; (start = spelling.find_first_not_of('/', start)) != std::string::npos;
             start = spelling.find('/', start)) {
            for (const Path& below : {Path(), Path("textures"), model.stem().concat(".fbm"), Path("../textures")}) {
                if (auto found = find_ignoring_case(folder, below / spelling.substr(start))) return found;
            }
        }
    }
    return std::nullopt;
}

Path AssetFiles::require(const Path& model, const std::string& name, const char* kind, const char* way_out) {
    const std::optional<Path> found = find(model, name);
    if (!found) refuse("the {} '{}' is missing; put it beside the model{}", kind, name, way_out);
    return *found;
}

}  // namespace hoarfrost::inline assets
