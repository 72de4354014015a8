// Files for the examples' tests, written with libjpeg and libpng directly.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/image.hpp"

namespace examples::test {

/// A temporary folder that is removed with its contents.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string operator/(const std::string& name) const { return path_ / name; }
  /// Returns the new file's path.
  std::string write(const std::string& name, const std::string& contents) const;
  std::string read(const std::string& name) const;
  /// Sorted.
  std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

Image noise(int rows, int cols, int channels, int bits = 8);

/// Row by row.
std::vector<int> samplesOf(const Image& image);

/// The largest difference between samples. Requires equal shapes.
int maxDifference(const Image& actual, const Image& expected);

/// EXIF data, from its TIFF header on, with another tag before the orientation.
std::string exifData(int orientation, bool bigEndian);

/// An ICC profile with no tags, for "RGB ", "GRAY" or "CMYK". It is too long for one of a JPEG's markers.
std::string iccProfile(const std::string& space);

/// The profile that libpng finds in a file.
std::string profileInPng(const std::string& path);

struct JpegOptions {
  bool progressive = false;
  bool subsampled = false;
  bool ycck = false;
  std::string profile{};
  std::string exif{};
};

/// At the best quality. Four channels are taken for inverted CMYK.
std::string jpegFile(const Image& image, const JpegOptions& options = {});

struct PngOptions {
  int colorType = 0;
  int bitDepth = 8;
  bool interlaced = false;
  std::optional<double> gamma{};
  std::vector<std::uint8_t> paletteRgb{};
  std::vector<std::uint8_t> paletteAlpha{};
  std::optional<std::uint16_t> transparentLevel{};
  std::string exif{};
};

/// `samples` are in the file's order, one to an element whatever the bit depth.
std::string pngFile(int rows, int cols, const std::vector<int>& samples, const PngOptions& options);

/// A PNG file that claims a size, but stops where its pixels would begin.
std::string pngHeader(unsigned rows, unsigned cols);

}  // namespace examples::test
