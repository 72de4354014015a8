// What the tool can tune.
#pragma once

#include <cstddef>
#include <functional>
#include <gpuprim/tune/report.hpp>
#include <string>
#include <vector>

#include "catalog/entry.hpp"

namespace tuner {

struct Job {
  int rows;
  int cols;
  int taps;
  gpuprim::TuneOptions options;
};

struct Outcome {
  gpuprim::Ranking ranking;
  gpuprim::TunedDefault tuned;
};

using catalog::no_taps;

inline constexpr std::size_t parts = GPUPRIM_TUNE_PARTS;

/// One specialisation of a tuning trait.
struct Case {
  std::string primitive;
  std::string type;
  /// The count that is compiled in, `gpuprim::dynamic_taps` or `no_taps`.
  int taps;
  /// The count to time, unless another is asked for.
  int usualTaps;
  /// Empty unless its kernels were built.
  std::function<Outcome(const Job&)> run{};
};

using Cases = std::vector<Case>;

/// Every case, of which only those can run that this part of the build holds.
template <std::size_t Part>
Cases casesOfPart();

/// The names of the primitives, with commas between them.
std::string primitiveNames();

/// The cases of a primitive, or of "all". An empty `type` or 0 `taps` means every one. Throws if there is none.
Cases selectCases(const std::string& primitive, const std::string& type, int taps);

}  // namespace tuner
