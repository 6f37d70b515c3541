#pragma once

#include <OpenImageIO/imageio.h>

namespace hoarfrost::inline image {

// Call it before any use of OpenImageIO. Its own pools know nothing of affinity or TBB, so images are worked on side
// by side instead. Some distributions build it to print debugging lines.
inline void set_up_oiio() {
    [[maybe_unused]] static const bool done =
        OIIO::attribute("threads", 1) && OIIO::attribute("exr_threads", -1) && OIIO::attribute("debug", 0);
}

}  // namespace hoarfrost::inline image
