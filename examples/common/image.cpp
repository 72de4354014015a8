#include "common/image.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

namespace examples {

Image::Image(int height, int width, int channelCount, int bitDepth)
    : rows(height), cols(width), channels(channelCount), bits(bitDepth) {
  if (rows <= 0 || cols <= 0 || channels < 1 || channels > 4 || (bits != 8 && bits != 16)) {
    throw std::invalid_argument("an image needs a positive size, 1 to 4 channels, and 8 or 16 bits");
  }
  if (std::int64_t{rows} * cols > max_pixels) {
    throw std::runtime_error(std::to_string(cols) + " x " + std::to_string(rows) + " is past the limit of " +
                             std::to_string(max_pixels) + " pixels");
  }
  bytes.resize(static_cast<std::size_t>(rows) * step());
}

int Image::sample(int y, int x, int channel) const {
  if (bits == 8) return pixel(y, x)[channel];
  std::uint16_t word = 0;
  std::memcpy(&word, pixel(y, x) + 2 * channel, sizeof(word));
  return word;
}

void Image::setSample(int y, int x, int channel, int value) {
  if (bits == 8) {
    pixel(y, x)[channel] = static_cast<std::uint8_t>(value);
  } else {
    const auto word = static_cast<std::uint16_t>(value);
    std::memcpy(pixel(y, x) + 2 * channel, &word, sizeof(word));
  }
}

namespace {

/// What each sample of `fromBits` becomes.
std::vector<int> sampleTable(int fromBits, int toBits, Levels levels) {
  if (fromBits == 8) levels = {0, 255};
  const std::int64_t white = (1 << toBits) - 1;
  const int span = levels.white - levels.black;
  std::vector<int> table(std::size_t{1} << fromBits);
  int sample = 0;
  for (int& entry : table) {
    entry = static_cast<int>((std::clamp(sample++ - levels.black, 0, span) * white + span / 2) / span);
  }
  return table;
}

}  // namespace

Image converted(Image image, int channels, int bits, Levels levels) {
  if (image.channels == channels && image.bits == bits && levels == Levels{}) return image;
  Image result(image.rows, image.cols, channels, bits);
  const std::vector<int> colours = sampleTable(image.bits, bits, levels);
  const std::vector<int> alphas = sampleTable(image.bits, bits, {});
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      const auto at = [&](int channel) { return static_cast<std::size_t>(image.sample(y, x, channel)); };
      for (int c = 0; c < (result.isGrey() ? 1 : 3); ++c)
        result.setSample(y, x, c, colours[at(image.isGrey() ? 0 : c)]);
      if (!result.hasAlpha()) continue;
      result.setSample(y, x, channels - 1, image.hasAlpha() ? alphas[at(image.channels - 1)] : alphas.back());
    }
  }
  result.colourSpace = std::move(image.colourSpace);
  // A profile is either for grey or for colour.
  std::erase_if(result.colourSpace,
                [&](const ColourChunk& chunk) { return chunk.name == "iCCP" && image.isGrey() != result.isGrey(); });
  return result;
}

std::string describe(const Image& image) {
  return std::to_string(image.cols) + " x " + std::to_string(image.rows) + (image.bits == 16 ? " 16-bit" : "") +
         (image.isGrey() ? " grey" : " colour") + (image.hasAlpha() ? " with alpha" : "");
}

}  // namespace examples
