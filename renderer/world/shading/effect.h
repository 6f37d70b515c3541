#pragma once

#include <span>

#include "core/hash.h"
#include "scene/layer.h"
#include "world/shading/layer_context.h"
#include "world/shading/stack_builder.h"

namespace hoarfrost::inline world {

// An effect's SIMD code. Only the entry for the instruction set in use may be called.
struct CompiledKernel {
    std::string_view instruction_set;
    const LayerKernel& (*get)();
};

// A layer that the world can prepare for the kernel. Each folder of effects/ defines one.
class Effect : public Layer {
public:
    // Asks for the images that `prepare` will use, so that all are decoded together.
    virtual void request_textures(AssetLibrary& assets) const;
    // Adds its overlay, or its cut and surfaces, to what lies below.
    virtual void stack(StackBuilder& below) const { below.cover(); }
    // Sets `values`, and what it knows of its front, for a block of frames. It runs beside other layers'.
    virtual void prepare(const LayerContext& context, LayerData& data) const = 0;

    // What an anchored layer works out once, from its shape at rest and from values that take no keys.
    virtual std::shared_ptr<const void> plan(const RestShape& /*shape*/) const { return {}; }
    // For an anchored layer, once all layers are prepared.
    virtual void add_particles(const LayerContext& /*context*/, Particles& /*particles*/) const {}

    virtual bool is_anchored() const { return false; }
    // At most.
    virtual int particle_count() const { return 0; }
    // How many earlier frames its particles look back to.
    virtual int memory(float /*fps*/) const { return 0; }
    // Whether its glow is so bright and thin that the film must filter it as the view will show it.
    virtual bool has_hot_edges() const { return false; }
    // Whether `prepare` asks for points of the shape that the layer covers, as it stands.
    virtual bool is_fitted() const { return false; }
    // Whether it uncovers that shape's underside, which then counts towards its progress.
    virtual bool shows_underside() const { return false; }
    // Frames that disagree about a hole split their paths, so it shortens the blocks.
    virtual bool makes_holes() const { return false; }
    // Whether time alone changes its shape or gloss, so that no two frames can share their paths.
    virtual bool moves_paths() const { return false; }
    // If it changes with time even without keys, a hash of all that it then depends on.
    virtual std::optional<uint64_t> state_at(double /*frame*/, float /*fps*/) const { return {}; }

    const LayerKernel& kernel_for(std::string_view instruction_set) const;

    std::span<const CompiledKernel> kernels;
};

inline const Effect& effect_of(const LayerSpec& layer) { return static_cast<const Effect&>(*layer); }

}  // namespace hoarfrost::inline world
