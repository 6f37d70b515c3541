#pragma once

#include <mutex>

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include "image/container.h"

namespace hoarfrost::inline image {

// Call it before any use of OpenImageIO. Its own pools know nothing of affinity or TBB, so images are worked on side
// by side instead. Some distributions build it to print debugging lines.
inline void set_up_oiio() {
    [[maybe_unused]] static const bool done =
        OIIO::attribute("threads", 1) && OIIO::attribute("exr_threads", -1) && OIIO::attribute("debug", 0);
}

// Reads the header, and leaves alpha as the file has it. Null if the bytes are no image.
inline std::unique_ptr<OIIO::ImageInput> open_image(const Path& name, OIIO::Filesystem::IOMemReader& bytes) {
    set_up_oiio();
    OIIO::ImageSpec config;
    config["oiio:UnassociatedAlpha"] = 1;
    const std::string_view all(reinterpret_cast<const char*>(bytes.buffer().data()), bytes.size());
    // OpenImageIO 2 adds to a table of its own, unguarded, while it reads metadata such as GIMP's.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    // ImageInput::open would first look for the name on the disk, and both take a '?' in it for options.
    auto input = OIIO::ImageInput::create(plain_image_name(name, all), true, &config, &bytes);
    OIIO::geterror();  // unread, it would be printed at exit
    return input;
}

}  // namespace hoarfrost::inline image
