#include "scene/reading/godot_resource.h"

#include "core/text.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline scene::reading {
namespace {

bool is_reference(const Node& value) { return value.is_list() && value.text.ends_with("Resource"); }

}  // namespace

GodotResource::GodotResource(Documents& documents, const Path& file, const SourceLocation& named_at)
    : documents_(&documents) {
    if (extension_of(file) == ".res" || extension_of(file) == ".material") {
        throw Diagnostic{named_at, "this is one of Godot's binary resources", "save it as a .tres file"};
    }
    const Source& source = documents.add_file(file, named_at);
    documents.spend(source.text.size() / 256, named_at);
    file_ = std::make_shared<GodotFile>(parse_godot_file(source));
    node_ = file_->resource;
    if (!node_.is_map()) throw Diagnostic{{&source}, "this Godot file has no [resource] section"};
}

Path GodotResource::file_of(const Node& reference) const {
    if (!is_reference(reference) || reference.text != "ExtResource") return {};
    const Node* path = file_->referred_to(reference).find("path");
    return resolve_resource(path != nullptr ? path->text : "", node_.place.source->folder);
}

GodotResource GodotResource::follow(const Node& reference) const {
    if (const Path file = file_of(reference); !file.empty()) {
        return {*documents_, read_input_path({Node::Kind::scalar, reference.place, file.string()}, reference.key),
                reference.place};
    }
    GodotResource inner = *this;
    inner.node_ = file_->referred_to(reference);
    return inner;
}

Node GodotResource::with_sources() const {
    Node texture = node_;
    for (Node& item : texture.edit_items()) {
        if (is_reference(item) && (item.key == "gradient" || item.key == "noise" || item.key == "color_ramp" ||
                                   item.key.starts_with("curve")))
            item.assign(follow(item).node_);
    }
    return texture;
}

Node GodotResource::resolved(const Node& value) const {
    Node result = value;
    if (!is_reference(value)) {
        if (!value.text.starts_with("Packed")) {
            for (Node& item : result.edit_items()) item = resolved(item);
        }
        return result;
    }
    try {
        const Path file = file_of(value);
        result.assign(is_image_file(file) ? Node(Node::Kind::scalar, value.place, file.string())
                                          : follow(value).with_sources());
    } catch (const Diagnostic& mistake) {
        result.assign({Node::Kind::unusable, mistake.place, mistake.message});
    }
    return result;
}

Node read_godot_texture(Documents& documents, const Path& file, const SourceLocation& named_at) {
    return GodotResource(documents, file, named_at).with_sources();
}

}  // namespace hoarfrost::inline scene::reading
