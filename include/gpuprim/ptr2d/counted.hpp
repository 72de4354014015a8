// Batches whose length is read when the kernel runs.
#pragma once

#include <gpuprim/ptr2d/detail/remapping.hpp>

namespace gpuprim {

/// One item of a CountedPtr: an image, or none.
template <Source Src>
struct CountedImage : detail::Remapping<CountedImage<Src>, Src> {
  using detail::Remapping<CountedImage, Src>::Remapping;
  static constexpr bool is_ragged = true;

  GPUPRIM_HD static detail::Position placeOf(int y, int x) { return {y, x}; }
};

template <Batch Src, Source Count>
struct CountedPtr : detail::Gathering<CountedPtr<Src, Count>, Src> {
  static constexpr bool is_ragged = true;
  static constexpr Reach reach = detail::commonReach(detail::reach_of<Src>, detail::reach_of<Count>);

  Count length;

  GPUPRIM_HD CountedPtr(const Src& batch, const Count& wanted)
      : detail::Gathering<CountedPtr, Src>(batch), length(wanted) {}

  GPUPRIM_HD auto operator[](int index) const {
    using Item = detail::ItemOf<Src>;
    if (index < saturate_cast<int>(detail::load(length, 0, 0))) {
      return CountedImage<Item>(detail::itemAt(this->inner, index));
    }
    // Making an item may read a list, such as that of boxes, which nothing has written past the count.
    if constexpr (std::is_trivially_copyable_v<Item>) {
      return CountedImage<Item>(__builtin_bit_cast(Item, detail::Array<char, sizeof(Item)>{}), 0, 0);
    } else {
      return CountedImage<Item>(detail::itemAt(this->inner, 0), 0, 0);
    }
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(this->inner, region, visit);
    detail::visitGathered(length, region, {0, 0, 1, 1}, visit);
  }
};

/// A ragged batch of the first `count(0, 0)` images of `batch`. The others are empty, so a copy skips them.
template <Readable Src, Readable Count>
GPUPRIM_HD auto countedPtr(Src&& batch, Count&& count) {
  static_assert(Batch<Src> && !Batch<Count> && std::integral<ValueOf<Count>>,
                "gpuprim: pass a batch, and an image of one integer");
  if (count.rows != 1 || count.cols != 1) {
    detail::refuse("countedPtr", "count is ", count.rows, "x", count.cols, ", but must be 1x1");
  }
  return CountedPtr<detail::HeldSource<Src>, detail::HeldSource<Count>>(detail::sourceOf(GPUPRIM_FORWARD(batch)),
                                                                        detail::sourceOf(GPUPRIM_FORWARD(count)));
}

}  // namespace gpuprim
