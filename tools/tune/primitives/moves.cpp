// The primitives that mostly move elements.
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/im2col.hpp>
#include <gpuprim/grid/neighborhood.hpp>
#include <gpuprim/grid/transpose.hpp>

#include "trial.hpp"

namespace tuner {
namespace {

[[maybe_unused]] constexpr Patches patches{{.kernel = 3, .padBefore = 1}};

template <Pixel T>
Outcome copy(const Job& job) {
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(job.rows, job.cols);
  return search<CopyTuning<T>, PolicyGrid<CopyPolicy, Choices<128, 512>, Choices<1, 2, 4>>>(
      job, dst, [&](auto policy, const Exec& exec) { gridCopy<decltype(policy)>(src, dst, exec); });
}

template <Pixel T>
Outcome transpose(const Job& job) {
  constexpr int side = sizeof(T) == 1 ? 64 : 32;
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(job.cols, job.rows);
  return search<TransposeTuning<T>, PolicyGrid<TransposePolicy, Choices<side, 2 * side>, Choices<2, 4, 8>>>(
      job, dst, [&](auto policy, const Exec& exec) { gridTranspose<decltype(policy)>(src, dst, exec); });
}

template <Pixel T>
Outcome im2col(const Job& job) {
  using Candidates = PolicyGrid<Im2colPolicy, Choices<64, 256>, Choices<3>, Choices<16>, Choices<1, 3>>;
  const ColumnShape shape = im2colShape(Nchw{}, patches, job.rows, job.cols);
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(shape.rows, shape.cols);
  return search<Im2colTuning<T>, Candidates>(
      job, dst, [&](auto policy, const Exec& exec) { gridIm2col<decltype(policy)>(src, dst, Nchw{}, patches, exec); });
}

template <Pixel T>
Outcome col2im(const Job& job) {
  const ColumnShape shape = im2colShape(Nchw{}, patches, job.rows, job.cols);
  const auto src = noise<T>(shape.rows, shape.cols);
  Image<T> dst(job.rows, job.cols);
  return search<Col2imTuning<T>, PolicyGrid<Col2imPolicy, Choices<64, 256>, Choices<2, 3>>>(
      job, dst, [&](auto policy, const Exec& exec) { gridCol2im<decltype(policy)>(src, dst, Nchw{}, patches, exec); });
}

template <Pixel T, int Side>
Outcome erode(const Job& job) {
  using Candidates = PolicyList<NeighborhoodPolicy<128, 16, 4, 2>, NeighborhoodPolicy<128, 32, 4, 8>,
                                NeighborhoodPolicy<128, 64, 8, 4>, NeighborhoodPolicy<256, 16, 8, 2>>;
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(job.rows, job.cols);
  return search<NeighborhoodTuning<T, Side / 2>, Candidates>(job, dst, [&](auto policy, const Exec& exec) {
    gridNeighborhood<decltype(policy)>(brdReplicate(src), dst, Erode<Side>{}, exec);
  });
}

}  // namespace

template <Pixel T>
Cases moveCases() {
  Cases cases{{"copy", no_taps, copy<T>}, {"transpose", no_taps, transpose<T>}};
  if constexpr (Scalar<T>) {
    cases.push_back({"im2col", no_taps, im2col<T>});
    cases.push_back({"col2im", no_taps, col2im<T>});
    cases.push_back({"neighborhood", 3, erode<T, 3>});
  }
  return cases;
}

template Cases moveCases<BuiltPixel>();

}  // namespace tuner
