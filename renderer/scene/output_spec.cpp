#include "scene/output_spec.h"

#include <charconv>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"
#include "scene/layer.h"
#include "scene/names.h"

namespace hoarfrost::inline scene {

std::vector<std::string> choices(Pass /*tag*/) {
    Choices names{"emission", "albedo", "normal", "depth", "motion", "crypto_object", "crypto_material"};
    for (const LayerType* type : layer_types()) {
        if (!type->pass.empty()) names.emplace_back(type->pass);
    }
    return names;
}

Pass pass_named(std::string_view name) {
    const Choices names = choices(Pass{});
    return static_cast<Pass>(std::ranges::find(names, name) - names.begin());
}

Format format_of(const Path& file) {
    static const std::map<std::string, Format> formats{
        {".exr", Format::exr},   {".png", Format::png},   {".jpg", Format::jpeg},  {".jpeg", Format::jpeg},
        {".gif", Format::gif},   {".webp", Format::webp}, {".apng", Format::apng}, {".mp4", Format::mp4},
        {".webm", Format::webm}, {".mov", Format::mov},   {".json", Format::sheet}};
    const auto found = formats.find(extension_of(file));
    if (found != formats.end()) return found->second;
    if (!file.has_filename()) {
        throw InputError(fmt::format("'{0}' is a folder; name the files too, as in '{0}shot.####.png'", file.string()));
    }
    throw InputError(
        fmt::format("'{}' must end in .exr, .png, .jpg, .jpeg, .gif, .webp, .apng, .mp4, .webm, .mov or .json",
                    file.filename().string()));
}

std::vector<Path> files_of(const Path& output) {
    if (extension_of(output) != ".json") return {output};
    return {output, Path(output).replace_extension(".png")};
}

uint64_t parse_byte_size(const std::string& text) {
    static const std::map<std::string, double> units{{"", 1},         {"b", 1},        {"k", 1e3},     {"kb", 1e3},
                                                     {"m", 1e6},      {"mb", 1e6},     {"gb", 1e9},    {"g", 1e9},
                                                     {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}};
    double number = 0;
    const char* const end = text.data() + text.size();
    const auto [rest, error] = std::from_chars(text.data(), end, number);
    std::string unit(rest, end);
    std::erase(unit, ' ');
    const auto found = !unit.contains('-') ? units.find(normalized_key(unit)) : units.end();
    const double bytes = error == std::errc() && found != units.end() ? std::round(number * found->second) : 0;
    if (bytes >= 1 && bytes <= 1e15) return static_cast<uint64_t>(bytes);
    throw InputError(fmt::format("'{}' is not a file size such as 3MB, 500kB or 2.5MiB", text));
}

}  // namespace hoarfrost::inline scene
