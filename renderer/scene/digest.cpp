#include "scene/digest.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/hash.h"
#include "scene/walk.h"

namespace hoarfrost::inline scene {
namespace {

// The values of a spec for which writing the default out is not the same as leaving it unset, besides those whose
// row says so.
using Members = std::vector<const void*>;

Members telling_members(const auto& /*spec*/) { return {}; }
Members telling_members(const CameraSpec& camera) { return camera.from ? Members{&camera.fov} : Members{}; }
Members telling_members(const ObjectSpec& object) { return object.mesh ? Members{&object.size} : Members{}; }

Members telling_members(const Layer& layer) { return layer.telling_values(); }

Members telling_members(const MaterialSpec& material) {
    Members members{&material.alpha_cutoff, &material.attenuation_color, &material.attenuation_distance};
    // An unset factor of a texture is 1.
    if (material.color_texture) members.push_back(&material.color);
    if (material.emission_texture) members.push_back(&material.emission);
    if (material.metallic_texture || material.metallic_roughness_texture) members.push_back(&material.metallic);
    if (material.roughness_texture || material.metallic_roughness_texture) members.push_back(&material.roughness);
    return members;
}

// What the renderer asks of whole tracks, so that a key at one frame can change every other.
void add_traits(Hash& /*hash*/, const auto& /*spec*/) {}
void add_traits(Hash& hash, const ObjectSpec& object) {
    hash.add(object.moves(), object.size.moves(), object.visible.moves(), object.visible.ever(std::identity()));
}
void add_traits(Hash& hash, const NodeSpec& node) {
    hash.add(node.moves(), node.visible.moves(), node.visible.ever(std::identity()));
}
void add_traits(Hash& hash, const MaterialSpec& material) {
    hash.add(material.may_be_clear(), material.transmission.moves());
}

template <class T>
uint64_t hash_value(size_t place, const T& value) {
    // Adding zero turns -0 into 0, which is the same value in other bits.
    auto numbers = parts(value);
    for (float& number : numbers) number += 0.0f;
    return Hash(place, numbers).value();
}

// Hashes all that takes no keys, and hands the rest to on_track(parameter, track).
template <class OnTrack>
class Hasher {
public:
    Hash hash;

    Hasher(std::function<std::string(const Path&)> identify, OnTrack on_track)
        : identify_(std::move(identify)), on_track_(std::move(on_track)) {}

    template <class Spec>
    void enter(std::string_view name, const Spec& spec) {
        hash.add(name);
        add_traits(hash, spec);
        // An object's `materials` override the model's own with just what is given.
        sections_.push_back({std::is_same_v<Spec, MaterialSpec> && name == "materials", telling_members(spec)});
    }
    void leave() {
        hash.add('}');
        sections_.pop_back();
    }

    template <class T>
    void value(const Parameter& parameter, const T& value) {
        hash.add(parameter.name, value);
    }
    void value(const Parameter& parameter, const Path& file) { hash.add(parameter.name, identify_(file)); }

    template <class T>
    void value(const Parameter& parameter, const Animated<T>& track) {
        const Section& section = sections_.back();
        if (section.is_override || !parameter.unless_set.empty() || std::ranges::contains(section.telling, &track)) {
            hash.add(track.given);
        }
        on_track_(hash, parameter, track);
    }

private:
    struct Section {
        bool is_override;
        Members telling;
    };

    std::function<std::string(const Path&)> identify_;
    OnTrack on_track_;
    std::vector<Section> sections_;
};

uint64_t hash_with_keys(std::string_view name, const auto& spec) {
    Hasher hasher([](const Path& file) { return file.string(); },
                  [](Hash& hash, const Parameter& /*parameter*/, const auto& track) {
                      if (!track.moves()) return void(hash.add(hash_value(0, track.at(0))));
                      hash.add(track.repeat);
                      for (const auto& key : track.keys) {
                          hash.add(key.frame, hash_value(0, key.value), key.ease.handles, key.ease.step,
                                   key.ease.smooth);
                      }
                  });
    Walk(hasher).visit({name, ""}, spec);
    return hasher.hash.value();
}

}  // namespace

// Each value is hashed with its place and the hashes are summed, so that the constants need be summed only once.
SceneDigest::SceneDigest(const Scene& scene, const std::function<std::string(const Path&)>& identify) {
    size_t places = 0;
    Hasher hasher(identify, [&](Hash& /*hash*/, const Parameter& parameter, const auto& track) {
        constexpr std::array parts_by_cost{&FrameDigest::paths, &FrameDigest::weights, &FrameDigest::post};
        const auto part = parts_by_cost.at(static_cast<size_t>(parameter.cost));
        const size_t place = places++;
        if (track.moves()) {
            tracks_.push_back({part, [track, place](double frame) { return hash_value(place, track.at(frame)); },
                               track.keys.front().frame, track.keys.back().frame});
        } else {
            constants_.*part += hash_value(place, track.at(0));
        }
    });
    Walk(hasher).visit({"scene", ""}, scene);
    structure_ = hasher.hash.value();
}

FrameDigest SceneDigest::at(double frame) const {
    FrameDigest digest = constants_;
    for (const Track& track : tracks_) digest.*track.part += track.hash_at(frame);
    return digest;
}

FrameList SceneDigest::shareable_frames() const {
    double first = infinity, last = -infinity;
    for (const Track& track : tracks_) {
        if (track.part != &FrameDigest::weights) continue;
        first = std::min(first, std::floor(track.first_key));
        last = std::max(last, std::ceil(track.last_key));
    }
    if (first > last) return {};
    FrameList frames(static_cast<size_t>(std::min<double>(last - first + 1, max_frame_count)));
    std::iota(frames.begin(), frames.end(), static_cast<int>(std::clamp(first, -1e9, 1e9)));
    return frames;
}

uint64_t identity_of(const MaterialSpec& material, bool is_override) {
    return hash_with_keys(is_override ? "materials" : "material", material);
}

uint64_t identity_of(const OverlaySpec& overlay) { return hash_with_keys("overlay", overlay); }
uint64_t identity_of(const LayerSpec& layer) { return hash_with_keys("layer", layer); }

}  // namespace hoarfrost::inline scene
