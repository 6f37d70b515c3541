#pragma once

#include "scene/load.h"
#include "scene/reading/documents.h"

namespace hoarfrost::inline scene::reading {

// Fills a Scene from the documents' root by way of the tables. Mistakes go to the documents' report.
Scene read_scene(Documents& documents, const Overrides& overrides);

}  // namespace hoarfrost::inline scene::reading
