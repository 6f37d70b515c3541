#pragma once

#include <string>
#include <vector>

#include "output/image/pixels.h"

namespace hoarfrost::inline output {

struct SheetCell {
    Frame picture;
    std::string label;
};

// Throws what contact_sheet would for this label.
void check_label(const std::string& label);

// The pictures in a grid, each above its label. They may differ in size. The sheet is opaque.
Frame contact_sheet(const std::vector<SheetCell>& cells);

}  // namespace hoarfrost::inline output
