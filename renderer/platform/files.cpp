#include "platform/files.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/format.h>

#include "core/error.h"

namespace hoarfrost::inline platform {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40;  // as Linux

void throw_if_passing(const Path& path, std::error_code error) {
    constexpr int lasting[] = {0, ENOENT, ENOTDIR, EISDIR, EACCES, EPERM, ELOOP, ENAMETOOLONG, ENOTSUP};
    if (std::ranges::contains(lasting, error.value())) return;
    throw IoError(fmt::format("{}: {}", path.string(), error.message()));
}

[[noreturn]] void fail(const Path& file, std::error_code error) {
    throw_if_passing(file, error);
    throw InputError(fmt::format("{}: {}", file.string(), error.message()));
}

}  // namespace

std::string read_file(const Path& file, size_t limit) {
    // Asked first, because opening a pipe would wait for its writer.
    std::error_code error;
    const size_t size = fs::file_size(file, error);
    if (error) fail(file, error);
    const auto close = [](std::FILE* opened) { std::fclose(opened); };
    const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(file.c_str(), "rbe"), close);
    if (!stream) fail(file, {errno, std::generic_category()});

    // The file may be replaced meanwhile, so its end is where reading ends.
    std::string bytes;
    for (size_t wanted = size + 1; bytes.size() < limit && std::feof(stream.get()) == 0; wanted = 2 * bytes.size()) {
        const size_t start = bytes.size();
        bytes.resize(std::min(wanted, limit));
        bytes.resize(start + std::fread(bytes.data() + start, 1, bytes.size() - start, stream.get()));
        if (std::ferror(stream.get()) != 0) fail(file, {errno, std::generic_category()});
    }
    return bytes;
}

fs::file_status status_of(const Path& path, std::error_code& error) {
    const fs::file_status status = fs::status(path, error);
    throw_if_passing(path, error);
    return status;
}

bool is_file(const Path& path) {
    std::error_code error;
    return is_regular_file(status_of(path, error));
}

std::vector<Path> list_folder(const Path& folder) {
    std::vector<Path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error)) {
        entries.push_back(folder / entry->path().filename());
    }
    throw_if_passing(folder, error);
    std::ranges::sort(entries, {}, &Path::native);
    return entries;
}

std::optional<FileIdentity> identity_of(const Path& file) {
    struct stat status{};
    if (!is_file(file) || stat(file.c_str(), &status) != 0) return std::nullopt;
    return FileIdentity(status.st_dev, status.st_ino);
}

std::string display_path(const Path& file) {
    const Path within = file.lexically_relative(fs::current_path());
    return (within.empty() || *within.begin() == ".." ? file : within).string();
}

Path resolve_resource(const std::string& path, const Path& folder) {
    if (!path.starts_with(resource_scheme)) return tidied(folder / path);
    const Path relative = path.substr(resource_scheme.size());
    std::error_code error;
    for (const Path& landmark : {Path("project.godot"), relative}) {
        for (Path above = folder; above.has_relative_path(); above = above.parent_path()) {
            if (exists(status_of(above / landmark, error))) return tidied(above / relative);
        }
    }
    return folder / relative.filename();
}

Path tidied(const Path& path) {
    Path result;
    for (const Path& part : fs::current_path() / path) {
        std::error_code ignored;
        if (part == ".." && fs::is_symlink(result, ignored)) result = real_path(result);
        if (part != ".") result = part == ".." ? result.parent_path() : result / part;
    }
    return result;
}

Path real_path(const Path& path) {
    Path result = fs::current_path() / path;
    std::error_code error;
    for (int links = 0; links < most_links && fs::is_symlink(result, error); ++links) {
        result = result.parent_path() / fs::read_symlink(result);
    }
    const Path real = fs::weakly_canonical(result, error);
    throw_if_passing(path, error);
    return error ? result : real;
}

}  // namespace hoarfrost::inline platform
