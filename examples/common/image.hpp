#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace examples {

/// The largest image that the examples accept: 16,384 x 16,384, or any other shape of that area.
inline constexpr std::int64_t max_pixels = std::int64_t{1} << 28;

/// A packed 8-bit image with 1 (grey), 3 (BGR) or 4 (BGRA) channels.
struct Image {
  Image() = default;
  /// Black. Throws past max_pixels, before anything is allocated.
  Image(int height, int width, int channelCount);

  std::size_t step() const { return static_cast<std::size_t>(cols) * static_cast<std::size_t>(channels); }
  std::uint8_t* pixel(int y, int x) { return bytes.data() + offset(y, x); }
  const std::uint8_t* pixel(int y, int x) const { return bytes.data() + offset(y, x); }

  bool operator==(const Image&) const = default;

  int rows = 0;
  int cols = 0;
  int channels = 0;
  std::vector<std::uint8_t> bytes;

 private:
  std::size_t offset(int y, int x) const {
    return static_cast<std::size_t>(y) * step() + static_cast<std::size_t>(x) * static_cast<std::size_t>(channels);
  }
};

/// For example "640 x 480 colour", width first.
std::string describe(const Image& image);

}  // namespace examples
