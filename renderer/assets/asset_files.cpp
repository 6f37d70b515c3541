#include "assets/asset_files.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "assets/checks.h"
#include "assets/image_reader.h"
#include "assets/parallel.h"

namespace hoarfrost {

namespace fs = std::filesystem;

std::string lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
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
    note(file);
    return bytes;
}

void AssetFiles::note(const Path& file) {
    if (noted_.insert(file.lexically_normal()).second) read_.push_back(file);
}

std::optional<Path> AssetFiles::find_ignoring_case(Path folder, const Path& relative) {
    std::error_code error;
    for (const Path& part : relative) {
        if (fs::exists(folder / part, error)) {
            folder /= part;
            continue;
        }
        const auto [listing, is_new] = listings_.try_emplace(folder);
        if (is_new) {
            for (const auto& entry : fs::directory_iterator(folder / ".", error)) {
                const Path name = entry.path().filename();
                Path& chosen = listing->second[lower_case(name)];
                chosen = std::max(chosen, name);  // whatever order the disk lists them in
            }
        }
        const auto match = listing->second.find(lower_case(part));
        if (match == listing->second.end()) return std::nullopt;
        folder /= match->second;
    }
    return fs::is_regular_file(folder, error) ? std::optional(folder) : std::nullopt;
}

std::optional<Path> AssetFiles::find(const Path& model, const std::string& name) {
    constexpr size_t longest_path = 4096;
    if (name.size() > longest_path) return std::nullopt;
    const Path folder = model.parent_path();
    for (std::string spelling : {percent_decoded(name), name}) {
        std::ranges::replace(spelling, '\\', '/');
        std::error_code error;
        if (fs::is_regular_file(folder / spelling, error)) return folder / spelling;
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

std::shared_ptr<const Texture> TextureBatch::from_file(const Path& file, TextureRole role) {
    const auto known = files_.textures_.find({file, role});
    if (known != files_.textures_.end()) return known->second;
    files_.note(file);
    return jobs_[{file, role}].texture;
}

std::shared_ptr<const Texture> TextureBatch::from_memory(std::string_view bytes, const std::string& name,
                                                         TextureRole role) {
    Job& job = jobs_[{name, role}];
    job.bytes = bytes;
    return job.texture;
}

void TextureBatch::decode() {
    std::vector<decltype(jobs_)::pointer> queue;
    queue.reserve(jobs_.size());
    for (auto& entry : jobs_) queue.push_back(&entry);
    for_each_index(queue.size(), 1, [&](size_t i) {
        const std::string name = queue[i]->first.first;
        const Job& job = queue[i]->second;
        const std::string own_bytes = job.bytes ? std::string() : read_file(name);
        *job.texture = naming_errors(
            name, [&] { return decode_texture(job.bytes.value_or(own_bytes), name, queue[i]->first.second); });
    });
    for (const auto& [key, job] : jobs_) {
        if (!job.bytes) files_.textures_[key] = job.texture;
    }
    jobs_.clear();
}

}  // namespace hoarfrost
