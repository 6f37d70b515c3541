#include "assets/unreadable.h"

#include <map>

#include "assets/checks.h"
#include "core/text.h"

namespace hoarfrost::inline assets {

void refuse_unreadable(std::string_view bytes, const Path& file) {
    static const std::map<std::string, const char*> formats{
        {".blend", "Blender"}, {".blend1", "Blender"}, {".max", "3ds Max"},  {".ma", "Maya"},
        {".mb", "Maya"},       {".c4d", "Cinema 4D"},  {".usd", "USD"},      {".usda", "USD"},
        {".usdc", "USD"},      {".usdz", "USD"},       {".skp", "SketchUp"}, {".abc", "Alembic"}};
    const std::string extension = extension_of(file);
    if (bytes.empty()) refuse("the file is empty");
    if (bytes.starts_with("version https://git-lfs")) refuse("the file is a Git LFS pointer; run git lfs pull");
    if (extension == ".tscn" || extension == ".scn")
        refuse("this is a Godot scene; bring it over with 'hoarfrost import'");
    if (formats.contains(extension)) refuse("{} files are not supported; export glTF", formats.at(extension));
    // Collada's XML reader takes any encoding.
    if ((bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) && extension != ".dae") {
        refuse("the file is UTF-16 text; save it as UTF-8");
    }
}

}  // namespace hoarfrost::inline assets
