#include "assets/image_store.h"

#include <set>

#include <fmt/ranges.h>

#include "assets/checks.h"
#include "assets/image_reader.h"
#include "core/hash.h"
#include "core/parallel.h"
#include "core/text.h"
#include "platform/crash_guard.h"

namespace hoarfrost::inline assets {

std::shared_ptr<const Texture> ImageStore::add_texture(Source source, TextureRole role) {
    const auto texture = std::make_shared<Texture>();
    source.fill = [texture, role, name = source.name](std::string_view bytes) {
        // What stands until it is decoded, for any other model that shares it.
        texture->mistake = name + " cannot be decoded";
        *texture = decode_texture(bytes, name, role);
        texture->name = Path(name).filename().string();
    };
    undecoded_.push_back(std::move(source));
    return texture;
}

std::shared_ptr<const Texture> ImageStore::from_file(const Path& file, TextureRole role, const Path& model) {
    auto& texture = textures_[{file, role}];
    // A model's hash takes in even the textures that it shares.
    if (!texture || !model.empty()) unnoted_.push_back(file.string());
    if (!texture) texture = add_texture({model, file.string()}, role);
    return texture;
}

std::shared_ptr<const Texture> ImageStore::named(const std::string& name, TextureRole role, const Path& model,
                                                 const Path& library) {
    // Packs ship PNGs in place of the PSD or TGA files that their models were made with.
    for (const char* extension : {"", ".png", ".tga", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".dds", ".bmp"}) {
        const std::string candidate = *extension == '\0' ? name : Path(name).replace_extension(extension).string();
        for (const Path& holder : {library, model}) {
            const std::optional<Path> file = holder.empty() ? std::nullopt : files_.find(holder, candidate);
            if (file) return from_file(*file, role, model);
        }
    }
    const bool tiled = lower_case(name).contains("<udim>");
    return std::make_shared<Texture>(
        Texture{.mistake = fmt::format("{}: the texture '{}' {}, or give the object a 'material' in a scene file",
                                       model.string(), name,
                                       tiled ? "is a set of UDIM tiles, which are not supported; bake it to one image"
                                             : "is missing; put it beside the model")});
}

std::shared_ptr<const Texture> ImageStore::from_memory(std::string_view bytes, const std::string& name,
                                                       TextureRole role, const Path& model) {
    // By content, since each model of a pack embeds the same atlas.
    auto& texture = embedded_[{hash_text(bytes), role}];
    if (!texture) texture = add_texture({model, name, std::string(bytes)}, role);
    return texture;
}

std::shared_ptr<const Image> ImageStore::environment(const Path& file) {
    auto& known = environments_[file];
    if (known) return known;
    unnoted_.push_back(file.string());
    const auto image = std::make_shared<Image>();
    undecoded_.push_back({.name = file.string(), .fill = [image, file](std::string_view bytes) {
                              *image = decode_environment(bytes, file.string());
                          }});
    return known = image;
}

void ImageStore::note_uses() {
    const std::vector<std::string> used = std::exchange(unnoted_, {});

    std::vector<std::pair<const std::string, std::string>*> unread;
    for (const std::string& file : used) {
        if (const auto [entry, is_new] = hashes_.try_emplace(file); is_new) unread.push_back(&*entry);
    }
    for_each_index(unread.size(), 1, [&](size_t i) { unread[i]->second = hash_text(read_file(unread[i]->first)); });
    for (const std::string& file : used) files_.note(file, hashes_.at(file));
}

void ImageStore::decode() {
    note_uses();
    std::vector<Source> sources = std::exchange(undecoded_, {});
    std::vector<std::string> mistakes(sources.size());
    for_each_index(sources.size(), 1, [&](size_t i) {
        Source& source = sources[i];
        // Read again, from the system's cache, so that `verify` need not hold every file.
        const std::string bytes = source.bytes ? std::move(*source.bytes) : read_file(source.name);
        if (!source.bytes && hash_text(bytes) != hashes_.at(source.name)) {
            throw IoError(fmt::format("{} changed while the job was loading; run again", source.name));
        }
        try {
            const CrashGuard guard(source.name);
            source.fill(bytes);
        } catch (const InputError& error) {
            mistakes[i] = fmt::format("{}{}{}: {}", source.model.string(), source.model.empty() ? "" : ": ",
                                      source.name, error.what());
        }
    });
    std::erase(mistakes, "");
    if (!mistakes.empty()) refuse("{}", fmt::join(std::set(mistakes.begin(), mistakes.end()), "\n"));
}

}  // namespace hoarfrost::inline assets
