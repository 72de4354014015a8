// Samplers: the value of an image at continuous coordinates, where pixel i covers [i, i + 1).
#pragma once

#include <cmath>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/ptr2d/detail/weights.hpp>
#include <gpuprim/ptr2d/transform.hpp>
#include <gpuprim/util/array.hpp>
#include <gpuprim/util/integer.hpp>
#include <type_traits>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {

/// Samplers clamp coordinates to plus or minus this. NaN counts as the lower limit.
inline constexpr int max_sample_coordinate = 1 << 26;

/// interArea shrinks a larger box to this many pixels a side, which bounds the work for one sample.
inline constexpr int max_sample_side = 128;

/// One sampler, or a batch of them. `sample(y, x, height, width)` is the value of the box centred at (y, x).
template <class S>
concept Sampler = Images<S> && requires(const detail::ItemOf<S>& sampler, float f) { sampler.sample(f, f, f, f); };

namespace detail {

template <Sampler S>
void checkHasPixels(const char* function, const S& sampler, Extent result) {
  if (result.rows > 0 && result.cols > 0 && result.count > 0 && (sampler.rows <= 0 || sampler.cols <= 0)) {
    refuse(function, "the source is ", sampler.rows, "x", sampler.cols, ", so it has nothing to sample");
  }
}

/// A source that equals `src` inside the image, without the border logic where that can be taken off.
template <Source Src>
GPUPRIM_HD const Src& interiorOf(const Src& src) {
  return src;
}

template <Source Src, class Rule>
GPUPRIM_HD const Src& interiorOf(const BorderPtr<Src, Rule>& src) {
  return src.inner;
}

template <Source Src>
GPUPRIM_HD const Src& interiorOf(const ConstantBorderPtr<Src>& src) {
  return src.inner;
}

template <Source Src, class Op>
GPUPRIM_HD auto interiorOf(const TransformPtr<Src, Op>& src) {
  using Interior = std::remove_cvref_t<decltype(interiorOf(src.inner))>;
  return TransformPtr<Interior, Op>(interiorOf(src.inner), src.op);
}

/// Like clamp, but NaN gives `low`.
GPUPRIM_HD float confine(float value, float low, float high) { return lesser(greater(low, value), high); }

GPUPRIM_HD float confineCoordinate(float value) {
  constexpr auto limit = static_cast<float>(max_sample_coordinate);
  return confine(value, -limit, limit);
}

/// The pixels under an interval of at least one pixel. Each of the `taps` from `first` on has a positive weight.
template <std::floating_point Real>
struct Coverage {
  int first;
  int taps;
  // Relative to `first`, so that the weights add up to the size however large the coordinates are.
  Real begin;
  Real end;

  GPUPRIM_HD Coverage(float center, float size) {
    constexpr Real below_one = Real{1} - static_cast<Real>(std::same_as<Real, float> ? 0x1p-24 : 0x1p-53);
    const Real start = static_cast<Real>(confineCoordinate(center)) - static_cast<Real>(size) / 2;
    const Real whole = std::floor(start);
    first = static_cast<int>(whole);
    begin = lesser(start - whole, below_one);  // just below zero, the difference rounds to 1
    end = begin + static_cast<Real>(size);
    taps = static_cast<int>(std::ceil(end));
  }

  GPUPRIM_HD bool inside(int size) const { return first >= 0 && first + taps <= size; }

  /// Past the last tap, the last tap again, so that loads need no branch.
  GPUPRIM_HD int index(int tap) const { return first + lesser(tap, taps - 1); }

  /// Past the last tap, zero.
  GPUPRIM_HD Real weight(int tap) const {
    return clamp(end - static_cast<Real>(tap), Real{0}, Real{1}) - (tap == 0 ? begin : Real{0});
  }
};

template <std::floating_point Real>
struct ScaleChannel {
  Real factor;

  GPUPRIM_HD Real operator()(Real value) const { return factor * value; }
};

/// The sum of the pixels under a box, each weighted by the part of it that the box covers.
template <Pixel T>
struct BoxSum {
  using Real = SampleReal<T>;
  using Sum = RealPixel<T>;

  Coverage<Real> down;
  Coverage<Real> across;

  template <Images Src>
  GPUPRIM_HD bool inside(const Src& src) const {
    return down.inside(src.rows) && across.inside(src.cols);
  }

  /// Adds the N x N taps from (top, left) on. All their loads come first, so that they are in flight together.
  template <int N, Source Src>
  GPUPRIM_HD Blend<T> addTile(const Src& src, int top = 0, int left = 0, Blend<T> sum = {}) const {
    Array<Sum, N * N> loaded;
    GPUPRIM_UNROLL
    for (int i = 0; i < N * N; ++i) {
      loaded[i] = saturate_cast<Sum>(src(down.index(top + i / N), across.index(left + i % N)));
    }
    GPUPRIM_UNROLL
    for (int y = 0; y < N; ++y) {
      Blend<T> row;
      GPUPRIM_UNROLL
      for (int x = 0; x < N; ++x) row.add(across.weight(left + x), loaded[y * N + x]);
      sum.add(down.weight(top + y), row.sum());
    }
    return sum;
  }

  template <int N, Source Src>
  GPUPRIM_HD Blend<T> addTiles(const Src& src) const {
    Blend<T> sum;
    GPUPRIM_NO_UNROLL
    for (int top = 0; top < down.taps; top += N) {
      GPUPRIM_NO_UNROLL
      for (int left = 0; left < across.taps; left += N) sum = addTile<N>(src, top, left, sum);
    }
    return sum;
  }
};

/// A coordinate that lies `past` beyond the centre of pixel `first`, and before that of the next.
template <std::floating_point Real>
struct Straddle {
  int first;
  Real past;

  GPUPRIM_HD explicit Straddle(float center) {
    const Real start = static_cast<Real>(center) - Real{0.5};
    first = static_cast<int>(std::floor(start));
    past = start - static_cast<Real>(first);
  }
};

/// A source may find it faster to give its pixels as floats with a `bias` added, which cancels in differences.
template <class Src>
concept HasBias = Src::bias != 0;

template <Source Src>
GPUPRIM_HD auto biasedAt(const Src& src, int y, int x) {
  if constexpr (HasBias<Src>) {
    return src.biased(y, x);
  } else {
    return saturate_cast<RealPixel<ValueOf<Src>>>(src(y, x));
  }
}

template <Source Src, Pixel Sample>
GPUPRIM_HD Sample unbiased(const Sample& pixel) {
  if constexpr (HasBias<Src>) {
    return mapChannels([](float value) { return value - Src::bias; }, pixel);
  } else {
    return pixel;
  }
}

// These rules `blend` up to `reach` pixels on each side of a point, wherever that is.

struct NearestPixel {
  static constexpr int reach = 1;

  template <Source Src>
  GPUPRIM_HD static ValueOf<Src> blend(const Src& src, float y, float x) {
    return src(static_cast<int>(std::floor(y)), static_cast<int>(std::floor(x)));
  }

  template <Source Src>
  GPUPRIM_HD static ValueOf<Src> sample(const Src& src, float y, float x, float /*height*/, float /*width*/) {
    return blend(src, confineCoordinate(y), confineCoordinate(x));
  }
};

/// Takes the border off where a rule stays inside the image.
template <class Rule>
struct Interpolating : Rule {
  template <Source Src>
  GPUPRIM_HD static auto sample(const Src& src, float y, float x, float /*height*/, float /*width*/) {
    y = confineCoordinate(y);
    x = confineCoordinate(x);
    const auto inside = [](float center, int size) {
      const int first = Straddle<SampleReal<ValueOf<Src>>>(center).first;
      return first >= Rule::reach - 1 && first + Rule::reach < size;
    };
    return inside(y, src.rows) && inside(x, src.cols) ? Rule::blend(interiorOf(src), y, x) : Rule::blend(src, y, x);
  }
};

struct Bilinear {
  static constexpr int reach = 1;

  template <Source Src>
  GPUPRIM_HD static auto blend(const Src& src, float y, float x) {
    using T = ValueOf<Src>;
    using Real = SampleReal<T>;
    const Straddle<Real> down(y);
    const Straddle<Real> across(x);
    const auto at = [&](int i, int j) { return biasedAt(src, down.first + i, across.first + j); };
    // `start` is `from` without its bias.
    const auto between = [](Real past, const RealPixel<T>& from, const RealPixel<T>& to, const RealPixel<T>& start) {
      if constexpr (std::is_integral_v<ChannelOf<T>>) {
        return mapChannels([past](Real a, Real b, Real base) { return std::fma(past, b - a, base); }, from, to, start);
      } else {
        Blend<T> both;
        both.add(1 - past, start);
        both.add(past, to);
        return both.sum();
      }
    };
    const auto row = [&](int i) {
      const RealPixel<T> left = at(i, 0);
      return between(across.past, left, at(i, 1), unbiased<Src>(left));
    };
    const RealPixel<T> upper = row(0);
    return between(down.past, upper, row(1), upper);
  }
};

struct Bicubic {
  static constexpr int reach = 2;

  template <Source Src>
  GPUPRIM_HD static auto blend(const Src& src, float y, float x) {
    using T = ValueOf<Src>;
    using Real = SampleReal<T>;
    const Straddle<Real> down(y);
    const Straddle<Real> across(x);
    const Array<Real, 4> rowWeights = cubicWeights(down.past);
    const Array<Real, 4> columnWeights = cubicWeights(across.past);
    Blend<T> result;
    GPUPRIM_UNROLL
    for (int j = 0; j < 4; ++j) {
      Blend<T> column;
      GPUPRIM_UNROLL
      for (int i = 0; i < 4; ++i) {
        column.add(rowWeights[i], unbiased<Src>(biasedAt(src, down.first - 1 + i, across.first - 1 + j)));
      }
      result.add(columnWeights[j], column.sum());
    }
    return result.sum();
  }
};

struct BoxAverage {
  template <Source Src>
  GPUPRIM_HD static auto sample(const Src& src, float y, float x, float height, float width) {
    using Box = BoxSum<ValueOf<Src>>;
    using Real = typename Box::Real;
    height = confine(height, 1.F, static_cast<float>(max_sample_side));
    width = confine(width, 1.F, static_cast<float>(max_sample_side));
    const Box box{{y, height}, {x, width}};
    // The tile is chosen by the size and not by the taps, so that neighbouring threads choose alike.
    const float side = greater(height, width);
    Blend<ValueOf<Src>> total;
    if (!box.inside(src)) {
      total = box.template addTiles<2>(src);
    } else if (side <= 1.F) {
      total = box.template addTile<2>(interiorOf(src));
    } else if (side > 2.F && side <= 3.F) {
      total = box.template addTile<4>(interiorOf(src));
    } else {
      total = box.template addTiles<3>(interiorOf(src));
    }
    return mapChannels(ScaleChannel<Real>{1 / (static_cast<Real>(height) * static_cast<Real>(width))}, total.sum());
  }
};

}  // namespace detail

/// A Sampler that applies Rule to a source, or to each item of a batch.
template <Readable Src, class Rule>
struct InterPtr : detail::Adaptor<Src> {
  Src source;

  GPUPRIM_HD explicit InterPtr(const Src& src) : detail::Adaptor<Src>(detail::extentOf(src)), source(src) {}

  GPUPRIM_HD auto sample(float y, float x, float height = 1.F, float width = 1.F) const
    requires Source<Src>
  {
    return Rule::sample(source, y, x, height, width);
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return InterPtr<detail::ItemOf<Src>, Rule>(source[index]);
  }

  /// The coordinates are not known before the kernel runs, so any region may read all that can be reached.
  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    constexpr int limit = max_sample_coordinate + max_sample_side;
    detail::visitGathered(source, region, {-limit, -limit, 2 * limit, 2 * limit}, visit);
  }
};

namespace detail {

/// What crops and warps inherit from their sampler. They end at their own edge, whatever border lies under them.
template <Sampler S>
struct Resampled : Adaptor<S> {
  static constexpr bool has_border = false;
  static constexpr bool is_ragged = false;
  // Asks for packets of one element: samples are gathered, so neighbouring threads should take neighbouring ones.
  static constexpr std::size_t element_bytes = 16;

  S sampler;

  GPUPRIM_HD Resampled(const S& from, Extent extent) : Adaptor<S>(extent), sampler(from) {}
};

template <class Rule, Readable Src>
auto makeSampler(const Src& src) {
  static_assert(Bordered<Src>,
                "gpuprim: a sampler reads outside the image; give it a border, such as brdReplicate(src)");
  return InterPtr<ViewOf<const Src>, Rule>(viewOf(src));
}

}  // namespace detail

/// The pixel under the box's centre, unchanged.
template <Readable Src>
auto interNearest(const Src& src) {
  return detail::makeSampler<detail::NearestPixel>(src);
}

/// Bilinear interpolation at the box's centre. Channels are unrounded floats; doubles for double and 32-bit integers.
template <Readable Src>
  requires Pixel<ValueOf<Src>>
auto interLinear(const Src& src) {
  return detail::makeSampler<detail::Interpolating<detail::Bilinear>>(src);
}

/// Bicubic interpolation at the box's centre, with OpenCV's weights. It may overshoot. Channels are as for interLinear.
template <Readable Src>
  requires Pixel<ValueOf<Src>>
auto interCubic(const Src& src) {
  return detail::makeSampler<detail::Interpolating<detail::Bicubic>>(src);
}

/// The average over the box, whose sides count as at least one pixel: so when enlarging, this is interLinear.
template <Readable Src>
  requires Pixel<ValueOf<Src>>
auto interArea(const Src& src) {
  return detail::makeSampler<detail::BoxAverage>(src);
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
