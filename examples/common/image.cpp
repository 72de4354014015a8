#include "common/image.hpp"

#include <stdexcept>
#include <string>

namespace examples {

Image::Image(int height, int width, int channelCount) : rows(height), cols(width), channels(channelCount) {
  if (rows <= 0 || cols <= 0 || (channels != 1 && channels != 3 && channels != 4)) {
    throw std::invalid_argument("an image needs a positive size and 1, 3 or 4 channels");
  }
  if (std::int64_t{rows} * cols > max_pixels) {
    throw std::runtime_error(std::to_string(cols) + " x " + std::to_string(rows) + " is past the limit of " +
                             std::to_string(max_pixels) + " pixels");
  }
  bytes.resize(static_cast<std::size_t>(rows) * step());
}

std::string describe(const Image& image) {
  return std::to_string(image.cols) + " x " + std::to_string(image.rows) + (image.channels == 1 ? " grey" : " colour") +
         (image.channels == 4 ? " with alpha" : "");
}

}  // namespace examples
