// What all adaptors share. Most derive from PointwisePtr or Remapping.
#pragma once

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

/// What lazy stencils make one value of a source cost.
enum class Stencils {
  none,
  derivatives,  // only those, which read past the image, so that no image can take their place
  shallow,      // a window of 3x3 values
  deep,         // more: a primitive must not read such a source value by value
};

template <class P>
inline constexpr Stencils stencils_of = Stencils::none;
template <class P>
  requires requires { Stencils{P::stencils}; }
inline constexpr Stencils stencils_of<P> = P::stencils;

/// Whether each value is blended from pixels that it gathers, in a loop. Such values cannot be in flight together.
template <class P>
concept BlendsInLoop = P::blends_in_loop;

/// The base of a lazy adaptor over images or batches: its size, and what it inherits from its inputs.
template <Images... Inputs>
struct Adaptor : Extent {
  static constexpr Reach reach = commonReach(reach_of<Inputs>...);
  static constexpr std::size_t element_bytes = largest_element_bytes<Inputs...>;
  static constexpr bool has_border = (Bordered<Inputs> && ...);
  static constexpr bool is_ragged = (Ragged<Inputs> || ...);
  static constexpr bool blends_in_loop = (BlendsInLoop<Inputs> || ...);
  static constexpr Stencils stencils = static_cast<Stencils>(greatest<0, static_cast<int>(stencils_of<Inputs>)...>);

  GPUPRIM_HD explicit Adaptor(Extent extent) : Extent(extent) {}
};

/// Along one axis, the indices from `begin` up to `end` need no border. On either side of them, values repeat after
/// `period`; 0 if that is not known.
struct Span {
  int begin;
  int end;
  int period = 0;
};

struct Core {
  Span y;
  Span x;
};

template <Source P>
GPUPRIM_HD Core coreOf(const P& src) {
  if constexpr (Ours<P> && requires { src.core(); }) {
    return src.core();
  } else {
    return {{0, src.rows}, {0, src.cols}};
  }
}

/// A source that equals `src` in its core, without the border logic where that can be taken off.
template <Source P>
GPUPRIM_HD decltype(auto) interiorOf(const P& src) {
  if constexpr (Ours<P> && requires { src.interior(); }) {
    return src.interior();
  } else {
    return src;
  }
}

template <Images... Ps>
GPUPRIM_HD constexpr void checkUniform() {
  static_assert(!(Ragged<Ps> || ...),
                "gpuprim: this needs images of one size; resize the ragged batch, or copy it into a padded one");
}

/// The extent of inputs that are used side by side. A single image is shared by all items of a batch.
template <Images First, Images... Rest>
GPUPRIM_HD Extent commonExtent(const char* function, const First& first, const Rest&... rest) {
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
