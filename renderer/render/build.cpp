#include "render/build.h"

#include <algorithm>
#include <string_view>

#include "code_hash.h"
#include "core/hash.h"
#include "platform/libraries.h"

namespace hoarfrost::inline render {

std::string build_hash(bool with_denoiser) {
    static const Libraries libraries = loaded_libraries();
    Hash hash(HOARFROST_CODE_HASH);
    for (const auto& [name, id] : libraries) {
        // The hundreds of others change with every security update, and leave the picture alone.
        constexpr std::string_view shaping[] = {"libembree",  "libOpenImageIO", "libassimp", "libdraco",
                                                "libmeshopt", "libavif",        "libwebp"};
        const auto is_named = [&](std::string_view start) { return name.starts_with(start); };
        if (std::ranges::any_of(shaping, is_named) || (with_denoiser && is_named("libOpenImageDenoise_core"))) {
            hash.add(name, id);
        }
    }
    return hash.hex();
}

}  // namespace hoarfrost::inline render
