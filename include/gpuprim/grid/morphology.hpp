// Erosion and dilation, channel by channel. They equal OpenCV's, and skip NaN. The source needs a border, and `dst` has
// its size and must not overlap it.
#pragma once

#include <gpuprim/grid/detail/slabs.hpp>
#include <gpuprim/grid/element.hpp>

namespace gpuprim {
namespace detail {

template <class Policy, bool Larger, Readable Src, Images Dst, Executor Exec>
void morphology(const char* function, const Src& src, Dst& dst, const StructuringElement& element,
                const Exec& executor) {
  static_assert(Pixel<ValueOf<Src>> && !ComplexLike<ValueOf<Src>>,
                "gpuprim: morphology reads pixels of real numbers; combine a zip with transformPtr");
  using T = ValueOf<Src>;
  const auto out = withDepthOf<Src>(dst, depthOf(src));
  withWindowChecks<T>(function, viewOf(src), out, windowOf(element), executor, [&](const auto& in, const Exec& exec) {
    withTileForWindow<Policy>(in, windowOf(element), [&](auto policy) {
      foldElement<decltype(policy), ExtremeRule<T, Larger>>(function, in, out, element, exec);
    });
  });
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// `dst(y, x)` is the least `src(y + i - anchor.y, x + j - anchor.x)` over the element's places (i, j).
template <class Policy = DefaultWindowPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<WindowPolicy, Policy, MorphologyTuning<ValueOf<Src>>>>
void gridErode(const Src& src, Dst&& dst, const StructuringElement& element, const Exec& executor) {
  detail::morphology<Resolved, false>("gridErode", src, dst, element, detail::canonical(executor));
}

/// The greatest of the same pixels.
template <class Policy = DefaultWindowPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<WindowPolicy, Policy, MorphologyTuning<ValueOf<Src>>>>
void gridDilate(const Src& src, Dst&& dst, const StructuringElement& element, const Exec& executor) {
  detail::morphology<Resolved, true>("gridDilate", src, dst, element, detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
