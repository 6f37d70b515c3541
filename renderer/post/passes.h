#pragma once

#include <set>
#include <vector>

#include "kernel/film.h"
#include "post/picture.h"

namespace hoarfrost::inline post {

// Which of a Film's planes a job needs.
struct FilmPlanes {
    bool direct = false, emission = false, guides = false, catcher = false, unlit = false, central = false,
         mattes = false;
    std::vector<int> layer_passes;  // in rising order

    FilmPlanes(const std::set<Pass>& passes, bool denoised, bool has_catcher, bool has_unlit, bool filters_highlights);

    size_t bytes_per_pixel() const;
    Film blank(ivec2 size) const;
};

int channel_count(Pass pass);

PassImage extract_pass(const Film& film, Pass pass, const std::vector<MatteName>& matte_names);

}  // namespace hoarfrost::inline post
