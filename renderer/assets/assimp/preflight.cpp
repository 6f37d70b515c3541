#include "assets/assimp/preflight.h"

#include <algorithm>

#include "assets/checks.h"
#include "core/text.h"

namespace hoarfrost::inline assets::assimp {
namespace {

// A binary STL may start with "solid" too, but only a text one goes on to name a facet.
void check_stl(std::string& bytes) {
    constexpr size_t header = 84;
    constexpr size_t record = 50;
    const std::string_view view = bytes;
    const size_t triangles = view.size() < header ? 0 : unsigned_from(view.substr(header - 4, 4), false);
    const size_t size = header + triangles * record;
    if (size == view.size()) return;
    if (trimmed(view).starts_with("solid") && view.substr(0, 1024).contains("facet")) {
        if (view.find("endsolid", view.rfind("facet")) == std::string_view::npos) {
            refuse("the file is truncated: it has no 'endsolid'");
        }
    } else if (size > view.size()) {
        refuse("the file is truncated or not STL: {} triangles need {} bytes, and it has {}", triangles, size,
               view.size());
    } else {
        bytes.resize(size);
    }
}

}  // namespace

Findings preflight(std::string& bytes, const Path& file) {
    const std::string extension = extension_of(file);
    if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
    if (extension == ".stl") check_stl(bytes);
    if (extension == ".obj") bytes = tidied_obj(bytes, file);
    return extension == ".ply" ? scan_ply(bytes) : Findings();
}

}  // namespace hoarfrost::inline assets::assimp
