#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/path.h"

// Each of these throws IoError for a failure that may pass, such as a file server's, and never takes it for absence.
namespace hoarfrost::inline platform {

// A file, or its first `limit` bytes. Throws InputError, naming the cause, if it is missing, forbidden or no file.
std::string read_file(const Path& file, size_t limit = SIZE_MAX);

// Follows links. `error` says why there is nothing there.
std::filesystem::file_status status_of(const Path& path, std::error_code& error);
bool is_file(const Path& path);

// The same under every name of one file. Nothing if there is no such file.
using FileIdentity = std::pair<uint64_t, uint64_t>;
std::optional<FileIdentity> identity_of(const Path& file);

// In order of name, and empty if there is no such folder.
std::vector<Path> list_folder(const Path& folder);

// Absolute, without "." and "..". After a link, ".." leads where it does for any other program.
Path tidied(const Path& path);

// Where a write to the path lands: absolute, with every link followed, even one whose target is yet to be made.
Path real_path(const Path& path);

// For messages: relative to the working folder if it lies within it.
std::string display_path(const Path& file);

inline constexpr std::string_view resource_scheme = "res://";

// A path as Godot writes it, seen from an absolute folder. res:// is the folder of project.godot; a file that was
// copied out of its project has the others near it.
Path resolve_resource(const std::string& path, const Path& folder);

}  // namespace hoarfrost::inline platform
