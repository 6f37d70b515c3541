#pragma once

#include <map>

#include "batch/job/replacement.h"

namespace hoarfrost::inline batch {

// A folder that an import fills. A list in it, .imported, has the hash of each file that the last one wrote, so that
// the next replaces or removes only those, and only while they are untouched.
class ImportedFolder {
public:
    explicit ImportedFolder(Path folder);

    // Throws InputError if one of these files is there, and is not ours to replace.
    void require_room_for(const std::vector<Path>& names, const Force& force) const;

    // Moves all the files of another folder into it, `last` after the rest. If it throws, nothing has changed.
    void fill_from(const Path& source, const Path& last, const Force& force) const;

private:
    bool is_ours(const Path& name) const;

    Path folder_;
    std::map<Path, std::string> hashes_;
};

}  // namespace hoarfrost::inline batch
