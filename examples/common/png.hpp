#pragma once

#include <cstdio>
#include <string>

#include "common/image.hpp"

namespace examples {

/// The PNG half of readImage.
Image decodePng(std::FILE* file);

/// The bytes of a PNG file.
std::string encodePng(const Image& image);

}  // namespace examples
