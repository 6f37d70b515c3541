#pragma once

#include <atomic>

#include "platform/files.h"

namespace hoarfrost::inline godot {

// The folder of the project.godot above a file. Throws InputError if there is none, or it is Godot 3's.
Path project_of(const Path& file);

// Godot adds files to a project that it opens, and scripts may write to theirs, so it is given a copy. Links
// would let it write through.
void copy_project(const Path& project, const Path& copy, const std::atomic<bool>& stop);

// Sends the calls whose values a Godot without a window would forget to stand_ins.gd. Lines keep their numbers.
std::string with_stand_ins(std::string script);

}  // namespace hoarfrost::inline godot
