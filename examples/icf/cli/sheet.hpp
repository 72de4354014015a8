#pragma once

#include "common/image.hpp"
#include "integrals.hpp"

namespace icf::cli {

/// A photograph's gradients are too dark to see as they are. One gain for all keeps them comparable.
inline constexpr int gradient_gain = 4;

/// The shrunk channels in rows of five, in a grey image with white gaps around them.
examples::Image drawSheet(const Integrals& integrals);

}  // namespace icf::cli
