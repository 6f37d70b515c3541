#include "world/shading/effect.h"

#include <algorithm>

#include "world/shading/materials.h"

namespace hoarfrost::inline world {

void Effect::request_textures(AssetLibrary& assets) const {
    for_each_setting([&]<class T>(const Parameter& /*parameter*/, const T& value) {
        if constexpr (std::is_same_v<T, std::optional<TextureSpec>>) {
            if (value) texture_slot(*value, TextureRole::data, 1, assets);
        }
    });
}

const LayerKernel& Effect::kernel_for(std::string_view instruction_set) const {
    return std::ranges::find(kernels, instruction_set, &CompiledKernel::instruction_set)->get();
}

}  // namespace hoarfrost::inline world
