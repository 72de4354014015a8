#pragma once

#include "common/device.hpp"
#include "common/image.hpp"
#include "integrals.hpp"

namespace icf::cli {

/// Runs the fused version on `device` (cuda or host), and prints its time. `image` is 8-bit BGR.
Integrals computeIntegrals(const examples::Image& image, examples::Device device);

}  // namespace icf::cli
