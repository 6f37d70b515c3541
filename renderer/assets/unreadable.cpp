#include "assets/unreadable.h"

#include <map>

#include "assets/asset_files.h"
#include "assets/checks.h"
#include "assets/imported/preflight.h"

namespace hoarfrost {
namespace {

bool is_old_fbx(std::string_view bytes) {
    constexpr size_t version_offset = 23;
    if (bytes.starts_with("Kaydara FBX Binary") && bytes.size() >= version_offset + 4) {
        return imported::unsigned_from(bytes.substr(version_offset, 4), false) < 7000;
    }
    return bytes.starts_with("; FBX 6") || bytes.starts_with("; FBX 5");
}

}  // namespace

void refuse_unreadable(std::string_view bytes, const Path& file) {
    static const std::map<std::string, const char*> formats{
        {".blend", "Blender"}, {".blend1", "Blender"}, {".max", "3ds Max"},  {".ma", "Maya"},    {".mb", "Maya"},
        {".c4d", "Cinema 4D"}, {".tscn", "Godot"},     {".scn", "Godot"},    {".usd", "USD"},    {".usda", "USD"},
        {".usdc", "USD"},      {".usdz", "USD"},       {".skp", "SketchUp"}, {".abc", "Alembic"}};
    const std::string extension = lower_case(file.extension());
    if (bytes.empty()) refuse("the file is empty");
    if (bytes.starts_with("version https://git-lfs")) refuse("the file is a Git LFS pointer; run git lfs pull");
    if (formats.contains(extension)) refuse("{} files are not supported; export glTF", formats.at(extension));
    if (is_old_fbx(bytes)) refuse("FBX 6 and older are not supported; export FBX 7 (2011 or later) or glTF");
    // Collada's XML reader takes any encoding.
    if ((bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) && extension != ".dae") {
        refuse("the file is UTF-16 text; save it as UTF-8");
    }
}

}  // namespace hoarfrost
