#include <algorithm>

#include <fmt/format.h>

#include "effects/shader/uniforms/uniforms.h"
#include "scene/names.h"
#include "scene/reading/godot_file.h"
#include "scene/reading/values.h"

namespace hoarfrost::gdshader {
namespace {

using reading::Node;

Image one_pixel(vec4 color) { return {1, 1, color}; }

// What an unset sampler reads.
vec4 default_color(const Variable& uniform) {
    if (uniform.has("hint_default_black") || uniform.has("hint_black") || uniform.has("hint_black_albedo"))
        return {0, 0, 0, 1};
    if (uniform.has("hint_default_transparent") || uniform.has("hint_transparent")) return vec4(0);
    if (uniform.has("hint_normal") || uniform.has("hint_roughness_normal")) return {0.5f, 0.5f, 1, 1};
    if (uniform.has("hint_anisotropy") || uniform.has("hint_aniso")) return {1, 0.5f, 1, 1};
    return vec4(1);
}

class SamplerReader {
public:
    SamplerReader(const Variable& uniform, reading::Documents& documents, Uniforms& uniforms)
        : uniform_(uniform),
          documents_(documents),
          uniforms_(uniforms),
          sampler_{.pixels = one_pixel(default_color(uniform))} {
        const std::string& type = uniform.type.text;
        sampler_.shape = type.contains("Cube")     ? Sampler::Shape::cube
                         : type.ends_with("Array") ? Sampler::Shape::array
                         : type.ends_with("3D")    ? Sampler::Shape::volume
                                                   : Sampler::Shape::flat;
        sampler_.is_whole = !type.starts_with("sampler");
        sampler_.repeats = !uniform.has("repeat_disable");
        sampler_.has_mipmaps = !uniform.has("filter_linear") && !uniform.has("filter_nearest");
        for (const auto& [hint, arguments] : uniform.hints) sampler_.is_nearest |= hint.starts_with("filter_nearest");
    }

    // What Godot saved is a mistake only if the shader reads it.
    Sampler read(const Node* node, bool is_from_godot) {
        try {
            if (node != nullptr && !node->is_null())
                is_from_godot && node->is_map() ? read_resource(*node) : read_given(*node);
        } catch (const Diagnostic& mistake) {
            if (!is_from_godot) throw;
            sampler_.refusal = mistake;
        }
        return std::move(sampler_);
    }

private:
    void read_resource(const Node& resource) {
        documents_.spend(10'000, resource.place);
        sampler_.pixels = bake_texture(resource, uniform_.is_color());
        if (resource.text != "NoiseTexture3D") return;
        int height = 64;
        if (const Node* saved = resource.find("height"))
            reading::read_value(*saved, Parameter("height", "").at_least(1), height);
        sampler_.slices.y = std::max(sampler_.pixels.height / height, 1);
    }

    void read_given(const Node& node) {
        if (node.is_list() || reading::is_marked_color(node)) {
            Color color;
            reading::read_value(node, Parameter(uniform_.name.text, ""), color);
            const bool is_raw = !uniform_.is_color() && node.entry("linear") == nullptr;
            for (int i = 0; is_raw && i < 3; ++i) color.rgb[i] = linear_to_srgb(color.rgb[i]);
            sampler_.pixels = one_pixel({color.rgb, color.alpha});
            return;
        }
        if (!node.is_map()) return read_file(node, nullptr);
        const std::vector<std::string> keys{"image", "slices", "model"};
        for (const Node& item : node.items()) {
            if (std::ranges::any_of(keys, [&](const std::string& key) { return same_name(key, item.key); })) continue;
            throw Diagnostic{item.key_place, fmt::format("a sampler has no parameter '{}'", item.key),
                             suggestion(item.key, keys)};
        }
        if (const Node* image = node.find("image")) return read_file(*image, node.find("slices"));
        const Node* model = node.find("model");
        if (model == nullptr || sampler_.shape != Sampler::Shape::flat)
            throw Diagnostic{node.place, "'image' is missing"};
        add_texture(
            {.map = static_cast<ModelMap>(
                 1 + reading::read_choice(*model, "model", {"color", "emission", "normal", "roughness", "metallic"}))});
    }

    void read_file(const Node& path, const Node* slices) {
        const Path file = reading::read_input_path(path, uniform_.name.text);
        documents_.note_path(path, file);
        if (reading::is_godot_resource(file))
            return read_resource(reading::read_godot_texture(documents_, file, path.place));
        documents_.note_input(file);
        if (slices != nullptr) reading::read_value(*slices, Parameter("slices", "").within(1, 256), sampler_.slices);
        if (slices == nullptr && sampler_.shape != Sampler::Shape::flat)
            sampler_.slices = imported_slices(file, path.place);
        if (sampler_.shape == Sampler::Shape::flat && slices != nullptr)
            throw Diagnostic{slices->key_place, "a sampler2D has no slices"};
        add_texture({TextureSpec{file}, uniform_.is_color()});
    }

    // As Godot's import settings, beside the image, cut it up.
    ivec2 imported_slices(const Path& image, const SourceLocation& place) const {
        const Path settings = image.string() + ".import";
        const Node config =
            is_file(settings) ? reading::parse_godot_config(documents_.add_file(settings, place)) : Node();
        const auto number = [&](const char* key) {
            int value = -1;
            const Node* found = config.find("params") != nullptr ? config.find("params")->find(key) : nullptr;
            if (found != nullptr) reading::read_value(*found, Parameter(key, "").within(0, 256), value);
            return value;
        };
        constexpr std::array cube_columns{1, 2, 3, 6};
        if (const int layout = number("slices/arrangement"); layout >= 0 && layout < 4)
            return {cube_columns.at(layout), 6 / cube_columns.at(layout)};
        if (const ivec2 slices(number("slices/horizontal"), number("slices/vertical")); slices.x > 0 && slices.y > 0)
            return slices;
        throw Diagnostic{place, fmt::format("a {} needs to know how this image is cut up", uniform_.type.text),
                         "write {image: FILE, slices: [COLUMNS, ROWS]}"};
    }

    void add_texture(TextureSource source) {
        source.is_nearest = sampler_.is_nearest;
        source.repeats = sampler_.repeats;
        sampler_.texture = uniforms_.textures.size();
        uniforms_.textures.push_back(std::move(source));
    }

    const Variable& uniform_;
    reading::Documents& documents_;
    Uniforms& uniforms_;
    Sampler sampler_;
};

}  // namespace

void read_samplers(const Variable& uniform, const GivenValue& given, uint32_t count, const Declarations& shader,
                   reading::Documents& documents, Uniforms& uniforms) {
    std::vector<Node> items;
    if (given.node != nullptr)
        items = uniform.array.empty() ? std::vector{*given.node} : reading::items_of(*given.node);
    // A typed array, Array[Texture2D]([...]), has its type and then its items.
    if (!uniform.array.empty() && given.is_from_godot && items.size() == 2 && items[1].is_list())
        items = reading::items_of(items[1]);
    if (!given.is_from_godot && items.size() > count)
        throw reading::mismatch(*given.node, uniform.name.text, fmt::format("a list of up to {} textures", count));
    if (uniforms.samplers.size() + count > max_shader_samplers)
        throw Diagnostic{uniform.name.place,
                         fmt::format("the shader passes the limit of {} samplers", max_shader_samplers)};
    for (uint32_t i = 0; i < count; ++i) {
        uniforms.sampler_numbers[uniform.name.text].push_back(uniforms.samplers.size());
        Sampler sampler = SamplerReader(uniform, documents, uniforms)
                              .read(i < items.size() ? &items[i] : nullptr, given.is_from_godot);
        if (items.empty() && (uniform.has("hint_screen_texture") || uniform.has("hint_depth_texture") ||
                              uniform.has("hint_normal_roughness_texture"))) {
            const Token* use = shader.use_of(uniform.name.text);
            sampler.refusal = {
                (use != nullptr ? *use : uniform.name).place,
                fmt::format("'{}' reads what is already on the screen, which a ray cannot know", uniform.name.text),
                "give it an image or a colour under 'uniforms' to stand in for that"};
        }
        uniforms.samplers.push_back(std::move(sampler));
    }
}

}  // namespace hoarfrost::gdshader
