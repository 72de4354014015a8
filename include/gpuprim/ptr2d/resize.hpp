// Lazy resizing, with half-pixel centres and replicated edges, as in cv::resize.
#pragma once

#include <gpuprim/ptr2d/detail/antialias.hpp>
#include <gpuprim/ptr2d/detail/resize_axis.hpp>
#include <gpuprim/ptr2d/interpolation.hpp>

namespace gpuprim {

/// The pixel under the result's centre, unchanged: INTER_NEAREST_EXACT.
struct Nearest {};

/// The pixel under the result's top left corner, unchanged: INTER_NEAREST.
struct NearestFloor {};

/// INTER_LINEAR
struct Linear {
  using Kernel = detail::TriangleKernel;
};

/// INTER_CUBIC
struct Cubic {
  using Kernel = detail::CubicKernel;
};

/// Lanczos' kernel of three lobes. It is a method only inside Antialiased.
struct Lanczos {
  using Kernel = detail::LanczosKernel;
};

/// INTER_AREA: the average of what the result covers.
struct Area {};

/// Pillow's BILINEAR, BICUBIC or LANCZOS, and PyTorch's `antialias=True`: the kernel widens as the image shrinks.
template <class Method>
  requires requires { typename Method::Kernel; }
struct Antialiased {};

/// The most by which Antialiased shrinks an axis. The sum of more taps would lose too many of a float's digits.
inline constexpr int max_antialiased_ratio = 1 << 16;

/// cv::resize's `fx` and `fy`. The sides are multiplied by them and rounded, but pixels are mapped by them unrounded.
struct ResizeFactors {
  double x;
  double y = x;
};

namespace detail {

template <class Method>
inline constexpr bool is_antialiased = false;
template <class Method>
inline constexpr bool is_antialiased<Antialiased<Method>> = true;

template <class Method>
concept Picks = std::same_as<Method, Nearest> || std::same_as<Method, NearestFloor>;

/// A ragged batch with a method whose axes take too long to set up on the GPU.
template <class Src, class Method>
concept NeedsSampler = Ragged<Src> && !is_antialiased<Method> && !std::same_as<Method, NearestFloor>;

}  // namespace detail

/// Nearest and NearestFloor move values of any type; the other methods blend pixels.
template <class Method, class T>
concept ResizeMethod =
    detail::Picks<Method> || (Pixel<T> && (std::same_as<Method, Linear> || std::same_as<Method, Cubic> ||
                                           std::same_as<Method, Area> || detail::is_antialiased<Method>));

namespace detail {

template <class T, ResizeMethod<T> Method>
GPUPRIM_HD auto makeAxis(Stretch axis) {
  if constexpr (std::same_as<Method, Nearest>) {
    return NearestAxis(axis);
  } else if constexpr (std::same_as<Method, NearestFloor>) {
    return FloorAxis(axis);
  } else if constexpr (std::same_as<Method, Area>) {
    return AreaAxis<SampleReal<T>>(axis);
  } else {
    return InterpolatingAxis<SampleReal<T>, std::same_as<Method, Linear> ? 2 : 4>(axis);
  }
}

/// How an image of T is resized: down each column and across each row.
template <class T, ResizeMethod<T> Method>
struct Resizer {
  using Axis = decltype(makeAxis<T, Method>({}));

  Axis down;
  Axis across;
  /// The columns of the source to one of the result.
  double step;
  /// If the result has more rows, Linear has less work when it blends along those of the source first.
  bool acrossFirst;

  GPUPRIM_HD Resizer(Stretch y, Stretch x)
      : down(makeAxis<T, Method>(y)),
        across(makeAxis<T, Method>(x)),
        step(x.step()),
        acrossFirst(std::same_as<Method, Linear> && y.step() < 1) {
    if constexpr (std::same_as<Method, Area>) divide_ = DivideBy(static_cast<float>(down.total() * across.total()));
  }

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

  template <std::floating_point Real, Source Src>
  GPUPRIM_HD auto blendDown(const Src& src, const typename Axis::Taps& taps, int x) const {
    Blend<T, Real> column;
    forEachTap<Axis::batch>(down, [&](int tap) {
      column.add(taps.weight(tap), saturate_cast<typename Blend<T, Real>::Sum>(load(src, taps.index(tap), x)));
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
    if constexpr (Picks<Method>) {
      return load(src, rowTaps.index(0), columnTaps.index(0));
    } else if constexpr (std::same_as<Method, Linear>) {
      const auto square = makeArray<4>(
          [&](int i) { return saturate_cast<RealPixel<T>>(load(src, rowTaps.index(i / 2), columnTaps.index(i % 2))); });
      using Weights = decltype(rowTaps.weights);
      const auto first = acrossFirst ? Weights(columnTaps.weights) : Weights(rowTaps.weights);
      const auto second = acrossFirst ? Weights(rowTaps.weights) : Weights(columnTaps.weights);
      return blendTaps<T>(second, [&](int i) {
        return blendTaps<T>(first, [&](int j) {
          return acrossFirst ? RealPixel<T>(square[2 * i + j]) : RealPixel<T>(square[2 * j + i]);
        });
      });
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
  DivideBy<float> divide_{1};
};

template <class T, class Method>
struct Resizer<T, Antialiased<Method>> {
  using Axis = AntialiasedAxis<typename Method::Kernel, SampleReal<T>>;

  Axis down;
  Axis across;

  GPUPRIM_HD Resizer(Stretch y, Stretch x) : down(y.srcSize, y.step()), across(x.srcSize, x.step()) {}

  template <Source Src>
  GPUPRIM_HD auto operator()(const Src& src, int y, int x) const {
    return blendSpans(src, down[y], across[x]);
  }
};

}  // namespace detail

template <Readable Src, ResizeMethod<ValueOf<Src>> Method>
struct ResizePtr : detail::Gathering<ResizePtr<Src, Method>, Src> {
  using Resizer = detail::Resizer<ValueOf<Src>, Method>;

  // Asks for short packets: values are gathered, so neighbouring threads should take neighbouring ones.
  static constexpr std::size_t element_bytes = detail::greater<std::size_t>(detail::Picks<Method>          ? 4
                                                                            : std::same_as<Method, Linear> ? 8
                                                                                                           : 16,
                                                                            detail::Adaptor<Src>::element_bytes);

  static constexpr bool is_ragged = false;
  static constexpr bool blends_in_loop = !detail::Picks<Method> || detail::BlendsInLoop<Src>;

  Resizer resizer;

  GPUPRIM_HD ResizePtr(const Src& src, int rowCount, int colCount, const Resizer& how)
      : ResizePtr::Gathering(src, rowCount, colCount), resizer(how) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src>
  {
    if constexpr (detail::Ragged<Src>) {
      if (this->inner.rows == 0) return decltype(resizer(this->inner, y, x)){};
    }
    return resizer(this->inner, y, x);
  }

  template <Readable Item>
  GPUPRIM_HD ResizePtr<Item, Method> over(const Item& item) const {
    if constexpr (detail::Ragged<Item>) {
      return {item, this->rows, this->cols, {{item.rows, this->rows, 0}, {item.cols, this->cols, 0}}};
    } else {
      return {item, this->rows, this->cols, resizer};
    }
  }

  Rect readFor(Rect region) const {
    if (detail::Ragged<Src>) return detail::wholeOf(this->inner);
    const detail::IndexRange ys = detail::inputsOf(resizer.down, region.y, region.y + region.height);
    const detail::IndexRange xs = detail::inputsOf(resizer.across, region.x, region.x + region.width);
    return {xs.begin, ys.begin, xs.end - xs.begin, ys.end - ys.begin};
  }
};

/// A ragged batch, or one of its items, at one size. The ratios of a Resizer take too long to find on the GPU, so this
/// goes through a sampler.
template <Sampler S>
struct StretchPtr : detail::Resampled<StretchPtr<S>, S> {
  /// As for ResizePtr.
  static constexpr std::size_t element_bytes = detail::SamplesBy<S, detail::Interpolating<detail::Bilinear>> ? 8 : 16;

  float height;
  float width;

  GPUPRIM_HD StretchPtr(const S& from, detail::Extent extent)
      : StretchPtr::Resampled(from, extent),
        height(ratioOf(from.rows, extent.rows)),
        width(ratioOf(from.cols, extent.cols)) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires(!Batch<S>)
  {
    detail::SampleBox at{{fmaf(static_cast<float>(y), height, height / 2)},
                         {fmaf(static_cast<float>(x), width, width / 2)},
                         height,
                         width};
    // A pixel that is picked, or a box smaller than a pixel, would magnify a float's error.
    constexpr bool picks =
        detail::SamplesBy<S, detail::NearestPixel> || detail::SamplesBy<S, detail::BoxAverage<false>>;
    if (picks || detail::greater(this->sampler.rows, this->sampler.cols) > detail::float_coordinates) {
      at.y = centerOf(y, this->sampler.rows, this->rows);
      at.x = centerOf(x, this->sampler.cols, this->cols);
    }
    return detail::sampleAt(this->sampler, at);
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<S>
  {
    return StretchPtr<detail::ItemOf<S>>(this->sampler[index], {this->rows, this->cols, 1});
  }

 private:
  GPUPRIM_HD static float ratioOf(int from, int to) {
    return static_cast<float>(detail::greater(from, 1)) / static_cast<float>(detail::greater(to, 1));
  }

  GPUPRIM_HD static detail::Coordinate centerOf(int index, int from, int to) {
    const std::uint64_t halves = (2 * static_cast<std::uint64_t>(index) + 1) * static_cast<unsigned>(from);
    const unsigned perPixel = 2 * static_cast<unsigned>(to);
    const auto pixel = static_cast<unsigned>(halves / perPixel);
    const float past =
        static_cast<float>(static_cast<unsigned>(halves) - pixel * perPixel) / static_cast<float>(perPixel);
    return {detail::lesser(past, 1 - 0x1p-24F), static_cast<int>(pixel)};
  }
};

namespace detail {

template <class Method, Batch Src>
GPUPRIM_HD auto stretched(const char* function, const Src& src, int rows, int cols) {
  using Rule = std::conditional_t<
      std::same_as<Method, Nearest>, NearestPixel,
      std::conditional_t<std::same_as<Method, Area>, BoxAverage<false>,
                         Interpolating<std::conditional_t<std::same_as<Method, Linear>, Bilinear, Bicubic>>>>;
  using Stretched = InterPtr<BorderPtr<Src, Replicate>, Rule>;
  checkSize(function, "the result", rows, cols, src.count);
  return StretchPtr<Stretched>(Stretched(brdReplicate(src)), {rows, cols, src.count});
}

template <class Method, Readable Src>
GPUPRIM_HD ResizePtr<Src, Method> resized(const char* function, const Src& src, int rows, int cols,
                                          ResizeFactors factors = {0}) {
  const Extent from = extentOf(src);
  checkSize(function, "src", from.rows, from.cols, from.count);
  checkSize(function, "the result", rows, cols, from.count);
  if (!Ragged<Src> && rows > 0 && cols > 0 && from.count > 0 && (from.rows == 0 || from.cols == 0)) {
    refuse(function, "src is ", from.rows, "x", from.cols, ", so it has nothing to resize to ", rows, "x", cols);
  }
  const Stretch y{from.rows, rows, factors.y};
  const Stretch x{from.cols, cols, factors.x};
  if (is_antialiased<Method> && rows > 0 && cols > 0 && greater(y.step(), x.step()) > max_antialiased_ratio) {
    refuse(function, "src is ", from.rows, "x", from.cols, " and the result ", rows, "x", cols,
           ", but Antialiased shrinks by at most ", int{max_antialiased_ratio});
  }
  return {src, rows, cols, {y, x}};
}

template <class Method, Readable Src>
GPUPRIM_HD ResizePtr<Src, Method> resized(const char* function, const Src& src, ResizeFactors factors) {
  checkUniform<Src>();
  const auto side = [&](int size, double factor) {
    const double scaled = std::rint(size * factor);
    if (!(factor >= 0x1p-20 && factor <= 0x1p20 && scaled <= max_image_side && (scaled >= 1 || size <= 0))) {
      refuse(function, "a side of ", size, " times ", factor, " must round to a length from 1 to ", int{max_image_side},
             ", and a factor lies from 2^-20 to 2^20");
    }
    return static_cast<int>(greater(scaled, 0.0));
  };
  const int rows = side(src.rows, factors.y);
  const int cols = side(src.cols, factors.x);
  // As in OpenCV, factors that change neither side make a copy.
  return resized<Method>(function, src, rows, cols, rows == src.rows && cols == src.cols ? ResizeFactors{0} : factors);
}

}  // namespace detail

/// `src`, or each item of a batch, at a size of rows x cols. Unless the method picks pixels, channels are unrounded
/// floats; doubles for double and 32-bit integers.
template <Readable Src, ResizeMethod<ValueOf<Src>> Method>
GPUPRIM_HD auto resizePtr(Src&& src, int rows, int cols, Method /*method*/) {
  if constexpr (detail::NeedsSampler<Src, Method>) {
    return detail::stretched<Method>("resizePtr", src, rows, cols);
  } else {
    return detail::resized<Method>("resizePtr", detail::sourceOf(GPUPRIM_FORWARD(src)), rows, cols);
  }
}

/// The same, at the size that `factors` give.
template <Readable Src, ResizeMethod<ValueOf<Src>> Method>
GPUPRIM_HD auto resizePtr(Src&& src, ResizeFactors factors, Method /*method*/) {
  return detail::resized<Method>("resizePtr", detail::sourceOf(GPUPRIM_FORWARD(src)), factors);
}

}  // namespace gpuprim
