#pragma once

#include <cstddef>
#include <gpuprim/core/error.hpp>
#include <gpuprim/ptr2d/detail/access.hpp>

namespace gpuprim::detail {

struct Extent {
  int rows;
  int cols;
  int count;
};

template <Images P>
GPUPRIM_HD Extent extentOf(const P& images) {
  return {images.rows, images.cols, countOf(images)};
}

/// The base of a lazy adaptor over images or batches: its size, and what it inherits from its inputs.
template <Images... Inputs>
struct Adaptor : Extent {
  static constexpr Reach reach = commonReach(reach_of<Inputs>...);
  static constexpr std::size_t element_bytes = largest_element_bytes<Inputs...>;
  static constexpr bool has_border = (Bordered<Inputs> && ...);
  static constexpr bool is_ragged = (Ragged<Inputs> || ...);

  GPUPRIM_HD explicit Adaptor(Extent extent) : Extent(extent) {}
};

template <Images... Ps>
constexpr void checkUniform() {
  static_assert(!(Ragged<Ps> || ...),
                "gpuprim: this needs images of one size; resize the ragged batch, or copy it into a padded one");
}

/// The extent of inputs that are used side by side. A single image is shared by all items of a batch.
template <Images First, Images... Rest>
Extent commonExtent(const char* function, const First& first, const Rest&... rest) {
  checkUniform<First, Rest...>();
  Extent common = extentOf(first);
  [[maybe_unused]] bool batched = Batch<First>;
  [[maybe_unused]] const auto join = [&](Extent next, bool nextBatched) {
    if (next.rows != common.rows || next.cols != common.cols) {
      refuse(function, "its arguments differ in size: ", common.rows, "x", common.cols, " and ", next.rows, "x",
             next.cols);
    }
    if (!nextBatched) return;
    if (batched && next.count != common.count) {
      refuse(function, "its arguments differ in count: ", common.count, " and ", next.count, " images");
    }
    batched = true;
    common.count = next.count;
  };
  (join(extentOf(rest), Batch<Rest>), ...);
  return common;
}

}  // namespace gpuprim::detail
