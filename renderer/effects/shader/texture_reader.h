#pragma once

#include "effects/shader/interpreter.h"
#include "kernel/data/frame_data.h"
#include "kernel/texture.h"

namespace hoarfrost::HOARFROST_ISA {

// Does the steps that sample or measure a shader's textures, on a surface of this material.
class TextureReader {
public:
    TextureReader(const gdshader::ShaderData& shader, const Material& material, Float* registers)
        : shader_(shader), material_(material), registers_(registers) {}

    [[gnu::noinline]] void operator()(Op op, const Step* step, const Step* end) const {
        while (step != end) {
            const gdshader::SampledTexture& texture = shader_.textures[step->detail / 4];
            const TextureSlot& slot = slot_of(texture);
            const Step first = *step;
            if (op == Op::texture_size) {
                registers_[step++->to] = static_cast<float>(!slot                   ? 1
                                                            : first.detail % 4 == 0 ? slot.texture->width
                                                                                    : slot.texture->height);
            } else if (!slot) {
                registers_[step++->to] =
                    finished(texture.map, first.detail % 4,
                             texture.map == ModelMap::normal && first.detail % 4 < 2 ? 0.5f : 1.0f);
            } else {
                const Texels texels(slot, {{registers_[first.a], registers_[first.b]}, registers_[first.c]});
                const bool is_grey = texture.map == ModelMap::roughness || texture.map == ModelMap::metallic;
                for (; step != end && step->a == first.a && step->b == first.b && step->c == first.c &&
                       step->detail / 4 == first.detail / 4;
                     ++step) {
                    const int channel = step->detail % 4;
                    registers_[step->to] =
                        finished(texture.map, channel, texels.channel(is_grey ? slot.channel : channel));
                }
            }
        }
    }

private:
    using ModelMap = gdshader::ModelMap;

    const TextureSlot& slot_of(const gdshader::SampledTexture& texture) const {
        const TextureSlot* const slots[] = {&texture.slot,
                                            &material_.color_texture,
                                            &material_.emission_texture,
                                            &material_.normal_texture,
                                            &material_.roughness_texture,
                                            &material_.metallic_texture};
        return *slots[static_cast<int>(texture.map)];
    }

    // A model's map counts with its factor, so that a part without one keeps its look.
    HOARFROST_INLINE Float finished(ModelMap map, int channel, Float value) const {
        if (map == ModelMap::none) return value;
        if (channel == 3)
            return map == ModelMap::color && material_.alpha_mode != AlphaMode::opaque ? value * material_.opacity
                                                                                       : 1.0f;
        if (map == ModelMap::color) return value * (&material_.color.x)[channel];
        if (map == ModelMap::emission) return value * (&material_.emission.x)[channel];
        if (map == ModelMap::normal) return channel == 1 && material_.directx_normals ? 1.0f - value : value;
        if (map == ModelMap::metallic) return value * material_.metallic;
        return material_.glossiness ? 1.0f - value * material_.roughness : value * material_.roughness;
    }

    const gdshader::ShaderData& shader_;
    const Material& material_;
    Float* registers_;
};

}  // namespace hoarfrost::HOARFROST_ISA
