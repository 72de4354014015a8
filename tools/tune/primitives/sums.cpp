// Reductions, integrals and histograms.
#include <gpuprim/grid/histogram.hpp>
#include <gpuprim/grid/integral.hpp>
#include <gpuprim/grid/reduce.hpp>

#include "trial.hpp"

namespace tuner {
namespace {

template <Scalar T>
using Total = std::conditional_t<std::integral<T>, int, float>;

/// The policy decides the order of a float sum.
template <Scalar T>
constexpr double tolerance = std::integral<T> ? 0 : 1e-5;

using AlongPolicies = PolicyGrid<ReducePolicy, Choices<128, 512>, Choices<4, 8>>;

template <Scalar T>
Outcome reduce(const Job& job) {
  const auto src = noise<T>(job.rows, job.cols);
  Image<double> dst(1, 1);
  const auto call = [&](auto policy, const Exec& exec) { gridCalcSum<decltype(policy)>(src, dst, exec); };
  return search<ReduceTuning<T>, AlongPolicies>(job, dst, call, tolerance<T>);
}

template <Scalar T>
Outcome reduceToColumn(const Job& job) {
  const auto src = noise<T>(job.rows, job.cols);
  Image<Total<T>> dst(job.rows, 1);
  const auto call = [&](auto policy, const Exec& exec) { gridReduceToColumn<decltype(policy)>(src, dst, Sum{}, exec); };
  return search<ReduceToColumnTuning<T>, AlongPolicies>(job, dst, call, tolerance<T>);
}

template <Scalar T>
Outcome reduceToRow(const Job& job) {
  using Candidates = PolicyGrid<ReduceAcrossPolicy, Choices<16, 32>, Choices<4, 16>, Choices<8>>;
  const auto src = noise<T>(job.rows, job.cols);
  Image<Total<T>> dst(1, job.cols);
  const auto call = [&](auto policy, const Exec& exec) { gridReduceToRow<decltype(policy)>(src, dst, Sum{}, exec); };
  return search<ReduceToRowTuning<T>, Candidates>(job, dst, call, tolerance<T>);
}

template <Scalar T>
Outcome reducePlanes(const Job& job) {
  using Candidates = PolicyGrid<ReduceAcrossPolicy, Choices<32, 128>, Choices<1, 4>, Choices<8>>;
  constexpr int planes = 44;
  Image<Total<T>> dst((job.rows + planes - 1) / planes, job.cols);
  const auto src = noise<T>(planes * dst.rows, job.cols);
  const auto call = [&](auto policy, const Exec& exec) {
    gridReducePlanes<decltype(policy)>(splitRows(src, planes), dst, Sum{}, exec);
  };
  return search<ReducePlanesTuning<T>, Candidates>(job, dst, call, tolerance<T>);
}

template <Scalar T>
Outcome integral(const Job& job) {
  using Candidates = PolicyGrid<IntegralPolicy, Choices<128, 512>, Choices<6, 12>>;
  const auto src = noise<T>(job.rows, job.cols);
  Image<Total<T>> dst(job.rows + 1, job.cols + 1);
  const auto call = [&](auto policy, const Exec& exec) { gridIntegral<decltype(policy)>(src, dst, exec); };
  return search<IntegralTuning<Total<T>>, Candidates>(job, dst, call, tolerance<T>);
}

template <Scalar T>
Outcome histogram(const Job& job) {
  const auto src = noise<T>(job.rows, job.cols);
  Image<int> dst(1, 256);
  const HistogramRange range(0, std::integral<T> ? 256 : 1);
  return search<HistogramTuning<T>, PolicyGrid<CopyPolicy, Choices<512, 1024>, Choices<2, 8>>>(
      job, dst, [&](auto policy, const Exec& exec) { gridHistogram<decltype(policy)>(src, dst, range, exec); });
}

}  // namespace

template <Pixel T>
Cases sumCases() {
  if constexpr (Scalar<T>) {
    return {{"reduce", no_taps, reduce<T>},
            {"reduce-to-column", no_taps, reduceToColumn<T>},
            {"reduce-to-row", no_taps, reduceToRow<T>},
            {"reduce-planes", no_taps, reducePlanes<T>},
            {"integral", no_taps, integral<T>},
            {"histogram", no_taps, histogram<T>}};
  } else {
    return {};
  }
}

template Cases sumCases<BuiltPixel>();

}  // namespace tuner
