#include "platform/installation.h"

#include <cstdlib>

#include <fmt/format.h>

#include "core/error.h"

namespace hoarfrost::inline platform {

Path own_program() {
    // From the archive, the running file is the dynamic loader; see packaging/launcher.cpp.
    const char* launcher = std::getenv("HOARFROST_LAUNCHER");
    return launcher != nullptr ? Path(launcher) : std::filesystem::read_symlink("/proc/self/exe");
}

Path data_folder() {
    std::error_code error;
    const Path program = own_program();
    for (Path folder = program; folder.has_relative_path();) {
        folder = folder.parent_path();
        Path data = folder / "share/hoarfrost";
        if (std::filesystem::is_directory(data, error)) return data;
    }
    throw IoError(fmt::format("found no share/hoarfrost folder above {}; install the program again", program.string()));
}

}  // namespace hoarfrost::inline platform
