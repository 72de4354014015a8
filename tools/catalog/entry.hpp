// What an entry of the catalogue is.
#pragma once

#include <concepts>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/tune/policies.hpp>
#include <optional>
#include <type_traits>

namespace catalog {

using namespace gpuprim;

/// Who reads the catalogue. Each gets every primitive, and some variants of its own.
enum class Purpose {
  conformance,  ///< On floats, bytes and three bytes.
  toolchains,   ///< On bytes and the widest pixels, with the arguments that take the most shared memory.
  tuning,       ///< On the same types as conformance, with each count of taps that has a default of its own.
};

/// True for one type of pixel: enough for a call that has no kernel of its own.
template <Pixel T, Purpose For>
inline constexpr bool once =
    // NOLINTNEXTLINE(modernize-avoid-c-style-cast): it sees one in each use of For
    For != Purpose::tuning && std::same_as<T, std::conditional_t<For == Purpose::toolchains, uchar, float>>;

struct Size {
  int rows;
  int cols;
};

struct Sizes {
  Size src;
  Size dst;
};

inline constexpr int no_taps = -2;

/// The defaults of an entry whose source holds T. An entry hides those that do not fit it, and adds a `name` and
///
///     template <class... Policy> void call(const auto& src, auto& dst, const auto& exec) const;
///
/// which gets owners or batches, and one policy or none. On small whole numbers it gives the same bits however its work
/// is cut up, and no result with all bits set, which is the tests' poison.
template <Pixel T>
struct Entry {
  using Source = T;
  using Result = T;
  static Size resultSize(Size src) { return src; }

  /// Each value of the result for an image with no pixels. None if such an image is refused.
  static std::optional<double> ofNothing() { return 0; }
  static constexpr bool reads_source = true;

  /// With candidates, and the `Trait` that they compete with, the tuner offers the entry.
  using Candidates = PolicyList<>;
  /// See TuneOptions.
  static constexpr double tolerance = 0;
  /// The count that is compiled in, `dynamic_taps` or `no_taps`.
  static constexpr int compiled_taps = no_taps;
  int taps = no_taps;
};

/// Candidates that only images of one channel are tuned with.
template <Pixel T, class Policies>
using ForScalars = std::conditional_t<Scalar<T>, Policies, PolicyList<>>;

/// The images of a job that has the given size. That is the source's, unless the entry has a `jobSizes` of its own.
template <class E>
Sizes sizesOf(const E& entry, Size job) {
  if constexpr (requires { entry.jobSizes(job); }) {
    return entry.jobSizes(job);
  } else {
    return {job, entry.resultSize(job)};
  }
}

}  // namespace catalog
