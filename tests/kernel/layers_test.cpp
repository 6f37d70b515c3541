#include <gtest/gtest.h>

#include "effects/dissolve/formulas.h"
#include "effects/frost/formulas.h"
#include "kernel/reference_table.h"

namespace hoarfrost::HOARFROST_ISA {
namespace {

float lane(Float value) { return Floats(value)[lanes - 1]; }

TEST(Frost, HashIsExact) {
    const auto rows = read_table("frost_hash.csv");
    ASSERT_EQ(rows.size(), 300U);
    for (const Row& row : rows) {
        const Packet packet(rows, row);
        const Float hash = hash_of_keys(lattice_key(packet["x"]), lattice_key(packet["y"]), lattice_key(packet["z"]));
        ASSERT_EQ(packet.own(hash), row["hash"]);
    }
}

TEST(Frost, MatchesTheShader) {
    const auto rows = read_table("frost.csv");
    ASSERT_EQ(rows.size(), 1200U);
    for (const Row& row : rows) {
        FrostData layer{
            .scale = row["frost_scale"], .film_color = row.rgb("film_color"), .frost_color = row.rgb("frost_color")};
        layer.set_seed(static_cast<int>(row["seed"]));
        FrostFrame frame{.opacity = row["opacity"],
                         .film_opacity = row["film_opacity"],
                         .rim_only = row["rim_only"],
                         .ground_bias = row["ground_bias"],
                         .ground_height = row["ground_height"],
                         .emission = row["emission"],
                         .edge_glow_color = row.rgb("edge_glow_color")};
        frame.set_amount(row["frost_amount"]);
        const Packet packet(rows, row);
        const FrostPattern pattern(layer, packet.xyz("local_"));
        const FrostState state = frost_state(pattern, frame, packet["world_y"], packet["n_dot_v"]);
        SCOPED_TRACE(&row - rows.data());
        ASSERT_EQ(packet.own(state.alpha) == 0, row["out_discarded"] == 1);
        if (row["out_discarded"] == 1) continue;
        ASSERT_NEAR(packet.own(state.alpha), row["out_alpha"], 1e-3);
        ASSERT_NEAR(packet.own(pattern.roughness), row["out_roughness"], 1e-3);
        ASSERT_LT(packet.difference(pattern.albedo, row.rgb("out_albedo")), 1e-3);
        ASSERT_LT(packet.difference(state.emission, row.rgb("out_emission")), 1e-3);
    }
}

TEST(Dissolve, MatchesTheShader) {
    const auto rows = read_table("dissolve.csv");
    ASSERT_EQ(rows.size(), 600U);
    for (const Row& row : rows) {
        const DissolveData layer{.direction = row["up"] == 1 ? 1.0f : -1.0f};
        const DissolveFrame frame{row["offset"], row["borderHeight"], row["waveAmplitude"],
                                  dissolve_wavelengths(row["waveFrequency"], row["wavePhase"]), row["noiseInfluence"]};
        const Packet packet(rows, row);
        const Float threshold = dissolves_at(layer, frame, wavy_height(frame, packet.xyz("world_")), packet["noise_r"]);
        const uint32_t region = packet.own(dissolve_region(frame, threshold));
        SCOPED_TRACE(&row - rows.data());
        ASSERT_EQ((std::array{"blend", "border", "kept"})[region], row.cells.at("out_region"));
    }
}

TEST(Functions, MatchTheStandardLibrary) {
    for (int step = -2000; step <= 2000; ++step) {
        const float x = static_cast<float>(step) * 0.00731f;
        const double turn = 2 * std::numbers::pi;
        ASSERT_NEAR(lane(sin_turns(x)), std::sin(turn * x), 5e-7);
        ASSERT_NEAR(lane(atan2_turns(std::sin(x), std::cos(x))), std::atan2(std::sin(x), std::cos(x)) / turn, 1e-7);
        ASSERT_NEAR(lane(exp2(x)) / std::exp2(x), 1, 4e-6);
        ASSERT_NEAR(lane(log2(std::exp2(x))), x, 2e-6);
    }
    for (int byte = 0; byte < 256; ++byte) {
        const float encoded = static_cast<float>(byte) / 255;
        ASSERT_NEAR(lane(decode_srgb(encoded)), srgb_to_linear(encoded), 1e-5);
    }
}

}  // namespace
}  // namespace hoarfrost::HOARFROST_ISA
