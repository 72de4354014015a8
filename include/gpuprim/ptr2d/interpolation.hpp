// Samplers: the value of an image at continuous coordinates, where pixel i covers [i, i + 1).
#pragma once
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
// Not a system header, for the reason in functional/detail/call.hpp.
# 6 __FILE__
#endif

#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/detail/box_average.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {

/// One sampler, or a batch of them. `sample(y, x, height, width)` is the value of the box centred at (y, x).
template <class S>
concept Sampler = Images<S> && requires(const detail::ItemOf<S>& sampler, float f) { sampler.sample(f, f, f, f); };

namespace detail {

template <Sampler S>
GPUPRIM_HD void checkHasPixels(const char* function, const S& sampler, Extent result) {
  if (result.rows > 0 && result.cols > 0 && result.count > 0 && (sampler.rows <= 0 || sampler.cols <= 0)) {
    refuse(function, "the source is ", sampler.rows, "x", sampler.cols, ", so it has nothing to sample");
  }
  // A user's sampler gets floats, which hold the centres of pixels only so far.
  constexpr int longest = Ours<S> ? max_sample_coordinate : 1 << 23;
  if (sampler.rows > longest || sampler.cols > longest) {
    refuse(function, "the source is ", sampler.rows, "x", sampler.cols, ", but a sampler's sides end at ", longest);
  }
}

/// A coordinate that lies `past` beyond the centre of pixel `first`, and before that of the next.
template <std::floating_point Real>
struct Straddle {
  int first;
  Real past;

  GPUPRIM_HD explicit Straddle(Coordinate center) {
    const Real start = static_cast<Real>(center.offset) - Real{0.5};
    const auto whole = static_cast<int>(std::floor(start));
    first = center.origin + whole;
    past = start - static_cast<Real>(whole);
  }
};

/// A source may find it faster to give its pixels as floats with a `bias` added, which cancels in differences.
template <class Src>
concept HasBias = requires(const Src& src) { src.biased(0, 0); } && (Src::bias != 0);

template <Source Src>
GPUPRIM_HD auto biasedAt(const Src& src, int y, int x) {
  if constexpr (HasBias<Src>) {
    return src.biased(y, x);
  } else {
    return saturate_cast<RealPixel<ValueOf<Src>>>(load(src, y, x));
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
  GPUPRIM_HD static ValueOf<Src> blend(const Src& src, Coordinate y, Coordinate x) {
    return load(src, y.pixel(), x.pixel());
  }

  template <Source Src>
  GPUPRIM_HD static ValueOf<Src> sample(const Src& src, const SampleBox& at) {
    return blend(src, at.y.confined(), at.x.confined());
  }
};

/// Takes the border off where a rule stays inside the image.
template <class Rule>
struct Interpolating : Rule {
  template <Source Src>
  GPUPRIM_HD static auto sample(const Src& src, const SampleBox& at) {
    const Coordinate y = at.y.confined();
    const Coordinate x = at.x.confined();
    const Core core = coreOf(src);
    const auto inside = [](Coordinate center, Span span) {
      const int first = Straddle<SampleReal<ValueOf<Src>>>(center).first;
      return first - (Rule::reach - 1) >= span.begin && first + Rule::reach < span.end;
    };
    return inside(y, core.y) && inside(x, core.x) ? Rule::blend(interiorOf(src), y, x) : Rule::blend(src, y, x);
  }
};

struct Bilinear {
  static constexpr int reach = 1;

  template <Source Src>
  GPUPRIM_HD static auto blend(const Src& src, Coordinate y, Coordinate x) {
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
  GPUPRIM_HD static auto blend(const Src& src, Coordinate y, Coordinate x) {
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

}  // namespace detail

/// A Sampler that applies Rule to a source, or to each item of a batch.
template <Readable Src, class Rule>
struct InterPtr : detail::Gathering<InterPtr<Src, Rule>, Src> {
  using detail::Gathering<InterPtr, Src>::Gathering;
  using SamplingRule = Rule;

  GPUPRIM_HD auto sample(float y, float x, float height = 1.F, float width = 1.F) const
    requires Source<Src>
  {
    return Rule::sample(this->inner, {{y}, {x}, height, width});
  }

  template <Readable Item>
  GPUPRIM_HD static auto over(const Item& item) {
    return InterPtr<Item, Rule>(item);
  }

  /// The coordinates are not known before the kernel runs, so any region may read all that can be reached.
  static Rect readFor(Rect /*region*/) {
    constexpr int limit = 2 * max_sample_coordinate;
    return {-limit, -limit, 2 * limit, 2 * limit};
  }
};

namespace detail {

template <class S, class Rule>
concept SamplesBy = std::same_as<typename S::SamplingRule, Rule>;

template <Sampler S>
GPUPRIM_HD auto sampleAt(const S& sampler, const SampleBox& at) {
  if constexpr (Ours<S>) {
    return S::SamplingRule::sample(sampler.inner, at);
  } else {
    return sampler.sample(at.y.rounded(), at.x.rounded(), at.height, at.width);
  }
}

/// What crops and warps inherit from their sampler. They end at their own edge, whatever border lies under them.
template <class Self, Sampler S>
struct Resampled : Adaptor<S> {
  template <class P>
  static constexpr bool speaks_for = (std::same_as<P, Self>);
  static constexpr bool has_border = false;
  static constexpr bool is_ragged = false;
  // Asks for packets of one element: samples are gathered, so neighbouring threads should take neighbouring ones.
  static constexpr std::size_t element_bytes = 16;

  S sampler;

  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): inherited
  GPUPRIM_HD Resampled(const S& from, Extent extent) : Adaptor<S>(extent), sampler(from) {}

  GPUPRIM_HD static auto pixelDepth() { return carriedDepth<ItemOf<S>>(); }

  GPUPRIM_HD auto depth() const
    requires Ours<S>
  {
    return depthOf(sampler.inner);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    visitFootprints(sampler, region, visit);
  }
};

template <class Rule, Readable Src>
GPUPRIM_HD auto makeSampler(Src&& src) {
  static_assert(Bordered<Src>,
                "gpuprim: a sampler reads outside the image; give it a border, such as brdReplicate(src)");
  return InterPtr<HeldSource<Src>, Rule>(sourceOf(GPUPRIM_FORWARD(src)));
}

}  // namespace detail

/// The pixel under the box's centre, unchanged.
template <Readable Src>
GPUPRIM_HD auto interNearest(Src&& src) {
  return detail::makeSampler<detail::NearestPixel>(GPUPRIM_FORWARD(src));
}

/// Bilinear interpolation at the box's centre. Channels are unrounded floats; doubles for double and 32-bit integers.
template <Readable Src>
  requires Pixel<ValueOf<Src>>
GPUPRIM_HD auto interLinear(Src&& src) {
  return detail::makeSampler<detail::Interpolating<detail::Bilinear>>(GPUPRIM_FORWARD(src));
}

/// Bicubic interpolation at the box's centre, with OpenCV's weights. It may overshoot. Channels are as for interLinear.
template <Readable Src>
  requires Pixel<ValueOf<Src>>
GPUPRIM_HD auto interCubic(Src&& src) {
  return detail::makeSampler<detail::Interpolating<detail::Bicubic>>(GPUPRIM_FORWARD(src));
}

/// The average over the box, whose sides count as at least one pixel: so when enlarging, this is interLinear.
template <Readable Src>
  requires Pixel<ValueOf<Src>>
GPUPRIM_HD auto interArea(Src&& src) {
  return detail::makeSampler<detail::BoxAverage<true>>(GPUPRIM_FORWARD(src));
}

}  // namespace gpuprim
