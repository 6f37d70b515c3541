#include <cstddef>
#include <cstdint>
#include <string>

#include "core/error.h"
#include "scene/digest.h"
#include "scene/load.h"
#include "support/temp_folder.h"

// The input is a scene. Each \1 byte starts a --set option, and what follows a \2 byte is the file a.tres.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace hoarfrost;
    static const testing::TempFolder folder;
    std::string text(data, data + size);
    const auto cut_after = [&](char mark) {
        const size_t at = text.rfind(mark);
        std::string tail = at == std::string::npos ? "" : text.substr(at + 1);
        text = text.substr(0, at);
        return tail;
    };
    folder.write("a.tres", cut_after('\2'));
    Overrides overrides;
    while (text.contains('\1')) overrides.settings.push_back(cut_after('\1'));
    try {
        const Scene scene = parse_scene(text, folder / "scene.yaml", overrides);
        SceneDigest(scene, [](const Path& file) { return file.string(); }).at(scene.frames.back());
        apply_settings(text, folder / "scene.yaml", overrides.settings);
    } catch (const InputError&) {
        // Refusing is the right answer to most inputs.
    }
    return 0;
}
