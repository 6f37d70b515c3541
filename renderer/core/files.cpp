#include "core/files.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

#include "core/error.h"

namespace hoarfrost {

std::string read_file(const Path& file) {
    std::error_code error;
    const auto size = std::filesystem::file_size(file, error);
    if (error) throw InputError(fmt::format("{}: {}", file.string(), error.message()));
    std::string bytes(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
        throw InputError(fmt::format("{}: {}", file.string(), std::generic_category().message(errno)));
    }
    return bytes;
}

}  // namespace hoarfrost
