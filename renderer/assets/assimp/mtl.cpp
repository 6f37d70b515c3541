#include <algorithm>
#include <set>

#include "assets/assimp/materials.h"
#include "assets/checks.h"
#include "core/text.h"

namespace hoarfrost::inline assets::assimp {
namespace {

using Library = std::map<std::string, PhongMaterial>;

// Takes up to `most` numbers from the start of the line.
std::vector<float> take_numbers(std::string_view& line, size_t most) {
    std::vector<float> numbers;
    while (numbers.size() < most) {
        std::string_view rest = line;
        std::string word(take_word(rest));
        std::ranges::replace(word, ',', '.');  // as exporters write in some locales
        const std::optional<float> value = parse_number<float>(word);
        if (!value) break;
        numbers.push_back(*value);
        line = rest;
    }
    return numbers;
}

std::string unquoted(std::string_view text) {
    text = trimmed(text);
    const bool quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
    return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

// The statements of one material: what follows each keyword, which is in lower case.
class Statements {
public:
    std::map<std::string, std::string_view> lines;

    std::optional<vec3> color(const std::string& keyword) const {
        if (!lines.contains(keyword)) return std::nullopt;
        std::string_view line = lines.at(keyword);
        const std::vector<float> numbers = take_numbers(line, 3);
        if (numbers.size() == 3) return vec3(numbers[0], numbers[1], numbers[2]);
        if (numbers.size() != 1) refuse("'{} {}' needs one number or three", keyword, lines.at(keyword).substr(0, 40));
        return vec3(numbers[0]);
    }

    float number(const std::string& keyword, float otherwise) const {
        return max_component(color(keyword).value_or(vec3(otherwise)));
    }
};

PhongMap read_map(std::string_view line, const Path& file, float& bump_scale) {
    static const std::set<std::string_view> word_options{"-blendu", "-blendv", "-cc", "-clamp", "-imfchan", "-type"};
    static const std::set<std::string_view> number_options{"-bm", "-boost", "-mm", "-o", "-s", "-t", "-texres"};
    PhongMap map{.named_in = file};
    // Options stand before the name or after it, and the name may hold spaces.
    const char *name_start = nullptr, *name_end = nullptr;
    for (std::string_view rest = line; !rest.empty();) {
        const std::string_view option = take_word(rest);
        if (word_options.contains(option)) {
            if (take_word(rest) == "on" && option == "-clamp") map.wrap_u = map.wrap_v = Wrap::clamp;
            continue;
        }
        if (!number_options.contains(option)) {
            if (name_start == nullptr) name_start = option.data();
            name_end = option.data() + option.size();
            continue;
        }
        const std::vector<float> numbers = take_numbers(rest, 3);
        for (int i = 0; i < std::min(2, static_cast<int>(numbers.size())); ++i) {
            if (option == "-o") map.offset[i] = numbers[i];
            if (option == "-s") map.scale[i] = numbers[i];
            if (option == "-bm") bump_scale = numbers[0];
        }
    }
    map.name = unquoted({name_start, name_end});
    return map;
}

// `blender_top` is the exponent that the exporter writes for a mirror, if the exporter is Blender.
PhongMaterial describe(const Statements& statements, const Path& file, std::optional<float> blender_top) {
    PhongMaterial material;
    Material& values = material.values;
    values.color = statements.color("kd").value_or(values.color);
    values.emission = statements.color("ke").value_or(vec3(0));
    values.opacity = statements.number("d", 1 - statements.number("tr", 0));
    values.specular = 2 * statements.number("ks", 0.5f);
    if (statements.lines.contains("ns")) {
        const float exponent = statements.number("ns", 0);
        values.roughness =
            blender_top ? roughness_from_blender(exponent, *blender_top) : roughness_from_exponent(exponent);
    }
    // Blender keeps metalness in Ka under the two illumination models that reflect, and writes Ni though it is unused.
    const float illumination = statements.number("illum", 2);
    if (blender_top && (illumination == 3 || illumination == 6)) values.metallic = statements.number("ka", 0);
    if (!blender_top && statements.number("ni", 1) > 1.01f) values.ior = std::min(statements.number("ni", 1), 3.0f);
    values.roughness = statements.number("pr", values.roughness);
    values.metallic = statements.number("pm", values.metallic);

    std::vector<std::pair<std::string, MapUse>> uses{
        {"map_kd", MapUse::color},    {"map_d", MapUse::opacity},
        {"map_pm", MapUse::metallic}, {"map_pr", MapUse::roughness},
        {"map_ks", MapUse::specular}, {"map_ns", blender_top ? MapUse::roughness : MapUse::glossiness},
        {"map_ke", MapUse::emission}, {"norm", MapUse::normal},
        {"map_kn", MapUse::normal},   {"map_bump", MapUse::normal},
        {"bump", MapUse::normal}};
    if (blender_top) uses.insert(uses.end(), {{"map_refl", MapUse::metallic}, {"refl", MapUse::metallic}});
    for (const auto& [keyword, use] : uses) {
        if (!statements.lines.contains(keyword)) continue;
        const PhongMap map = read_map(statements.lines.at(keyword), file, values.normal_scale);
        if (!map.name.empty() && map.name != ".") material.maps.emplace(use, map);
    }
    return material;
}

void read_library(std::string_view text, const Path& file, Library& library) {
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    std::optional<float> blender_top;
    if (text.starts_with("# Blender")) blender_top = text.starts_with("# Blender MTL") ? 900 : 1000;
    std::vector<std::pair<std::string, Statements>> materials;
    while (!text.empty()) {
        std::string_view line = take_line(text);
        const std::string keyword = lower_case(std::string(take_word(line)));
        if (keyword == "newmtl") {
            materials.emplace_back(trimmed(line), Statements());
        } else if (!materials.empty()) {
            materials.back().second.lines[keyword] = trimmed(line);
        }
    }
    for (const auto& [name, statements] : materials) {
        library[name] = describe(statements, file, blender_top);
        library[name].values.name = name;
    }
}

// One line names one file with spaces in it, or several. A renamed pair of files leaves the old name behind.
std::vector<Path> find_libraries(std::string_view names, const Path& file, AssetFiles& files) {
    if (const auto whole = files.find(file, unquoted(names))) return {*whole};
    std::vector<Path> found;
    for (std::string_view rest = names; !rest.empty();) {
        const auto one = files.find(file, unquoted(take_word(rest)));
        if (!one) {
            const auto namesake = files.find(file, file.stem().string() + ".mtl");
            return {namesake ? *namesake
                             : files.require(file, unquoted(names), "material library",
                                             ", or give the object a 'material' in a scene file")};
        }
        found.push_back(*one);
    }
    return found;
}

}  // namespace

std::optional<Library> read_material_libraries(std::string_view obj, const Path& file, AssetFiles& files) {
    Library library;
    std::set<Path> done;
    while (!obj.empty()) {
        std::string_view line = take_line(obj);
        if (take_word(line) != "mtllib" || line.empty()) continue;
        for (const Path& found : find_libraries(line, file, files)) {
            if (!done.insert(found).second) continue;
            const std::string text = files.read(found);
            naming_errors(found.string(), [&] { read_library(text, found, library); });
        }
    }
    if (done.empty()) return std::nullopt;
    return library;
}

}  // namespace hoarfrost::inline assets::assimp
