#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernel/film.h"
#include "post/picture.h"

namespace hoarfrost::inline post {

// MurmurHash3's 32-bit x86 variant with seed 0, which Cryptomatte prescribes.
uint32_t murmur_hash(std::string_view text);

// A Cryptomatte layer of six ranks. `names` gives the name for each matte id; ids with one name are merged.
PassImage cryptomatte(const Grid<Mattes>& mattes, const std::string& layer, const std::vector<std::string>& names);

}  // namespace hoarfrost::inline post
