// Batches of equal images at a fixed distance in memory.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/ptr2d/glob.hpp>

namespace gpuprim {

/// A view or an owner: images that are in memory, as opposed to computed.
template <class P>
concept InMemory =
    Images<P> && detail::Ours<detail::ViewOf<P>> && requires(const detail::ViewOf<P>& view) { PtrStepSz(view); };

/// `count` images like `first`, each `stride` bytes after the one before.
template <InMemory View>
struct BatchPtr : detail::Adaptor<View> {
  View first;
  std::size_t stride;

  GPUPRIM_HD BatchPtr(const View& firstImage, int imageCount, std::size_t strideBytes)
      : detail::Adaptor<View>({firstImage.rows, firstImage.cols, imageCount}), first(firstImage), stride(strideBytes) {}

  GPUPRIM_HD View operator[](int index) const {
    View image = first;
    image.data = detail::advanceBytes(first.data, index * static_cast<std::ptrdiff_t>(stride));
    return image;
  }

  /// The same sub-image of every item.
  GPUPRIM_HD BatchPtr roi(Rect rect) const { return {first.roi(rect), this->count, stride}; }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    first.footprints(region, [&](Footprint footprint) {
      footprint.count = this->count;
      footprint.stride = stride;
      visit(footprint);
    });
  }
};

namespace detail {

template <class P>
inline constexpr bool is_strided_batch = false;
template <class View>
inline constexpr bool is_strided_batch<BatchPtr<View>> = true;

}  // namespace detail

/// A strided batch. With a stride of 0, every item is `first`: a source that broadcasts.
template <InMemory P>
GPUPRIM_HD BatchPtr<detail::Held<P>> batchPtr(P&& first, int count, std::size_t strideBytes) {
  return {detail::viewOf(GPUPRIM_FORWARD(first)), count, strideBytes};
}

/// Cuts an image into a batch of `count` equal images, from top to bottom.
template <InMemory P>
GPUPRIM_HD BatchPtr<detail::Held<P>> splitRows(P&& stacked, int count) {
  const auto view = detail::viewOf(GPUPRIM_FORWARD(stacked));
  if (count <= 0 || view.rows % count != 0) {
    detail::refuse("splitRows", view.rows, " rows do not split into ", count, " equal images");
  }
  const int rows = view.rows / count;
  return {view.roi({0, 0, view.cols, rows}), count, static_cast<std::size_t>(rows) * view.step};
}

}  // namespace gpuprim
