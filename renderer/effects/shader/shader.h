#pragma once

#include "effects/shader/compile.h"
#include "world/shading/surface_effect.h"

namespace hoarfrost::gdshader {

// A user's own Godot shader, as a material or a layer.
class Shader : public SurfaceEffect {
public:
    std::vector<Setting> settings() override;
    void load(reading::Documents& documents, const reading::Node& map, bool is_material) override;
    std::vector<Parameter> uniforms() const override;

    void request_textures(AssetLibrary& assets) const override;
    void stack(StackBuilder& below) const override { below.cover(compiled_.glows); }
    void prepare(const LayerContext& context, LayerData& data) const override;
    std::shared_ptr<const void> values_at(const Moment& moment) const override;

    bool makes_holes() const override { return makes_holes_; }
    bool moves_paths() const override { return compiled_.steering.contains(in_time); }
    std::optional<uint64_t> state_at(double frame, float fps) const override;

private:
    struct Declared {
        std::string name;
        vec2 range;
    };

    float time_at(double frame, float fps) const;
    BoundProgram bound(const Program& program, const Moment& moment) const;
    std::vector<float> uniform_inputs(const Moment& moment, double frame) const;

    std::string identity_;  // a hash of all that takes no keys
    std::vector<Declared> declared_;
    Animated<float> time_;  // the scene's, if it gives one and the shader reads it
    Uniforms uniforms_;
    Compiled compiled_;
    bool makes_holes_ = false, adds_ = false;
};

}  // namespace hoarfrost::gdshader
