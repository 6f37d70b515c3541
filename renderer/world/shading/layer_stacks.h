#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/hash.h"
#include "kernel/film.h"
#include "world/shading/layers.h"

namespace hoarfrost {

// Works out each piece's material and layer stack, and flattens them for the kernel.
class Shaders {
public:
    Shaders(const Cast& cast, AssetLibrary& assets);

    uint32_t shader_of(size_t piece) const { return piece_shaders_[piece]; }
    uint32_t matte_of(size_t piece) const { return piece_mattes_[piece]; }
    bool has_unlit() const { return has_unlit_; }
    // In every frame.
    bool is_invisible(size_t piece) const { return invisible_[piece_shaders_[piece]]; }
    const std::vector<MatteName>& matte_names() const { return matte_names_; }

    // Of all that a picture owes to how layers are fitted and shaders shared, beyond its own frame's values.
    uint64_t structure() const { return structure_.value(); }

    // Sets data.shaders and data.surfaces.
    void update_surfaces(double frame, FrameData& data) const;
    // Sets data.frosts and data.dissolves.
    void update_layers(const LayerContext& context, FrameData& data);

private:
    template <class Spec>
    struct Layer {
        const Spec* spec;
        LayerFit fit;
    };

    // A frost, or a dissolve and the frosts of its blend material.
    struct StackEntry {
        int frost = -1;
        int dissolve = -1;
        std::vector<int> blend_frosts;

        auto operator<=>(const StackEntry&) const = default;
    };

    // Compared by value, so that equal materials on separate objects are one.
    struct MaterialRef {
        const MaterialSpec* spec;
        uint64_t identity;

        bool operator==(const MaterialRef& other) const { return identity == other.identity; }
        std::strong_ordering operator<=>(const MaterialRef& other) const { return identity <=> other.identity; }
    };

    // Pieces with equal recipes share a shader, and so fill the same packets.
    struct Recipe {
        const Material* own = nullptr;
        std::vector<MaterialRef> specs;
        std::vector<StackEntry> stack;
        Attributes attributes;
        std::optional<NormalFormat> normal_format;
        std::optional<bool> nearest;
        Shell shell = Shell::none;
        const ObjectSpec* catcher = nullptr;
        const Actor* player = nullptr;  // if its clip changes `own`
        bool clip_transmits = false;

        auto operator<=>(const Recipe&) const = default;
    };

    struct Lookups;
    Recipe recipe_for(int piece_index, Lookups& lookups);
    void stack_layers(const std::vector<LayerSpec>& layers, int owner, int piece, Lookups& lookups,
                      std::vector<StackEntry>& stack);
    void plan_samples();
    Shader flatten(const Recipe& recipe, double frame, std::vector<Surface>& surfaces) const;

    const Cast& cast_;
    AssetLibrary& assets_;
    std::vector<Recipe> recipes_;
    std::vector<bool> invisible_;
    bool has_unlit_ = false;
    std::vector<Layer<FrostSpec>> frosts_;
    std::vector<Layer<DissolveSpec>> dissolves_;
    std::vector<uint32_t> piece_shaders_, piece_mattes_;
    std::vector<MatteName> matte_names_;
    Hash structure_;

    // Layers over equal shapes share one. It is sampled at the first update.
    struct SampledShape {
        CoveredShape shape;
        size_t by_area;
        CoveredShape::Samples samples;
    };
    std::deque<SampledShape> sampled_;
};

}  // namespace hoarfrost
