#pragma once

#include <cstddef>
#include <optional>

#include "common/device.hpp"
#include "im2col/geometry.hpp"

namespace conv {

/// Runs and checks `layer`, or else the network, and prints a line for each layer. Throws if a result is wrong.
void report(const std::optional<Geometry>& layer, std::size_t workspaceBytes, examples::Device requested);

}  // namespace conv
