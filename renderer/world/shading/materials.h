#pragma once

#include "assets/library.h"
#include "kernel/data/frame_data.h"

namespace hoarfrost::inline world {

TextureSlot texture_slot(const TextureSpec& spec, TextureRole role, double frame, AssetLibrary& assets);

// The material with all that the spec gives laid over it.
Material with_overrides(Material material, const MaterialSpec& spec, double frame, AssetLibrary& assets);

Attributes attributes_of(const Primitive& primitive);

void scale_uvs(Material& material, vec2 scale);

// Sets data.media, and each surface's medium.
void number_media(FrameData& data);

}  // namespace hoarfrost::inline world
