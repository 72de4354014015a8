#pragma once

#include <filesystem>

#include "common/image.hpp"

namespace examples {

/// Reads a JPEG or PNG file, whatever its name, and turns it upright as its EXIF orientation says.
/// Samples are kept as stored, beside the gamma or profile that goes with them. Any kind of transparency becomes alpha.
/// Throws one line that names the file.
Image readImage(const std::filesystem::path& path);

/// Writes all of the file or nothing. Throws one line that names the file.
void writePng(const std::filesystem::path& path, const Image& image);

}  // namespace examples
