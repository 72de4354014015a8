#pragma once

#include <string>

namespace examples {

enum class Device { automatic, cuda, host };

/// Turns `automatic` into `cuda` if a GPU can be used, and into `host` if not. Throws if `cuda` cannot be had.
Device resolveDevice(Device requested);

/// The name of the GPU in use.
std::string gpuName();

}  // namespace examples
