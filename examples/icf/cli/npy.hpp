#pragma once

#include <string>

#include "integrals.hpp"

namespace icf::cli {

/// The bytes of a NumPy file, version 1.0, that holds one int32 array.
std::string encodeNpy(const Integrals& integrals);

}  // namespace icf::cli
