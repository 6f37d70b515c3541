#include "platform/work_folder.h"

#include <cerrno>
#include <cstdlib>

#include <fmt/format.h>

#include "core/error.h"

namespace hoarfrost::inline platform {

WorkFolder::WorkFolder(const Path& parent) {
    std::string name = tidied(parent / ".hoarfrost-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) {
        throw IoError(
            fmt::format("cannot make a folder in {}: {}", parent.string(), std::generic_category().message(errno)));
    }
    path_ = name;
}

WorkFolder::~WorkFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace hoarfrost::inline platform
