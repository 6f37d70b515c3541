#pragma once

#include <string>
#include <vector>

#include "post/picture.h"

namespace hoarfrost::inline output {

struct SheetCell {
    Picture picture;
    std::string label;
};

// Throws what contact_sheet would for this label.
void check_label(const std::string& label);

// The pictures in a grid, each above its label, for write_still. They may differ in size.
Picture contact_sheet(const std::vector<SheetCell>& cells);

}  // namespace hoarfrost::inline output
