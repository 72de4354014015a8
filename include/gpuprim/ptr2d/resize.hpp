// Lazy resizing, with half-pixel centres and replicated edges, as in cv::resize.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/ptr2d/detail/resize_axis.hpp>
#include <gpuprim/ptr2d/warp.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {

/// The pixel under the result's centre, unchanged: INTER_NEAREST_EXACT.
struct Nearest {};

/// INTER_LINEAR
struct Linear {};

/// INTER_CUBIC
struct Cubic {};

/// INTER_AREA: the average of what the result covers, unless the image shrinks along one axis and grows along the
/// other.
struct Area {};

/// Nearest moves values of any type; the other methods blend pixels.
template <class Method, class T>
concept ResizeMethod =
    std::same_as<Method, Nearest> ||
    (Pixel<T> && (std::same_as<Method, Linear> || std::same_as<Method, Cubic> || std::same_as<Method, Area>));

namespace detail {

template <class T, ResizeMethod<T> Method>
auto makeAxis(int srcSize, int dstSize, bool shrinks) {
  if constexpr (std::same_as<Method, Nearest>) {
    return NearestAxis(srcSize, dstSize);
  } else if constexpr (std::same_as<Method, Area>) {
    return AreaAxis<SampleReal<T>>(srcSize, dstSize, shrinks);
  } else {
    return InterpolatingAxis<SampleReal<T>, std::same_as<Method, Linear> ? 2 : 4>(srcSize, dstSize);
  }
}

/// The nearest float, or its neighbour where rounding has made a tie between two integers of what was none.
GPUPRIM_HD float narrowWithoutTie(double value) {
  const auto narrow = static_cast<float>(value);
  const bool falseTie = narrow - std::floor(narrow) == 0.5F && narrow != value;
  return falseTie ? nextafterf(narrow, narrow < value ? highest<float> : lowest<float>) : narrow;
}

/// The correctly rounded quotient in three instructions, for values far from a float's limits (Markstein, 1990).
class DivideBy {
 public:
  explicit DivideBy(float divisor) : divisor_(divisor), inverse_(1 / divisor) {}

  GPUPRIM_HD float operator()(float value) const {
    const float estimate = value * inverse_;
    return std::fma(std::fma(-estimate, divisor_, value), inverse_, estimate);
  }

 private:
  float divisor_;
  float inverse_;
};

/// How an image of T is resized: down each column first, then across.
template <class T, ResizeMethod<T> Method>
struct Resizer {
  using Axis = decltype(makeAxis<T, Method>(1, 1, true));

  Axis down;
  Axis across;

  Resizer(Extent from, Extent to) : Resizer(from, to, from.rows >= to.rows && from.cols >= to.cols) {}

  /// Whether a box has so many pixels that their sum would not be exact in a float.
  GPUPRIM_HD bool needsDouble() const {
    constexpr int most_pixels = std::is_integral_v<ChannelOf<T>> && sizeof(ChannelOf<T>) == 2 ? 1 << 8 : 1 << 16;
    return std::same_as<SampleReal<T>, float> && std::int64_t{down.taps()} * across.taps() > most_pixels;
  }

  /// Calls `work` with a value of the type to sum in.
  template <class Work>
  GPUPRIM_HD auto inPrecision(const Work& work) const {
    if constexpr (std::same_as<Method, Area> && std::same_as<SampleReal<T>, float>) {
      if (needsDouble()) return work(double{});
    }
    return work(SampleReal<T>{});
  }

  /// Area's taps may be taken in a larger batch, since those past the last have no weight.
  template <std::floating_point Real, int InFlight = Axis::batch, Source Src>
  GPUPRIM_HD auto blendDown(const Src& src, const typename Axis::Taps& taps, int x) const {
    Blend<T, Real> column;
    forEachTap<InFlight>(down, [&](int tap) {
      column.add(taps.weight(tap), saturate_cast<typename Blend<T, Real>::Sum>(src(taps.index(tap), x)));
    });
    return column.sum();
  }

  /// The result, from its weighted sum.
  template <Pixel Sum>
  GPUPRIM_HD auto finish(const Sum& sum) const {
    using Real = ChannelOf<Sum>;
    if constexpr (!std::same_as<Method, Area>) {
      return sum;
    } else if constexpr (std::is_integral_v<ChannelOf<T>> && std::same_as<Real, float>) {
      return mapChannels(divide_, sum);
    } else {
      const Real total = Real{down.total()} * Real{across.total()};
      const Sum mean = mapChannels([&](Real value) { return value / total; }, sum);
      if constexpr (std::same_as<Real, SampleReal<T>>) {
        return mean;
      } else {
        return mapChannels([](double value) { return narrowWithoutTie(value); }, mean);
      }
    }
  }

  template <Source Src>
  GPUPRIM_HD auto operator()(const Src& src, int y, int x) const {
    const auto rowTaps = down[y];
    const auto columnTaps = across[x];
    if constexpr (std::same_as<Method, Nearest>) {
      return src(rowTaps.index(0), columnTaps.index(0));
    } else {
      return inPrecision([&](auto real) {
        Blend<T, decltype(real)> result;
        forEachTap<Axis::batch>(across, [&](int tap) {
          result.add(columnTaps.weight(tap), blendDown<decltype(real)>(src, rowTaps, columnTaps.index(tap)));
        });
        return finish(result.sum());
      });
    }
  }

 private:
  Resizer(Extent from, Extent to, bool shrinks)
      : down(makeAxis<T, Method>(from.rows, to.rows, shrinks)),
        across(makeAxis<T, Method>(from.cols, to.cols, shrinks)) {
    if constexpr (std::same_as<Method, Area>) divide_ = DivideBy(static_cast<float>(down.total() * across.total()));
  }

  DivideBy divide_{1};
};

}  // namespace detail

template <Readable Src, ResizeMethod<ValueOf<Src>> Method>
struct ResizePtr : detail::Adaptor<Src> {
  using Resizer = detail::Resizer<ValueOf<Src>, Method>;

  static constexpr bool has_border = false;
  // Asks for short packets: values are gathered, so neighbouring threads should take neighbouring ones.
  static constexpr std::size_t element_bytes = detail::greater<std::size_t>(std::same_as<Method, Nearest>  ? 4
                                                                            : std::same_as<Method, Linear> ? 8
                                                                                                           : 16,
                                                                            detail::Adaptor<Src>::element_bytes);

  Src inner;
  Resizer resizer;

  GPUPRIM_HD ResizePtr(const Src& src, int rowCount, int colCount, const Resizer& how)
      : detail::Adaptor<Src>({rowCount, colCount, detail::countOf(src)}), inner(src), resizer(how) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src>
  {
    return resizer(inner, y, x);
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return ResizePtr<detail::ItemOf<Src>, Method>(inner[index], this->rows, this->cols, resizer);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    Rect read{};
    if (region.width > 0 && region.height > 0) {
      const detail::IndexRange ys = detail::inputsOf(resizer.down, region.y, region.y + region.height);
      const detail::IndexRange xs = detail::inputsOf(resizer.across, region.x, region.x + region.width);
      read = {xs.begin, ys.begin, xs.end - xs.begin, ys.end - ys.begin};
    }
    detail::visitGathered(inner, region, read, visit);
  }
};

/// Each item of a ragged batch, warped to one size.
template <Sampler S>
struct StretchPtr : detail::Resampled<S> {
  GPUPRIM_HD auto operator[](int index) const {
    const auto item = this->sampler[index];
    const float down = static_cast<float>(item.rows) / static_cast<float>(this->rows);
    const float across = static_cast<float>(item.cols) / static_cast<float>(this->cols);
    return WarpPtr<detail::ItemOf<S>, detail::AffineMap>(item, {{0, down, down / 2}, {across, 0, across / 2}},
                                                         {this->rows, this->cols, 1});
  }
};

namespace detail {

/// The exact ratios of a Resizer take too long to find on the GPU, so these items go through a sampler.
template <class Method, Batch Src>
auto stretched(const char* function, const Src& src, int rows, int cols) {
  using Rule = std::conditional_t<
      std::same_as<Method, Nearest>, NearestPixel,
      std::conditional_t<std::same_as<Method, Area>, BoxAverage,
                         Interpolating<std::conditional_t<std::same_as<Method, Linear>, Bilinear, Bicubic>>>>;
  const auto sampler = makeSampler<Rule>(brdReplicate(src));
  checkSize(function, "the result", rows, cols, src.count);
  const auto tooSteep = [](int from, int to) { return to > 0 && from > std::int64_t{to} * max_sample_side; };
  if (std::same_as<Method, Area> && (tooSteep(src.rows, rows) || tooSteep(src.cols, cols))) {
    refuse(function, "Area shrinks a ragged batch at most ", max_sample_side, " times, not from ", src.rows, "x",
           src.cols, " to ", rows, "x", cols);
  }
  return StretchPtr<std::remove_const_t<decltype(sampler)>>{{sampler, {rows, cols, src.count}}};
}

template <class Method, Readable Src>
ResizePtr<Src, Method> resized(const char* function, const Src& src, int rows, int cols) {
  const Extent from = extentOf(src);
  checkSize(function, "src", from.rows, from.cols, from.count);
  checkSize(function, "the result", rows, cols, from.count);
  if (rows > 0 && cols > 0 && from.count > 0 && (from.rows == 0 || from.cols == 0)) {
    refuse(function, "src is ", from.rows, "x", from.cols, ", so it has nothing to resize to ", rows, "x", cols);
  }
  return {src, rows, cols, {from, {rows, cols, from.count}}};
}

}  // namespace detail

/// `src`, or each item of a batch, at a size of rows x cols. Except with Nearest, channels are unrounded floats;
/// doubles for double and 32-bit integers.
template <Readable Src, ResizeMethod<ValueOf<Src>> Method>
auto resizePtr(const Src& src, int rows, int cols, Method /*method*/) {
  if constexpr (detail::Ragged<Src>) {
    return detail::stretched<Method>("resizePtr", src, rows, cols);
  } else {
    return detail::resized<Method>("resizePtr", detail::viewOf(src), rows, cols);
  }
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
