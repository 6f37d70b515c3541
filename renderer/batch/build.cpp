#include "batch/build.h"

#include <link.h>

#include <algorithm>
#include <map>
#include <span>
#include <string_view>

#include "code_hash.h"
#include "core/files.h"
#include "core/hash.h"

namespace hoarfrost {
namespace {

// The linker's hash of a library's content, if it wrote one.
std::string build_id(const dl_phdr_info& library) {
    for (const ElfW(Phdr) & segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
        if (segment.p_type != PT_NOTE) continue;
        const auto padded = [&](size_t size) {
            return (size + segment.p_align - 1) / segment.p_align * segment.p_align;
        };
        const char* const notes = reinterpret_cast<const char*>(library.dlpi_addr + segment.p_vaddr);
        for (size_t at = 0; at < segment.p_memsz;) {
            const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
            at += padded(sizeof note + note.n_namesz);
            if (note.n_type == NT_GNU_BUILD_ID) return {notes + at, note.n_descsz};
            at += padded(note.n_descsz);
        }
    }
    return "";
}

using Libraries = std::map<std::string, std::string>;

// By file name.
Libraries loaded_libraries() {
    Libraries libraries;
    dl_iterate_phdr(
        [](dl_phdr_info* library, size_t /*size*/, void* found) {
            (*static_cast<Libraries*>(found))[Path(library->dlpi_name).filename()] = build_id(*library);
            return 0;
        },
        &libraries);
    return libraries;
}

}  // namespace

std::string version() { return HOARFROST_VERSION; }

std::string build_hash(bool with_denoiser) {
    static const Libraries libraries = loaded_libraries();
    Hash hash(HOARFROST_CODE_HASH);
    for (const auto& [name, id] : libraries) {
        // The hundreds of others change with every security update, and leave the picture alone.
        constexpr std::string_view shaping[] = {"libembree", "libOpenImageIO", "libassimp", "libdraco", "libmeshopt"};
        const auto is_named = [&name = name](std::string_view start) { return name.starts_with(start); };
        if (std::ranges::any_of(shaping, is_named) || (with_denoiser && is_named("libOpenImageDenoise_core"))) {
            hash.add(name, id);
        }
    }
    return hash.hex();
}

}  // namespace hoarfrost
