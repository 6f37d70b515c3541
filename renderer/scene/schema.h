#pragma once

#include <string>

namespace hoarfrost::inline scene {

// docs/scene.schema.json, for editors. It knows each key by its documented spelling only.
std::string json_schema();

// docs/scene-reference.md.
std::string reference_page();

}  // namespace hoarfrost::inline scene
