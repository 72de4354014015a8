// Resizes, warps and pyramids.
#include <gpuprim/grid/pyramid.hpp>
#include <gpuprim/grid/resize.hpp>
#include <gpuprim/grid/warp.hpp>

#include "trial.hpp"

namespace tuner {
namespace {

using PyramidPolicies = PolicyList<FilterPolicy<32, 32, 2>, FilterPolicy<64, 32, 2>, FilterPolicy<128, 16, 4>>;

int half(int size) { return (size + 1) / 2; }

template <Pixel T, ResizeMethod<T> Method>
Outcome resize(const Job& job) {
  using Candidates = PolicyList<ResizePolicy<64, 2>, ResizePolicy<128, 4>, ResizePolicy<256, 2>>;
  // Areas of a whole number of pixels would be too easy, so 4K shrinks to 768 rows.
  const auto shrunk = [](int size) { return std::same_as<Method, Area> ? (size * 16 + 44) / 45 : half(size); };
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(shrunk(job.rows), shrunk(job.cols));
  return search<ResizeTuning<T, Method>, Candidates>(
      job, dst, [&](auto policy, const Exec& exec) { gridResize<decltype(policy)>(src, dst, Method{}, exec); });
}

template <Pixel T>
Outcome warpAffine(const Job& job) {
  using Candidates = PolicyList<FilterPolicy<32, 16, 1>, FilterPolicy<32, 32, 4>, FilterPolicy<64, 32, 2>>;
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(job.rows, job.cols);
  const Affine turn = rotationAbout(job.cols / 2.0, job.rows / 2.0, 10);
  return search<WarpTuning<T>, Candidates>(job, dst, [&](auto policy, const Exec& exec) {
    gridWarpAffine<decltype(policy)>(interLinear(brdReplicate(src)), dst, turn, exec);
  });
}

template <Pixel T>
Outcome pyrDown(const Job& job) {
  const auto src = noise<T>(job.rows, job.cols);
  Image<T> dst(half(job.rows), half(job.cols));
  return search<PyrDownTuning<T>, PyramidPolicies>(
      job, dst, [&](auto policy, const Exec& exec) { gridPyrDown<decltype(policy)>(src, dst, exec); });
}

template <Pixel T>
Outcome pyrUp(const Job& job) {
  const auto src = noise<T>(half(job.rows), half(job.cols));
  Image<T> dst(job.rows, job.cols);
  return search<PyrUpTuning<T>, PyramidPolicies>(
      job, dst, [&](auto policy, const Exec& exec) { gridPyrUp<decltype(policy)>(src, dst, exec); });
}

}  // namespace

template <Pixel T>
Cases resamplingCases() {
  Cases cases{{"resize-linear", no_taps, resize<T, Linear>},
              {"warp-affine", no_taps, warpAffine<T>},
              {"pyr-down", no_taps, pyrDown<T>},
              {"pyr-up", no_taps, pyrUp<T>}};
  if constexpr (!is_sample) cases.push_back({"resize-area", no_taps, resize<T, Area>});
  return cases;
}

template Cases resamplingCases<BuiltPixel>();

}  // namespace tuner
