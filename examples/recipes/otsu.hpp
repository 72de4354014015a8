// A threshold that the image chooses itself.
#pragma once

#include "level_body.hpp"

namespace recipes {

/// The first level that parts the pixels with the greatest variance between the two parts.
struct OtsuLevel : LevelBody {
  GPUPRIM_HD void operator()(const Block& block, const gpuprim::Tile<int>& counts, const auto& threshold,
                             Shared& shared) const {
    const auto count = [&](int level) { return 1.0 * counts(0, level); };
    const auto mass = [&](int level) { return level * count(level); };
    const Numbers pixels = reduce(block, shared, gpuprim::Plus{}, count);
    const Numbers total = reduce(block, shared, gpuprim::Plus{}, mass);
    const Numbers dark = scan(block, shared, count);
    const Numbers darkTotal = scan(block, shared, mass);
    Numbers variance;
    const Numbers most = reduce(block, shared, gpuprim::Maximum{}, [&](int i) {
      const double gap = total[i] * dark[i] - darkTotal[i] * pixels[i];
      return variance[i] = dark[i] > 0 && dark[i] < pixels[i] ? gap * gap / (dark[i] * (pixels[i] - dark[i])) : 0;
    });
    const Numbers best =
        reduce(block, shared, gpuprim::Minimum{}, [&](int i) { return variance[i] == most[i] ? i : 255; });
    block.phase([&](int level) {
      if (level == 0) threshold.store(0, counts.top, best[level]);
    });
  }
};

/// The level of cv::THRESH_OTSU for bytes, which may be masked: the bright part lies above it. For each image, `counts`
/// has a row of 256 ints, and `threshold` a column. Later calls can read it through a pointer, with no wait.
void otsuThreshold(const gpuprim::Readable auto& gray, gpuprim::PtrStepSz<int> counts, gpuprim::Images auto&& threshold,
                   const gpuprim::Executor auto& executor) {
  if (threshold.rows != 1 || threshold.cols != counts.rows)
    throw gpuprim::InvalidArgument("otsuThreshold: threshold needs one row, with a column for each image");
  fromHistograms(gray, counts, threshold, OtsuLevel{}, executor);
}

}  // namespace recipes
