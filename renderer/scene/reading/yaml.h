#pragma once

#include <functional>
#include <string>

#include "scene/reading/node.h"

namespace hoarfrost::inline scene::reading {

// Reads the source from byte `start`, with aliases and `<<` written out. Bad syntax stops the report.
// The text of a UTF-16 source is dropped, because places do not count its bytes.
Node parse_yaml(Source& source, Report& report, int start = 0);

std::string emit_yaml(const Node& root, const std::function<std::string(const Node&)>& scalar_text);

}  // namespace hoarfrost::inline scene::reading
