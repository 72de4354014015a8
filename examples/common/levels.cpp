#include "common/levels.hpp"

#include <algorithm>
#include <iostream>
#include <numeric>
#include <utility>

namespace examples {
namespace {

/// Widening 8 bits to 16 repeats each byte.
bool hasOnly8Bits(const Image& image) {
  for (std::size_t i = 0; image.bits == 16 && i < image.bytes.size(); i += 2) {
    if (image.bytes[i] != image.bytes[i + 1]) return false;
  }
  return true;
}

}  // namespace

Levels usedLevels(const Image& image, const std::vector<gpuprim::Rect>& regions, double outliers) {
  if (hasOnly8Bits(image)) return {};
  std::vector<std::int64_t> counts(Levels{}.white + 1);
  for (const gpuprim::Rect& region : regions) {
    for (int y = std::max(region.y, 0); y < std::min(region.y + region.height, image.rows); ++y) {
      for (int x = std::max(region.x, 0); x < std::min(region.x + region.width, image.cols); ++x) {
        for (int c = 0; c < (image.isGrey() ? 1 : 3); ++c) ++counts[static_cast<std::size_t>(image.sample(y, x, c))];
      }
    }
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  if (counts.back() == 0) return {};
  const auto skipped = static_cast<std::int64_t>(outliers * static_cast<double>(counts.back()));
  const auto ranked = [&](std::int64_t rank) {
    return static_cast<int>(std::ranges::upper_bound(counts, rank) - counts.begin());
  };
  return {ranked(skipped), ranked(counts.back() - 1 - skipped)};
}

Levels levelsToShow(Levels used, int factor) {
  constexpr Levels whole{};
  const int span = used.white - used.black;
  if (span >= 32 * 256) return whole;
  const int width = std::clamp(factor * span, 255, whole.white);
  const int black = std::clamp(used.black - (width - span) / 2, 0, whole.white - width);
  return {black, black + width};
}

Image stretchedTo8Bits(Image image, int channels) {
  const Levels levels = levelsToShow(usedLevels(image, {{0, 0, image.cols, image.rows}}, 0), 1);
  if (levels != Levels{}) std::cout << "levels: " << levels.black << " is black and " << levels.white << " is white\n";
  return converted(std::move(image), channels, 8, levels);
}

}  // namespace examples
