#pragma once

#include <cstdio>
#include <span>
#include <string>

#include "common/image.hpp"

namespace examples {

/// The PNG half of readImage.
Image decodePng(std::FILE* file);

/// An ICC profile as PNG stores it.
ColourChunk iccChunk(std::span<const std::uint8_t> profile);

/// The bytes of a PNG file.
std::string encodePng(const Image& image);

}  // namespace examples
