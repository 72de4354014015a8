#pragma once

#include <cstdio>

#include "common/image.hpp"

namespace examples {

/// The JPEG half of readImage.
Image decodeJpeg(std::FILE* file);

}  // namespace examples
