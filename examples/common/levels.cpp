#include "common/levels.hpp"

#include <algorithm>
#include <array>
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

int medianAround(const Image& image, int y, int x, int channel) {
  std::array<int, 9> samples{};
  std::size_t count = 0;
  for (const int dy : {-1, 0, 1}) {
    for (const int dx : {-1, 0, 1}) samples[count++] = image.sample(y + dy, x + dx, channel);
  }
  std::ranges::sort(samples);
  return samples[4];
}

/// Pulls in an end of `used` that lies far from the band in which samples agree with their neighbours, as a sensor's
/// hot and dead pixels and columns do. Leaving out a share of the pixels would lose small objects too.
Levels withoutSpecks(Levels used, const Image& image, bool opaqueOnly) {
  Levels agreed{used.white, used.black};
  for (int y = 1; y < image.rows - 1; ++y) {
    for (int x = 1; x < image.cols - 1; ++x) {
      if (opaqueOnly && image.sample(y, x, image.channels - 1) <= Levels{}.white / 2) continue;
      for (int c = 0; c < (image.isGrey() ? 1 : 3); ++c) {
        const int sample = image.sample(y, x, c);
        if (agreed.black <= sample && sample <= agreed.white) continue;
        const int median = medianAround(image, y, x, c);
        agreed = {std::min(agreed.black, std::max(sample, median)), std::max(agreed.white, std::min(sample, median))};
      }
    }
  }
  if (agreed.black > agreed.white) return used;
  const int span = agreed.white - agreed.black;
  const int near = std::max(span, 255);
  return {agreed.black - used.black <= near ? used.black : agreed.black - span / 2,
          used.white - agreed.white <= near ? used.white : agreed.white + span / 2};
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
  if (hasOnly8Bits(image)) return converted(std::move(image), channels, 8);
  const Levels used = usedLevels(image, {{0, 0, image.cols, image.rows}}, 0);
  const Levels levels = levelsToShow(withoutSpecks(used, image, image.hasAlpha() && channels % 2 == 0), 1);
  if (levels != Levels{}) std::cout << "levels: " << levels.black << " is black and " << levels.white << " is white\n";
  return converted(std::move(image), channels, 8, levels);
}

}  // namespace examples
