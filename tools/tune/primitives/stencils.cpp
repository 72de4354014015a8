// The filters that make one pass.
#include <gpuprim/grid/filter.hpp>

#include "taps.hpp"
#include "trial.hpp"

namespace tuner {
namespace {

using StencilPolicies = PolicyList<FilterPolicy<64, 32, 4>, FilterPolicy<128, 16, 2>, FilterPolicy<128, 64, 8>>;

template <Pixel T, int Count>
Outcome rowFilter(const Job& job) {
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(job.rows, job.cols);
  const auto taps = ramp<Count>(job.taps);
  return search<RowFilterTuning<T, Count>, StencilPolicies>(job, dst, [&](auto policy, const Exec& exec) {
    gridRowFilter<decltype(policy)>(brdReplicate(src), dst, taps, exec);
  });
}

template <Pixel T, int Count>
Outcome columnFilter(const Job& job) {
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(job.rows, job.cols);
  const auto taps = ramp<Count>(job.taps);
  return search<ColumnFilterTuning<T, Count>, StencilPolicies>(job, dst, [&](auto policy, const Exec& exec) {
    gridColumnFilter<decltype(policy)>(brdReplicate(src), dst, taps, exec);
  });
}

template <Pixel T, int Side>
Outcome filter2D(const Job& job) {
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(job.rows, job.cols);
  const auto taps = squareRamp<Side>(job.taps);
  return search<Filter2DTuning<T, Side>, StencilPolicies>(job, dst, [&](auto policy, const Exec& exec) {
    gridFilter2D<decltype(policy)>(brdReplicate(src), dst, taps, exec);
  });
}

}  // namespace

template <Pixel T>
Cases stencilCases() {
  Cases cases;
  if constexpr (Scalar<T>) {
    cases = {
        {"row-filter", 9, rowFilter<T, 9>}, {"column-filter", 9, columnFilter<T, 9>}, {"filter2d", 3, filter2D<T, 3>}};
  }
  if constexpr (Scalar<T> && !is_sample) {
    cases.push_back({"row-filter", dynamic_taps, rowFilter<T, dynamic_taps>});
    cases.push_back({"column-filter", dynamic_taps, columnFilter<T, dynamic_taps>});
    cases.push_back({"filter2d", 5, filter2D<T, 5>});
    cases.push_back({"filter2d", dynamic_taps, filter2D<T, dynamic_taps>});
  }
  return cases;
}

template Cases stencilCases<BuiltPixel>();

}  // namespace tuner
