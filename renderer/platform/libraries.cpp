#include "platform/libraries.h"

#include <link.h>

#include <span>

#include "core/path.h"

namespace hoarfrost::inline platform {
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

}  // namespace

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

}  // namespace hoarfrost::inline platform
