#pragma once

#include <filesystem>
#include <fstream>
#include <vector>

#include "kcf/cli/sequence.hpp"

namespace kcf::cli {

struct OutputOptions {
  /// NAME_boxes.txt in the working folder if empty. Several targets get .1, .2 and so on before the extension.
  std::filesystem::path boxes;
  /// The folder for drawn frames. None are drawn if empty.
  std::filesystem::path drawings;
};

/// The files that a run writes. Each frame reaches them at once, so that they outlast an error or an interruption.
class Outputs {
 public:
  /// Throws, before it creates anything, if that would replace or add to the sequence's own files.
  Outputs(const Sequence& sequence, const OutputOptions& options);

  /// Adds the next frame, which is BGR. Throws one line that names the file.
  void add(examples::Image frame, const std::vector<Target>& targets);

  /// One a target.
  const std::vector<std::filesystem::path>& boxFiles() const { return paths_; }

 private:
  void draw(examples::Image frame, const std::vector<Target>& targets) const;

  const Sequence& sequence_;
  std::filesystem::path drawings_;
  std::vector<std::filesystem::path> paths_;
  std::vector<std::ofstream> files_;
  std::size_t frames_ = 0;
};

}  // namespace kcf::cli
