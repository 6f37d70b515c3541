#pragma once

#include "platform/files.h"

namespace hoarfrost::inline platform {

// A fresh, hidden folder within another, which is removed with this object. Throws IoError.
class WorkFolder {
public:
    explicit WorkFolder(const Path& parent = std::filesystem::temp_directory_path());
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder();

    Path operator/(const Path& name) const { return path_ / name; }

private:
    Path path_;
};

}  // namespace hoarfrost::inline platform
