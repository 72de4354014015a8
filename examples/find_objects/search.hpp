#pragma once

#include <gpuprim/grid/regions.hpp>
#include <vector>

#include "common/device.hpp"
#include "common/image.hpp"

struct Objects {
  /// Grey levels above it are bright.
  int threshold;
  std::vector<gpuprim::Region> regions;
};

/// The bright objects of an 8-bit BGRA image, or the dark ones. Pixels that are mostly transparent take no part.
Objects findObjects(const examples::Image& image, bool dark, examples::Device device);
