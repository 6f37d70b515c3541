#include <cstddef>
#include <cstdint>
#include <string>

#include "core/error.h"
#include "scene/load.h"
#include "support/temp_folder.h"

// The input is a Godot material if it starts with '[', and else a shader.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace hoarfrost;
    static const testing::TempFolder folder;
    const std::string name = size > 0 && data[0] == '[' ? "a.tres" : "a.gdshader";
    folder.write(name, std::string(data, data + size));
    try {
        parse_scene("objects: [{shape: box, material: " + name + "}]", folder / "scene.yaml");
    } catch (const InputError&) {
        // Refusing is the right answer to most inputs.
    }
    return 0;
}
