#include "platform/atomic_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "core/error.h"

namespace hoarfrost::inline platform {
namespace {

constexpr std::string_view prefix = ".hoarfrost-";
constexpr std::string_view suffix = ".tmp";

[[noreturn]] void fail(const Path& target, int cause) {
    throw IoError(fmt::format("{}: cannot write: {}", target.string(), std::generic_category().message(cause)));
}

}  // namespace

Path destination_of(const Path& file) {
    std::error_code error;
    const std::filesystem::file_status status = status_of(file, error);
    if (status.type() == std::filesystem::file_type::none) fail(file, error.value());
    if (exists(status) && !is_regular_file(status)) {
        throw IoError(fmt::format("cannot write {}: it is {}", file.string(),
                                  is_directory(status) ? "a folder" : "not a plain file"));
    }
    return is_symlink(file, error) ? real_path(file) : absolute(file);
}

// A temporary is locked for as long as its writer lives, which is how clear_abandoned_files tells.
PendingFile::PendingFile(Path target) : target_(std::move(target)), destination_(destination_of(target_)) {
    std::error_code error;
    const Path folder = destination_.parent_path();
    std::filesystem::create_directories(folder, error);
    if (error) fail(target_, error.value());

    std::random_device random;
    while (true) {
        temporary_ = folder / fmt::format("{}{:08x}{:08x}{}", prefix, random(), random(), suffix);
        descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor_ < 0) fail(target_, errno);
        // Where the file system has no locks this fails for the sweeper too, which then leaves the file alone.
        while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
        }
        if (access(temporary_.c_str(), F_OK) == 0) return;
        close(descriptor_);  // swept away in the moment before the lock
    }
}

PendingFile::~PendingFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
    close(descriptor_);
}

void PendingFile::append(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail(target_, errno);
        if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
    }
}

void PendingFile::overwrite(std::string_view bytes) {
    if (lseek(descriptor_, 0, SEEK_SET) != 0 || ftruncate(descriptor_, 0) != 0) fail(target_, errno);
    append(bytes);
}

void PendingFile::commit() {
    // A result that was made private stays so.
    if (struct stat old{}; stat(destination_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & 0777);
    if (fsync(descriptor_) != 0 || rename(temporary_.c_str(), destination_.c_str()) != 0) fail(target_, errno);
    temporary_.clear();
}

void write_file(const Path& file, std::string_view bytes) {
    PendingFile pending(file);
    pending.append(bytes);
    pending.commit();
}

void clear_abandoned_files(const Path& folder) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (!name.starts_with(prefix) || !name.ends_with(suffix)) continue;
        const int descriptor = open(entry.path().c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
        if (descriptor < 0) continue;
        if (flock(descriptor, LOCK_SH | LOCK_NB) == 0) unlink(entry.path().c_str());
        close(descriptor);
    }
}

}  // namespace hoarfrost::inline platform
