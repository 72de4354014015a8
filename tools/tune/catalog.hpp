// What the tool can tune.
#pragma once

#include <functional>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/tune/report.hpp>
#include <string>
#include <vector>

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

/// For a primitive that has no taps.
inline constexpr int no_taps = -2;

/// One specialisation of a tuning trait.
struct Case {
  std::string primitive;
  /// The count that is compiled in, `gpuprim::dynamic_taps` or `no_taps`.
  int taps;
  std::function<Outcome(const Job&)> run;
  std::string type{};
};

using Cases = std::vector<Case>;

// Each is a file of primitives/, which is compiled once for each pixel type so that the build runs in parallel.
// clang-format off
template <gpuprim::Pixel T> Cases moveCases();
template <gpuprim::Pixel T> Cases sumCases();
template <gpuprim::Pixel T> Cases stencilCases();
template <gpuprim::Pixel T> Cases separableCases();
template <gpuprim::Pixel T> Cases longSeparableCases();
template <gpuprim::Pixel T> Cases resamplingCases();
// clang-format on

/// The names of the primitives, with commas between them.
std::string primitiveNames();

/// The cases of a primitive, or of "all". An empty `type` or 0 `taps` means every one. Throws if there is none.
Cases selectCases(const std::string& primitive, const std::string& type, int taps);

}  // namespace tuner
