#pragma once

#include <string>

#include "integrals.hpp"

namespace icf::cli {

/// The files to write. One that is not wanted has no name.
struct Outputs {
  std::string npy;
  std::string sheet;

  /// Throws if one would replace the input or the other, or has no folder, so that neither is written in vain.
  void check(const std::string& input) const;

  /// Prints a line for each.
  void write(const Integrals& integrals) const;
};

}  // namespace icf::cli
