#include "common/orientation.hpp"

#include <algorithm>

namespace examples {

int exifOrientation(std::span<const std::uint8_t> tiff) {
  constexpr std::size_t header_size = 8;
  constexpr std::size_t entry_size = 12;
  constexpr std::size_t orientation_tag = 0x0112;
  constexpr std::size_t long_type = 4;
  if (tiff.size() < header_size) {
    return upright;
  }
  const bool bigEndian = tiff[0] == 'M';
  // Zero past the end, which is neither the tag nor an orientation.
  const auto number = [&](std::size_t offset, std::size_t size) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < size && offset + size <= tiff.size(); ++i) {
      value = value << 8 | tiff[offset + (bigEndian ? i : size - 1 - i)];
    }
    return value;
  };

  const std::size_t directory = number(4, 4);
  const std::size_t end = std::min(directory + 2 + number(directory, 2) * entry_size, tiff.size());
  for (std::size_t entry = directory + 2; entry < end; entry += entry_size) {
    if (number(entry, 2) == orientation_tag) {
      const auto orientation = number(entry + 8, number(entry + 2, 2) == long_type ? 4 : 2);
      return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : upright;
    }
  }
  return upright;
}

Image turnUpright(Image stored, int orientation) {
  if (orientation == upright) {
    return stored;
  }
  // First the stored image is mirrored, then its axes are swapped.
  const bool mirrorX = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool mirrorY = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool swapAxes = orientation >= 5;

  Image shown(swapAxes ? stored.cols : stored.rows, swapAxes ? stored.rows : stored.cols, stored.channels, stored.bits);
  shown.colourSpace = stored.colourSpace;
  shown.lostProfile = stored.lostProfile;
  for (int y = 0; y < stored.rows; ++y) {
    for (int x = 0; x < stored.cols; ++x) {
      const std::uint8_t* from = stored.pixel(mirrorY ? stored.rows - 1 - y : y, mirrorX ? stored.cols - 1 - x : x);
      std::copy_n(from, stored.pixelBytes(), shown.pixel(swapAxes ? x : y, swapAxes ? y : x));
    }
  }
  return shown;
}

}  // namespace examples
