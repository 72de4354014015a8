#pragma once

#include <array>
#include <cstdint>

#include "common/image.hpp"
#include "kcf/tracker.hpp"

namespace kcf::cli {

using Bgr = std::array<std::uint8_t, 3>;

inline constexpr Bgr tracked_colour{0, 255, 0};
inline constexpr Bgr lost_colour{0, 0, 255};
inline constexpr Bgr truth_colour{255, 160, 0};

/// Outlines `box`, turned clockwise by `degrees` about its centre, as far as it lies in the BGR `image`.
void drawBox(examples::Image& image, const Box& box, float degrees, Bgr colour);

}  // namespace kcf::cli
