#include "core/data_folder.h"

#include <fmt/core.h>

#include "core/error.h"

namespace hoarfrost {

Path data_folder() {
    std::error_code error;
    const Path program = std::filesystem::read_symlink("/proc/self/exe", error);
    for (Path folder = program; folder.has_relative_path();) {
        folder = folder.parent_path();
        Path data = folder / "share/hoarfrost";
        if (std::filesystem::is_directory(data, error)) return data;
    }
    throw IoError(fmt::format("found no share/hoarfrost folder above {}; install the program again", program.string()));
}

}  // namespace hoarfrost
