#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace examples {

/// The largest image that the examples accept: 16,384 x 16,384, or any other shape of that area.
inline constexpr std::int64_t max_pixels = std::int64_t{1} << 28;

/// One of PNG's chunks that say which colours the samples stand for, such as iCCP or gAMA.
struct ColourChunk {
  std::string name;
  std::vector<std::uint8_t> data;

  bool operator==(const ColourChunk&) const = default;
};

/// A packed image of 8 or 16 bits, with 1 (grey), 2 (grey and alpha), 3 (BGR) or 4 (BGRA) channels.
struct Image {
  Image() = default;
  /// Black. Throws past max_pixels, before anything is allocated.
  Image(int height, int width, int channelCount, int bitDepth = 8);

  bool isGrey() const { return channels <= 2; }
  bool hasAlpha() const { return channels % 2 == 0; }
  std::size_t pixelBytes() const { return static_cast<std::size_t>(channels * bits / 8); }
  std::size_t step() const { return static_cast<std::size_t>(cols) * pixelBytes(); }
  std::uint8_t* pixel(int y, int x) { return bytes.data() + offset(y, x); }
  const std::uint8_t* pixel(int y, int x) const { return bytes.data() + offset(y, x); }

  int sample(int y, int x, int channel) const;
  void setSample(int y, int x, int channel, int value);

  bool operator==(const Image&) const = default;

  int rows = 0;
  int cols = 0;
  int channels = 0;
  int bits = 8;
  /// In the machine's byte order.
  std::vector<std::uint8_t> bytes;
  std::vector<ColourChunk> colourSpace;
  /// The file was CMYK with a profile, so these colours are only an estimate.
  bool lostProfile = false;

 private:
  std::size_t offset(int y, int x) const {
    return static_cast<std::size_t>(y) * step() + static_cast<std::size_t>(x) * pixelBytes();
  }
};

/// The samples of a 16-bit image that stand for black and for white.
struct Levels {
  int black = 0;
  int white = 65535;

  bool operator==(const Levels&) const = default;
};

/// Grey is taken as B = G = R, and back. A new alpha is opaque, and one that has no place is dropped.
Image converted(Image image, int channels, int bits, Levels levels = {});

/// For example "640 x 480 colour", width first.
std::string describe(const Image& image);

}  // namespace examples
