// The steps of a Gaussian pyramid. Both take a FilterPolicy, whose tile lies in the smaller image.
#pragma once

#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/narrow.hpp>
#include <gpuprim/grid/detail/pyramid_tile.hpp>
#include <gpuprim/grid/filter_policy.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {

template <class T>
struct PyrDownTuning : FilterPolicy<(sizeof(T) <= 4    ? 64
                                     : sizeof(T) <= 16 ? 32
                                                       : 16),
                                    16, 2> {};

template <class T>
struct PyrUpTuning : std::conditional_t<sizeof(T) <= 4, FilterPolicy<64, 32, 4>, FilterPolicy<32, 16, 2>> {};

namespace detail {

/// Reflect101 of the doubled image, whose last row and column are inserted zeros.
struct ReflectDoubled {
  GPUPRIM_HD static int map(int index, int size) { return lesser(index < 0 ? 1 : index, size - 1); }
};

template <template <class, class> class Body, class Policy, class DefaultBorder, Readable Src, Images Dst,
          Executor Exec>
void pyramidStep(const char* function, const Src& src, const Dst& dst, Extent result, const Exec& executor) {
  using T = ValueOf<Src>;
  static_assert(tileBytes<T>(Body<Policy, T>::shape()) <= max_shared_bytes,
                "gpuprim: this tile needs more than 64 KiB of shared memory; lower tile_cols or tile_rows");
  withShallow<has_own_border<Src>>(
      function, src, {{"dst", dst}}, executor, [&]<class In>(const In& in, const Exec& exec) {
        checkCall<Exec, RealPixel<T>>(function, in, dst, result);
        const auto step = [&]<class Fitting>(Fitting /*policy*/) {
          if constexpr (has_own_border<Src>) {
            tiles(function, in, dst, Body<Fitting, T>{}, exec);
          } else {
            tiles(function, BorderPtr<In, DefaultBorder>(in), dst, Body<Fitting, T>{}, exec);
          }
        };
        withFittingTile<Policy, FilterPolicy<16, lesser(Policy::tile_rows, 16), 1>, In>(
            lesser(int{in.cols}, result.cols), step);
      });
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Blurs, and keeps the even rows and columns: `dst` is (rows + 1) / 2 x (cols + 1) / 2. A source without a border gets
/// OpenCV's.
template <class Policy = DefaultFilterPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<FilterPolicy, Policy, PyrDownTuning<ValueOf<Src>>>>
  requires Pixel<ValueOf<Src>>
void gridPyrDown(const Src& src, Dst&& dst, const Exec& executor) {
  detail::pyramidStep<detail::PyrDownBody, Resolved, detail::Reflect101>(
      "gridPyrDown", detail::viewOf(src), detail::withDepthOf<Src, true>(dst, detail::depthOf(src)),
      {src.rows - src.rows / 2, src.cols - src.cols / 2, detail::countOf(src)}, detail::canonical(executor));
}

/// Inserts rows and columns of zeros, and blurs: `dst` is twice the size, or one less, which undoes a gridPyrDown of an
/// odd size. A source without a border gets OpenCV's.
template <class Policy = DefaultFilterPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<FilterPolicy, Policy, PyrUpTuning<ValueOf<Src>>>>
  requires Pixel<ValueOf<Src>>
void gridPyrUp(const Src& src, Dst&& dst, const Exec& executor) {
  constexpr const char* function = "gridPyrUp";
  if (detail::greater(int{src.rows}, int{src.cols}) > max_image_side / 2) {
    detail::refuse(function, "src is ", src.rows, "x", src.cols, ", and twice that exceeds ", max_image_side);
  }
  const auto doubled = [](int size, int given) {
    return size > 0 && given == 2 * size - 1 ? given : 2 * detail::greater(size, 0);
  };
  detail::pyramidStep<detail::PyrUpBody, Resolved, detail::ReflectDoubled>(
      function, detail::viewOf(src), detail::withDepthOf<Src, true>(dst, detail::depthOf(src)),
      {doubled(src.rows, dst.rows), doubled(src.cols, dst.cols), detail::countOf(src)}, detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
