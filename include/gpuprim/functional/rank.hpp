// Functors for gridNeighborhood that pick a neighbour by its rank, channel by channel. Each combines columns first,
// because the compiler then shares that work between the results that a thread makes side by side.
#pragma once

#include <gpuprim/functional/math.hpp>
#include <gpuprim/functional/neighborhood.hpp>

namespace gpuprim {
namespace detail {

/// Rule picks one of `at(dy, dx)`. Those are promoted, since the GPU compares nothing narrower than 32 bits.
template <class Rule, int Index, Pixel T, int RadiusY, int RadiusX>
GPUPRIM_HD ChannelOf<T> pickChannel(const Neighborhood<T, RadiusY, RadiusX>& window) {
  const auto picked = Rule::of([&](int dy, int dx) { return +arithmetic(channel<Index>(window(dy, dx))); });
  if constexpr (NarrowFloat<ChannelOf<T>>) {
    return saturate_cast<ChannelOf<T>>(picked);
  } else {
    return static_cast<ChannelOf<T>>(picked);
  }
}

template <class Rule, int Rows, int Cols>
struct RankFilter {
  static_assert(Rows >= 1 && Cols >= 1, "gpuprim: give the rectangle at least one row and one column");
  static constexpr int radius_y = Rows / 2;
  static constexpr int radius_x = Cols / 2;
  static constexpr auto depth_use = DepthUse::passes;

  template <RealPixels T>
  GPUPRIM_HD T operator()(const Neighborhood<T, radius_y, radius_x>& window) const {
    return pick(window, std::make_integer_sequence<int, channel_count<T>>{});
  }

 private:
  template <Pixel T, int... I>
  GPUPRIM_HD static T pick(const Neighborhood<T, radius_y, radius_x>& window,
                           std::integer_sequence<int, I...> /*channels*/) {
    return T{pickChannel<Rule, I>(window)...};
  }
};

template <class Choose, int Rows, int Cols>
struct ExtremeOfRectangle {
  template <class At>
  GPUPRIM_HD static auto of(const At& at) {
    return along<Cols>([&](int dx) { return along<Rows>([&](int dy) { return at(dy, dx); }); });
  }

  template <int Length, class At>
  GPUPRIM_HD static auto along(const At& at) {
    auto extreme = at(-(Length / 2));
    GPUPRIM_UNROLL
    for (int i = 1; i < Length; ++i) extreme = Choose::of(extreme, at(i - Length / 2));
    return extreme;
  }
};

/// With each column sorted, it is the median of the largest low, the middle middle and the smallest high.
struct MedianOfNine {
  template <class At>
  GPUPRIM_HD static auto of(const At& at) {
    const auto left = sorted(at(-1, -1), at(0, -1), at(1, -1));
    const auto own = sorted(at(-1, 0), at(0, 0), at(1, 0));
    const auto right = sorted(at(-1, 1), at(0, 1), at(1, 1));
    return sorted(sorted(left[0], own[0], right[0])[2], sorted(left[1], own[1], right[1])[1],
                  sorted(left[2], own[2], right[2])[0])[1];
  }

  template <Scalar T>
  GPUPRIM_HD static Array<T, 3> sorted(T a, T b, T c) {
    const T low = Minimum::of(Minimum::of(a, b), c);
    const T high = Maximum::of(Maximum::of(a, b), c);
    if constexpr (std::integral<T>) {
      return {{low, a ^ b ^ c ^ low ^ high, high}};  // two instructions of the GPU
    } else {
      return {{low, Maximum::of(Minimum::of(a, b), Minimum::of(Maximum::of(a, b), c)), high}};
    }
  }
};

}  // namespace detail

/// The minimum of a rectangle, anchored at `(Rows / 2, Cols / 2)` as cv::erode's is. Skips NaN.
template <int Rows, int Cols = Rows>
struct Erode : detail::RankFilter<detail::ExtremeOfRectangle<Minimum, Rows, Cols>, Rows, Cols> {};

/// The maximum, likewise.
template <int Rows, int Cols = Rows>
struct Dilate : detail::RankFilter<detail::ExtremeOfRectangle<Maximum, Rows, Cols>, Rows, Cols> {};

/// With brdReplicate, cv::medianBlur of size 3. Beside a NaN, it is an unspecified neighbour.
struct Median3x3 : detail::RankFilter<detail::MedianOfNine, 3, 3> {};

}  // namespace gpuprim
