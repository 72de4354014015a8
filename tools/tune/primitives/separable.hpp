// The separable filter is slow to compile, so two files share its cases.
#pragma once

#include <gpuprim/grid/filter.hpp>

#include "taps.hpp"
#include "trial.hpp"

namespace tuner {

using NarrowSums =
    PolicyList<FilterPolicy<64, 32, 4>, FilterPolicy<64, 64, 4>, FilterPolicy<64, 96, 8>, FilterPolicy<128, 32, 4>>;
using WideSums =
    PolicyList<FilterPolicy<32, 32, 2>, FilterPolicy<32, 64, 4>, FilterPolicy<64, 16, 2>, FilterPolicy<64, 56, 7>>;

template <Pixel T, int Count>
Outcome separable(const Job& job) {
  using Candidates = std::conditional_t<channel_count<T> == 1, NarrowSums, WideSums>;
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(job.rows, job.cols);
  const auto taps = ramp<Count>(job.taps);
  return search<SeparableFilterTuning<T, Count>, Candidates>(job, dst, [&](auto policy, const Exec& exec) {
    gridSeparableFilter<decltype(policy)>(brdReplicate(src), dst, taps, taps, exec);
  });
}

}  // namespace tuner
