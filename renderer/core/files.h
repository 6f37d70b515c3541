#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// Each of these throws IoError for a failure that may pass, such as a file server's, and never takes it for absence.
namespace hoarfrost {

using Path = std::filesystem::path;

// A file, or its first `limit` bytes. Throws InputError, naming the cause, if it is missing, forbidden or no file.
std::string read_file(const Path& file, size_t limit = SIZE_MAX);

// Follows links. `error` says why there is nothing there.
std::filesystem::file_status status_of(const Path& path, std::error_code& error);
bool is_file(const Path& path);

// In order of name, and empty if there is no such folder.
std::vector<Path> list_folder(const Path& folder);

// Absolute, without "." and "..". After a link, ".." leads where it does for any other program.
Path tidied(const Path& path);

// Where a write to the path lands: absolute, with every link followed, even one whose target is yet to be made.
Path real_path(const Path& path);

inline constexpr std::string_view resource_scheme = "res://";

// A path as Godot writes it, seen from an absolute folder. res:// is the folder of project.godot; a file that was
// copied out of its project has the others near it.
Path resolve_resource(const std::string& path, const Path& folder);

}  // namespace hoarfrost
