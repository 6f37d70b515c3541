#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/files.h"

// Every command asks here before it writes.
namespace hoarfrost::inline batch {

// The files that --force redoes and replaces: those last changed before a time.
struct Force {
    std::optional<std::filesystem::file_time_type> before;

    static Force all() { return {std::filesystem::file_time_type::max()}; }
    bool covers(const Path& file) const;
};

// A file that a command means to write.
struct Claim {
    Path file;
    std::optional<Path> named_after;  // the model or scene, if the user left the name to us

    // What the file's stamp says of `named_after`. It stays the same while the two move together.
    std::string source() const;
};

// The one rule: without force, a file is replaced only if it is ours and untouched, or empty or torn, and under a name
// that we chose only if it came from the same model or scene. Throws InputError for the others.
void require_replaceable(const std::vector<Claim>& outputs, const Force& force);

// Files that not even --force replaces, under any name.
class Inputs {
public:
    explicit Inputs(const std::vector<Path>& files = {}) { add(files); }
    void add(const std::vector<Path>& files);

    // Throws InputError if an output is one of these, or if two outputs are one file.
    void protect_from(const std::vector<Path>& outputs) const;

private:
    std::set<FileIdentity> identities_;
};

// Makes the files' folders, clears what killed workers left there, and throws IoError if a file could not be written.
void prepare_folders(const std::vector<Path>& files);

}  // namespace hoarfrost::inline batch
