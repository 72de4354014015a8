#pragma once

#include <string>

namespace examples {

struct OutputPath {
  std::string option;
  /// Empty if the file is not wanted.
  std::string path;
};

/// Throws if one would replace the input or the other, or has no folder, so that neither is written in vain.
void checkOutputs(const std::string& input, const OutputPath& first, const OutputPath& second);

}  // namespace examples
