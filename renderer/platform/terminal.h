#pragma once

#include <string_view>

namespace hoarfrost::inline platform {

// Throws IoError if it cannot. A reader that has had enough, as `head` has, is no failure.
void write_stdout(std::string_view text);

// A reader that has gone away is no reason to stop rendering, so failure is ignored.
void write_stderr(std::string_view text);

// Whether stderr is a terminal on which a line can be written over.
bool stderr_is_interactive();
int stderr_columns();

}  // namespace hoarfrost::inline platform
