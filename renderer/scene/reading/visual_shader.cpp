#include "scene/reading/visual_shader.h"
namespace hoarfrost::inline scene::reading {
Node read_visual_shader(Documents&, const GodotResource& shader) { return Node(Node::Kind::map, shader.node().place); }
}
