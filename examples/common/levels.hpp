// How 16-bit images reach the examples that work on 8 bits. Thermal and scientific cameras fill only a narrow band of
// the range, of which the upper byte keeps nothing.
#pragma once

#include <gpuprim/util/rect.hpp>
#include <vector>

#include "common/image.hpp"

namespace examples {

/// Where the colour samples within `regions` lie, leaving out the share `outliers` of them at each end. If that is
/// in no pixel, or if the image has only 8 bits' worth of detail, it is the whole range.
Levels usedLevels(const Image& image, const std::vector<gpuprim::Rect>& regions, double outliers);

/// The whole range, unless that leaves `used` fewer than 32 levels of 8 bits. Then it is `used`, widened `factor`
/// times, and to at least 256 samples so that noise is never amplified.
Levels levelsToShow(Levels used, int factor);

/// With the levels to show for the whole image, but for its specks and what stays transparent. Prints them, unless they
/// are the whole range.
Image stretchedTo8Bits(Image image, int channels);

}  // namespace examples
