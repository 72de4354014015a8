#pragma once

#include <optional>

#include "common/device.hpp"
#include "common/image.hpp"

struct FilterOptions {
  std::optional<double> sigma;
  bool transpose = false;
};

/// Blurs, then transposes, on `device` (cuda or host). Prints the time of each step.
examples::Image filterImage(const examples::Image& input, const FilterOptions& options, examples::Device device);
