#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/error.h"
#include "effects/dissolve/dissolve.h"
#include "effects/frost/frost.h"
#include "scene/digest.h"
#include "scene/load.h"
#include "scene/settings_text.h"
#include "support/temp_folder.h"

namespace hoarfrost::testing {

// Reads scenes as if from scenes/shot.yaml in a fresh folder.
class SceneTest : public ::testing::Test {
protected:
    SceneTest() {
        for (const char* name : {"scenes/crate.glb", "scenes/wood.png", "scenes/sky.hdr"}) folder.write(name, "");
    }

    Path file() const { return folder / "scenes/shot.yaml"; }

    Scene read(const std::string& yaml, const std::vector<std::string>& settings = {}) const {
        return parse_scene(yaml, file(), {settings});
    }

    static std::string canonical(const Scene& scene) { return settings_text(scene); }
    static SceneDigest digest(const Scene& scene) {
        return {scene, [](const Path& path) { return path.string(); }};
    }

    void expect_same(const std::string& yaml, const std::string& plain,
                     const std::vector<std::string>& settings = {}) const {
        EXPECT_EQ(canonical(read(yaml, settings)), canonical(read(plain))) << yaml;
    }

    std::string errors(const std::string& yaml, const Overrides& overrides = {}) const {
        try {
            parse_scene(yaml, file(), overrides);
        } catch (const InputError& error) {
            return error.what();
        }
        return "";
    }

    void expect_error(const std::string& yaml, const std::string& words, const Overrides& overrides = {}) const {
        const std::string text = errors(yaml, overrides);
        EXPECT_NE(text.find(words), std::string::npos)
            << yaml.substr(0, 300) << "\nwanted: " << words << "\ngot: " << text;
    }

    static std::string box(const std::string& keys) { return "objects: [{shape: box, " + keys + "}]\n"; }
    static std::string layer(const std::string& text) { return box("layers: [" + text + "]"); }

    template <class Type>
    static const Type& as(const LayerSpec& layer) {
        return dynamic_cast<const Type&>(*layer);
    }

    TempFolder folder;
};

}  // namespace hoarfrost::testing
