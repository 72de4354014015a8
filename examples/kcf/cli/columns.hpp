// The line that names the columns of a truth file.
#pragma once

#include <string_view>
#include <vector>

namespace kcf::cli {

/// For a line above the first row, and its fields. Throws if it names columns that may be anything but x,y,w,h or the
/// corners of a polygon. A title passes.
void checkColumnNames(std::string_view line, const std::vector<std::string_view>& fields);

}  // namespace kcf::cli
