#pragma once

#include <string_view>

#include "platform/files.h"

namespace hoarfrost::inline platform {

// A hidden temporary beside `target` that takes its place on commit and is removed otherwise.
// A link is written through. Creates the folder. Every failure is an IoError that names the target.
class PendingFile {
public:
    explicit PendingFile(Path target);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    // Absolute. Another program may write here, as long as it does not replace the file.
    const Path& temporary() const { return temporary_; }
    void append(std::string_view bytes);
    void overwrite(std::string_view bytes);
    void commit();

private:
    Path target_;
    Path destination_;  // the target, or what it links to
    Path temporary_;
    int descriptor_ = -1;
};

// The file that a write to this one replaces. Throws IoError if that is a folder or a device, or can have no such name.
Path destination_of(const Path& file);

// The file appears whole or not at all, whoever else is writing it.
void write_file(const Path& file, std::string_view bytes);

// Removes the temporaries of killed workers, and leaves those of live ones on any host.
// It lists the folder, so call it once for each folder and not for each frame. A missing folder is fine.
void clear_abandoned_files(const Path& folder);

}  // namespace hoarfrost::inline platform
