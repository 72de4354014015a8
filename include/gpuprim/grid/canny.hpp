#pragma once

#include <gpuprim/grid/detail/canny_tile.hpp>
#include <gpuprim/grid/label.hpp>
#include <gpuprim/ptr2d/border.hpp>

namespace gpuprim {

template <class T>
struct CannyTuning : LabelPolicy<256, 32> {};

namespace detail {

struct PaintEdge {
  GPUPRIM_HD static uchar of(int root) { return root == ground ? 255 : 0; }
};

/// The whole number that a magnitude must exceed, as cv::Canny rounds it.
inline float cannyBar(double threshold, GradientNorm norm) {
  const double bounded = clamp(threshold, -1.0, 2048.0);  // past any magnitude of bytes
  return static_cast<float>(std::floor(norm == GradientNorm::l2 && bounded > 0 ? bounded * bounded : bounded));
}

/// Ridges above the low threshold are regions, and those that hold one above the high threshold are the edges.
template <class Policy, Readable Src, Images Dst, Executor Exec>
void canny(const Src& src, const Dst& edges, double low, double high, GradientNorm norm, const Exec& executor) {
  if constexpr (!has_own_border<Src>) {
    canny<Policy>(brdReplicate(src), edges, low, high, norm, executor);
  } else {
    constexpr const char* function = "gridCanny";
    static_assert(std::same_as<ValueOf<Src>, uchar>,
                  "gpuprim: gridCanny takes grey bytes; convert with BgrToGray, or scale and castPtr<uchar>");
    const Extent extent = extentOf(src);
    checkCall<Exec, uchar>(function, src, edges, extent);
    checkPixelCount(function, extent);
    if (std::isnan(low) || std::isnan(high)) refuse(function, "the thresholds are ", low, " and ", high);
    if (isEmpty(extent)) return;
    checkApart(function, {"src", src, {-2, -2, src.cols + 4, src.rows + 4}}, {"dst", edges});
    withScratch(function, {{"src", src}, {"dst", edges}}, executor, [&] {
      const Forests weak = scratchForests(function, extent, executor);
      const BitImages strong = scratchBits(function, extent, executor);
      const float lowBar = cannyBar(lesser(low, high), norm);
      const float highBar = cannyBar(greater(low, high), norm);
      launch(function, RidgeTile<Src>{src, weak, strong, norm, lowBar, highBar}, executor);
      connect<Policy>(function, weak, Connectivity::eight, strong.bits, executor);
      launch(function, PaintTile<PaintEdge, Dst>{weak, edges}, executor);
    });
  }
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Stores 255 on the edges of an image of bytes and 0 elsewhere, as cv::Canny does with an aperture of 3. Takes a
/// LabelPolicy.
template <class Policy = DefaultLabelPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<LabelPolicy, Policy, CannyTuning<PixelOf<Src>>>>
void gridCanny(const Src& gray, Dst&& edges, double low, double high, GradientNorm norm, const Exec& executor) {
  const auto out = detail::viewOf(edges);
  detail::withShallow<Bordered<Src>>(
      "gridCanny", detail::pixelsOf(gray), {{"dst", out}}, detail::canonical(executor),
      [&](const auto& in, const auto& exec) { detail::canny<Resolved>(in, out, low, high, norm, exec); });
}

/// With OpenCV's default norm.
template <class Policy = DefaultLabelPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<LabelPolicy, Policy, CannyTuning<PixelOf<Src>>>>
void gridCanny(const Src& gray, Dst&& edges, double low, double high, const Exec& executor) {
  gridCanny<Resolved>(gray, edges, low, high, GradientNorm::l1, executor);
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
