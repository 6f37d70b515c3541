#pragma once

#include "scene/reading/documents.h"
#include "scene/reading/godot_file.h"

namespace hoarfrost::inline scene::reading {

// A section of a .tres file, from which references can be followed into that file and others. Throws Diagnostics.
class GodotResource {
public:
    // The file's main resource.
    GodotResource(Documents& documents, const Path& file, const SourceLocation& named_at);

    const Node& node() const { return node_; }
    const std::string& type() const { return node_.text; }

    // The file that an ExtResource names; empty for any other value.
    Path file_of(const Node& reference) const;
    GodotResource follow(const Node& reference) const;
    // The value with each reference replaced: by an image's path, or by a texture's section with its gradient, curves
    // or noise. What cannot be followed is `unusable`, since a shader may never read it.
    Node resolved(const Node& value) const;
    Node with_sources() const;

private:
    Documents* documents_;
    std::shared_ptr<const GodotFile> file_;
    Node node_;
};

}  // namespace hoarfrost::inline scene::reading
