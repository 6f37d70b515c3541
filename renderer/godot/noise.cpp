#include "godot/noise.h"

#include <cstring>
#include <map>
#include <mutex>

#include <fmt/format.h>

#include "core/error.h"
#include "godot/engine.h"
#include "platform/atomic_file.h"
#include "platform/signals.h"
#include "scene/limits.h"
#include "scene/reading/godot_file.h"
#include "scene/writing.h"

namespace hoarfrost::inline godot {
namespace {

SceneData description_of(const reading::Node& resource) {
    SceneData properties = SceneData::object();
    for (const reading::Node& item : resource.items()) {
        if (item.is_map()) properties[item.key] = description_of(item);
        if (item.text.ends_with("Resource") || item.quoted || item.is_map()) continue;
        if (const std::vector<double> numbers = reading::godot_numbers(item); !numbers.empty())
            properties[item.key] = numbers;
    }
    return {{"class", resource.text}, {"properties", properties}};
}

Image bake(const std::string& description) {
    const Engine engine(std::nullopt, stop_flag());
    const Path given = engine.folder() / "noise.json", made = engine.folder() / "pixels";
    write_file(engine.project() / "project.godot", "config_version=5\n");
    write_file(given, description);
    const auto result = engine.run({"--quit-after", "1", "--script", Engine::script("bake.gd"), "--", given, made}, 120,
                                   [](const ProcessResult&) { return 0; });
    const std::string bytes = is_file(made) ? read_file(made) : "";
    ivec2 size(0);
    if (bytes.size() > sizeof size) std::memcpy(&size.x, bytes.data(), sizeof size);
    if (size.x <= 0 || size.y <= 0 || bytes.size() != sizeof size + size_t{4} * size.x * size.y)
        throw InputError("Godot did not make it" + (result ? errors_in(result->errors) : " in time"));
    Image image(size.x, size.y);
    for (size_t i = 0; i < 4 * image.pixels.size(); ++i)
        image.pixels[i / 4][static_cast<int>(i % 4)] =
            static_cast<float>(static_cast<uint8_t>(bytes[sizeof size + i])) / 255;
    return image;
}

}  // namespace

const Image& baked_noise(const reading::Node& texture) {
    const SceneData description = description_of(texture);
    const bool is_volume = texture.text.ends_with("3D");
    double pixels = 1;
    for (const auto& [side, usual] : {std::pair("width", 512), {"height", 512}, {"depth", 1}})
        pixels *= description["properties"].value(side, SceneData::array({is_volume ? 64 : usual}))[0].get<double>();
    const char* cure = "where there is Godot 4, 'hoarfrost import FILE.tres -o FOLDER' saves it as an image";
    if (pixels > max_noise_pixels) {
        throw reading::Diagnostic{texture.place,
                                  fmt::format("this noise passes the limit of {} pixels", max_noise_pixels), cure};
    }
    static std::mutex mutex;
    static std::map<std::string, Image> baked;
    const std::lock_guard lock(mutex);
    const std::string text = description.dump(-1, ' ', false, SceneData::error_handler_t::replace);
    try {
        if (!baked.contains(text)) baked[text] = bake(text);
    } catch (const InputError& error) {
        throw reading::Diagnostic{texture.place,
                                  fmt::format("only Godot can make this {}, but {}", texture.text, error.what()), cure};
    }
    return baked[text];
}

}  // namespace hoarfrost::inline godot
