#pragma once

#include "scene/reading/godot_resource.h"

namespace hoarfrost::inline scene::reading {

// A VisualShader as the value of the key `shader`: its nodes' textures as `saved`, and `code` for its graph, unless the
// file has that already, as it does before Godot 4.6. Throws a Diagnostic.
Node read_visual_shader(Documents& documents, const GodotResource& shader);

}  // namespace hoarfrost::inline scene::reading
