#pragma once

#include <cstdint>
#include <span>

#include "common/image.hpp"

namespace examples {

/// The EXIF orientation of an image that is stored as it is shown.
inline constexpr int upright = 1;

/// The orientation, 1 to 8, in EXIF data that starts at its TIFF header. Upright if it is absent or malformed.
int exifOrientation(std::span<const std::uint8_t> tiff);

/// The image as it is meant to be shown.
Image turnUpright(Image stored, int orientation);

}  // namespace examples
