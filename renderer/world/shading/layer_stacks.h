#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/hash.h"
#include "kernel/film.h"
#include "world/geometry/particle_scene.h"
#include "world/shading/surface_effect.h"

namespace hoarfrost::inline world {

// Works out each instance's material and layer stack, and flattens them for the kernel.
class LayerStacks {
public:
    LayerStacks(const SceneGraph& graph, AssetLibrary& assets);

    uint32_t stack_of(size_t instance) const { return instance_stacks_[instance]; }
    uint32_t matte_of(size_t instance) const { return instance_mattes_[instance]; }
    bool has_unlit() const { return has_unlit_; }
    // In every frame.
    bool is_invisible(size_t instance) const { return invisible_[instance_stacks_[instance]]; }
    const std::vector<MatteName>& matte_names() const { return matte_names_; }

    // Of all that a picture owes to how layers are fitted and layer stacks shared, beyond its own frame's values.
    uint64_t structure() const { return structure_.value(); }

    // Sets data.stacks and data.surfaces.
    void update_surfaces(double frame, FrameData& data) const;
    bool has_particles() const { return has_particles_; }
    bool filters_highlights() const { return filters_highlights_; }

    // Samples and plans for the layers that ask. It must come before the two below.
    void study_shapes(const RestScene& rest, std::string_view instruction_set);
    // Sets data.layers.
    void update_layers(const PlacedBlock& block, FrameData& data) const;
    std::vector<LayerParticles> particles(const PlacedBlock& block) const;

private:
    struct UsedLayer {
        const Effect* effect;
        int pass;
        Covered covered;
        const LayerKernel* kernel = nullptr;
    };

    // Compared by value, so that equal materials on separate objects are one.
    struct MaterialRef {
        const MaterialSpec* spec;
        uint64_t identity;

        bool operator==(const MaterialRef& other) const { return identity == other.identity; }
        std::strong_ordering operator<=>(const MaterialRef& other) const { return identity <=> other.identity; }
    };

    // Instances with equal recipes share a layer stack, and so fill the same packets.
    struct Recipe {
        const Material* own = nullptr;
        std::vector<MaterialRef> specs;
        std::vector<StackBuilder::Entry> entries;
        Attributes attributes;
        std::optional<NormalFormat> normal_format;
        std::optional<bool> nearest;
        Shell shell = Shell::none;
        const ObjectSpec* catcher = nullptr;
        const SceneObject* player = nullptr;  // if its clip changes `own`
        bool clip_transmits = false;
        int shader = -1;  // the layer that takes the material's place
        bool is_shell = false, reads_model = false;
        bool casts_shadows = true;

        auto operator<=>(const Recipe&) const = default;
    };

    struct Lookups;
    Recipe recipe_for(int instance_index, Lookups& lookups);
    int use_layer(const LayerSpec& layer, int owner, int instance, Lookups& lookups);
    void require_room(const Recipe& recipe, const ObjectSpec& spec) const;
    Surface base_surface(const Recipe& recipe, double frame) const;
    const SurfaceEffect::Traits& traits_of(const Recipe& recipe) const;
    void plan_samples();
    void count_particles();
    LayerStack flatten(const Recipe& recipe, double frame, std::vector<Surface>& surfaces) const;

    const SceneGraph& graph_;
    AssetLibrary& assets_;
    std::vector<Recipe> recipes_;
    std::vector<bool> invisible_;
    bool has_unlit_ = false, has_particles_ = false, filters_highlights_ = false;
    std::vector<UsedLayer> layers_;
    std::vector<uint32_t> instance_stacks_, instance_mattes_;
    std::vector<MatteName> matte_names_;
    Hash structure_;

    // Layers over equal shapes share one.
    struct SampledShape {
        CoveredShape shape;
        size_t by_area;
        CoveredShape::Samples samples;
    };
    std::deque<SampledShape> sampled_;
};

}  // namespace hoarfrost::inline world
