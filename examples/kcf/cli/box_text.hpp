// Boxes as text. Coordinates are kept as written, whatever their origin.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kcf/tracker.hpp"

namespace kcf::cli {

/// A box a frame, or none where the target is absent.
using Truth = std::vector<std::optional<Box>>;

inline constexpr int max_coordinate = 10'000'000;

/// Reads a row a frame: x,y,w,h, or a polygon or mask, which becomes its upright box. The first box is always
/// present. Has the limits of text.hpp. Throws one line that gives `name` and the line.
Truth parseTruth(std::string_view text, const std::string& name);

/// Reads one such row, which must be a box with an area. Throws one line that gives `name`.
Box parseBox(std::string_view text, const std::string& name);

/// "x,y,w,h", to a thousandth of a pixel.
std::string formatBox(const Box& box);

}  // namespace kcf::cli
