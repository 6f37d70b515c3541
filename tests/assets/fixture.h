#pragma once

#include <gtest/gtest.h>

#include "assets/library.h"
#include "assets/pose.h"
#include "core/error.h"
#include "support/temp_folder.h"

namespace hoarfrost::testing {

// The bytes of an image file whose format is that of `name`. Defined with the image tests.
std::string encode_image(const std::string& name, int width, int channels, const std::vector<float>& values,
                         int bits = 8);

template <class Vector>
::testing::AssertionResult near(Vector actual, std::type_identity_t<Vector> expected, float tolerance = 1e-5f) {
    if (glm::distance(actual, expected) <= tolerance) return ::testing::AssertionSuccess();
    auto failure = ::testing::AssertionFailure() << "got";
    for (int i = 0; i < Vector::length(); ++i) failure << " " << actual[i];
    return failure;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

class Assets : public ::testing::Test {
protected:
    // Under a new name each time, because the library reads a file once.
    Path write(const std::string& name, std::string_view bytes) {
        return folder.write(std::to_string(++written_) + name, bytes);
    }

    template <class Asset>
    const Asset& decoded(const std::shared_ptr<const Asset>& asset) {
        library.decode();
        return *asset;
    }

    const Model& load(const std::string& name, std::string_view bytes, const ModelOptions& options = {}) {
        return decoded(library.model(write(name, bytes), options));
    }

    template <class Read>
    static void expect_error(const Read& read, const std::string& name, const std::string& cause) {
        try {
            read();
            ADD_FAILURE() << "no error for " << name << ": " << cause;
        } catch (const InputError& error) {
            EXPECT_PRED_FORMAT2(::testing::IsSubstring, name, error.what());
            EXPECT_PRED_FORMAT2(::testing::IsSubstring, cause, error.what());
        }
    }

    void expect_refused(const std::string& name, std::string_view bytes, const std::string& cause) {
        expect_error([&] { load(name, bytes); }, name, cause);
    }

    static const Primitive& first(const Model& model) { return model.meshes.at(0).primitives.at(0); }
    static const Material& first_material(const Model& model) { return model.materials.at(first(model).material); }

    // The corners of every triangle in model space, `seconds` into a clip or else at rest.
    static std::vector<vec3> corners(const Model& model, int clip = -1, double seconds = 0) {
        const Pose pose = pose_at(model, clip < 0 ? nullptr : &model.clips.at(clip), seconds);
        std::vector<vec3> points;
        Vertices posed;
        for (int node = 0; node < std::ssize(model.nodes); ++node) {
            if (model.nodes[node].mesh < 0) continue;
            for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
                deform(model, node, primitive, pose, posed);
                for (const uvec3 triangle : primitive.triangles) {
                    for (int i = 0; i < 3; ++i) points.push_back(posed.positions.at(triangle[i]));
                }
            }
        }
        return points;
    }

    TempFolder folder;
    AssetLibrary library;

private:
    int written_ = 0;
};

}  // namespace hoarfrost::testing
