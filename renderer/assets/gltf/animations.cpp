#include <charconv>

#include "assets/gltf/accessor.h"
#include "assets/gltf/parts.h"
#include "assets/pose.h"

namespace hoarfrost::inline assets::gltf {
namespace {

// If the pointer starts with `prefix` and an index, removes both and returns the index. Otherwise returns -1.
int take_index(std::string_view& pointer, std::string_view prefix) {
    int index = -1;
    if (!pointer.starts_with(prefix)) return -1;
    const char* end = std::from_chars(pointer.data() + prefix.size(), pointer.end(), index).ptr;
    if (index >= 0) pointer = {end, pointer.end()};
    return index;
}

// glTF's properties are named all the way down, so anything else points into an application's data.
bool names_a_property(std::string_view pointer) {
    for (size_t at = 0; at < pointer.size(); ++at) {
        const bool begins_name =
            at + 1 < pointer.size() && std::isalpha(static_cast<unsigned char>(pointer[at + 1])) != 0;
        if (pointer[at] == '~' || (pointer[at] == '/' && !begins_name)) return false;
    }
    return pointer.starts_with('/') && std::ranges::count(pointer, '/') < max_json_depth;
}

// The channels that point into one material, light or camera.
struct Pointers {
    std::vector<std::string> places;
    std::vector<Channel> channels;

    // Writes the values into a copy of the JSON and reads that again, so that every property can move.
    template <class Thing>
    Change<Thing> change(const Json& source, void (*read)(const Json&, Thing&), Thing trial) const {
        Change<Thing> result{channels, [source, read, at = places](Thing& thing, const ChannelValues& values) {
                                 Json now = source;
                                 for (size_t i = 0; i < at.size(); ++i) {
                                     now[Json::json_pointer(at[i])] =
                                         values[i].size() == 1 ? Json(values[i][0]) : Json(values[i]);
                                 }
                                 read(now, thing);
                             }};
        try {
            result.apply(trial, values_at(channels, 0));
        } catch (const Json::exception&) {
            refuse("a pointer leads to no property");
        }
        return result;
    }
};

class AnimationReader {
public:
    AnimationReader(const Document& document, const Places& places, const Model& model, const Json& source)
        : document_(document), places_(places), model_(model), source_(source) {}

    Clip read() {
        clip_.name = text(member(source_, "name"));
        for (const Json& channel : list(source_, "channels")) read_channel(channel);
        for (const auto& [index, pointers] : materials_) {
            const Json& material = document_.entry("materials", index, "material");
            clip_.materials[index] = pointers.change(material, read_material_values, model_.materials[index]);
        }
        for (int i = 0; i < std::ssize(model_.lights); ++i) {
            const int index = places_.lights[i];
            if (!lights_.contains(index)) continue;
            clip_.lights[i] = lights_[index].change(lights_of(document_)[index], read_light, model_.lights[i]);
        }
        for (int i = 0; i < std::ssize(model_.cameras); ++i) {
            const int index = places_.cameras[i];
            if (!cameras_.contains(index)) continue;
            clip_.cameras[i] =
                cameras_[index].change(document_.entry("cameras", index, "camera"), read_camera, model_.cameras[i]);
        }
        return std::move(clip_);
    }

private:
    // glTF asks that a channel whose target is unknown be ignored.
    void read_channel(const Json& source) {
        const Json& target = member(source, "target");
        const std::string& path = text(member(target, "path"));
        if (const int node = integer(member(target, "node")); node >= 0)
            return read_node_channel(source, node, "/" + path);
        std::string_view pointer = text(member(extension(target, "KHR_animation_pointer"), "pointer"));
        if (const int node = take_index(pointer, "/nodes/"); node >= 0) return read_node_channel(source, node, pointer);
        for (const auto& [prefix, pointed] : {std::pair("/materials/", &materials_), std::pair("/cameras/", &cameras_),
                                              std::pair("/extensions/KHR_lights_punctual/lights/", &lights_)}) {
            const int index = take_index(pointer, prefix);
            if (index < 0 || !names_a_property(pointer)) continue;
            (*pointed)[index].places.emplace_back(pointer);
            (*pointed)[index].channels.push_back(with_keys({}, source, std::nullopt));
            return;
        }
    }

    void read_node_channel(const Json& source, int file_node, std::string_view property) {
        using enum Channel::Target;
        const int node = item(places_.nodes, file_node, "node");
        const auto add = [&](const Channel& channel, size_t width) {
            clip_.channels.push_back(with_keys(channel, source, width));
        };
        const size_t morphs = model_.nodes[node].morph_weights.size();
        if (property == "/translation") add({node, translation}, 3);
        if (property == "/rotation") add({node, rotation}, 4);
        if (property == "/scale") add({node, scale}, 3);
        if (property == "/weights" && morphs > 0) add({node, weights}, morphs);
        if (property == "/extensions/KHR_node_visibility/visible") add({node, visibility}, 1);
        if (const int morph = take_index(property, "/weights/"); morph >= 0 && static_cast<size_t>(morph) < morphs) {
            add({.node = node, .target = weights, .first_weight = static_cast<size_t>(morph)}, 1);
        }
    }

    Channel with_keys(Channel channel, const Json& source, std::optional<size_t> width) const {
        const Json& sampler = item(list(source_, "samplers"), integer(member(source, "sampler")), "sampler");
        const std::string& interpolation = text(member(sampler, "interpolation"));
        if (interpolation == "STEP") channel.interpolation = Channel::Interpolation::step;
        if (interpolation == "CUBICSPLINE") channel.interpolation = Channel::Interpolation::cubic;
        channel.times =
            read_array<std::vector<float>>(document_, open_accessor(document_, integer(member(sampler, "input"))));
        const Accessor output = open_accessor(document_, integer(member(sampler, "output")));
        const size_t values = output.count * output.components,
                     per_key = width.value_or(output.components) * channel.rows_per_key();
        if (values == 0 || values != channel.times.size() * per_key) {
            refuse("a channel has {} values for {} keys of {}", values, channel.times.size(), per_key);
        }
        document_.charge(values, sizeof(float));
        channel.values.resize(values);
        output.copy_to(channel.values.data(), output.components);
        return channel;
    }

    const Document& document_;
    const Places& places_;
    const Model& model_;
    const Json& source_;
    Clip clip_;
    std::map<int, Pointers> materials_, lights_, cameras_;  // by the file's numbers
};

}  // namespace

void read_animations(const Document& document, const Places& places, Model& model) {
    for (const Json& animation : list(document.root, "animations")) {
        model.clips.push_back(naming_errors(fmt::format("animation {}", model.clips.size()), [&] {
            return AnimationReader(document, places, model, animation).read();
        }));
    }
}

}  // namespace hoarfrost::inline assets::gltf
