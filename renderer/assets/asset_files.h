#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/files.h"

namespace hoarfrost::inline assets {

std::string percent_decoded(std::string_view text);
std::string base64_decoded(std::string_view text);

// Finds the files that models name, and notes what each held when it was read.
class AssetFiles {
public:
    std::string read(const Path& file);
    // Of the file's content when it was first read. Reads it if need be.
    const std::string& hash_of(const Path& file);
    // Notes a use of the file, whose content had this hash.
    void note(const Path& file, const std::string& hash);

    const std::vector<Path>& files_read() const { return read_; }
    // The hashes noted since the last call, in order.
    std::string take_uses() { return std::exchange(uses_, {}); }

    // The file that `model` means by `name`, which may be a Windows path or a URI, or in the wrong case.
    std::optional<Path> find(const Path& model, const std::string& name);
    // The same, but a missing one is an error that calls it a `kind`.
    Path require(const Path& model, const std::string& name, const char* kind, const char* way_out = "");

private:
    std::optional<Path> find_ignoring_case(Path folder, const Path& relative);

    std::vector<Path> read_;
    std::map<Path, std::string> hashes_;
    std::string uses_;
    std::map<Path, std::map<std::string, Path>> listings_;
};

}  // namespace hoarfrost::inline assets
