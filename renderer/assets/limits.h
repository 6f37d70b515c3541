#pragma once

#include <cstddef>

namespace hoarfrost::inline assets {

// docs/models.md states these.
inline constexpr int max_texture_side = 32768;
inline constexpr size_t max_texture_pixels = size_t{1} << 28;
inline constexpr size_t max_elements = 600'000'000;  // vertices or indices in one mesh
inline constexpr float max_coordinate = 1e12f;
inline constexpr int max_json_depth = 64;
inline constexpr size_t max_game_triangles = 1'000'000;  // in a model that is searched for shells and decals
inline constexpr size_t max_concave_corners = 20'000;
inline constexpr size_t max_sampled_keys = 10'000'000;  // in all the takes of an FBX file

// A model may decode to this many bytes, plus max_expansion for each byte of its files.
inline constexpr size_t free_decoded_bytes = size_t{256} << 20;
inline constexpr size_t max_expansion = 1024;

}  // namespace hoarfrost::inline assets
