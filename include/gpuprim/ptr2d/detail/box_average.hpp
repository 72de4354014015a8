// The rule of interArea.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/ptr2d/detail/coordinate.hpp>
#include <gpuprim/ptr2d/detail/weights.hpp>

namespace gpuprim {

/// interArea sums a box with a longer side in double, and more slowly.
inline constexpr int max_sample_side = 128;

namespace detail {

/// The pixels under an interval. Each of the `taps` from `first` on has a positive weight.
template <std::floating_point Real>
struct Coverage {
  int first;
  int taps;
  // Relative to `first`, so that the weights add up to the size however large the coordinates are.
  Real begin;
  Real end;

  GPUPRIM_HD Coverage(Coordinate center, float size) {
    constexpr Real below_one = Real{1} - static_cast<Real>(std::same_as<Real, float> ? 0x1p-24 : 0x1p-53);
    const Real start = static_cast<Real>(center.confined().offset) - static_cast<Real>(size) / 2;
    const Real whole = std::floor(start);
    first = center.origin + static_cast<int>(whole);
    begin = lesser(start - whole, below_one);  // just below zero, the difference rounds to 1
    end = begin + static_cast<Real>(size);
    taps = greater(static_cast<int>(std::ceil(end)), 1);
  }

  GPUPRIM_HD bool inside(Span span) const { return first >= span.begin && first + taps <= span.end; }

  /// Past the last tap, the last tap again, so that loads need no branch.
  GPUPRIM_HD int index(int tap) const { return first + lesser(tap, taps - 1); }

  /// Past the last tap, zero.
  GPUPRIM_HD Real weight(int tap) const {
    return clamp(end - static_cast<Real>(tap), Real{0}, Real{1}) - (tap == 0 ? begin : Real{0});
  }

  /// Calls `visit(index, weight)` for the taps. Outside `span`, one period stands for all that follow it.
  template <class Visit>
  GPUPRIM_HD void forEachFolded(Span span, const Visit& visit) const {
    const int last = first + taps - 1;
    GPUPRIM_NO_UNROLL
    for (int at = first; at <= last;) {
      const int alike = at == first || (at >= span.begin && at < span.end) ? at
                        : at < span.begin                                  ? lesser(span.begin, last)
                                                                           : last;
      const int periods = span.period > 0 && alike - at > span.period ? (alike - at) / span.period : 0;
      const int run = periods > 0 ? span.period : 1;
      const double each = at == first || at == last ? double{weight(at - first)} : greater(periods, 1);
      GPUPRIM_NO_UNROLL
      for (int i = 0; i < run; ++i) visit(at + i, each);
      at += run * greater(periods, 1);
    }
  }
};

/// The sum of the pixels under a box, each weighted by the part of it that the box covers.
template <Pixel T>
struct BoxSum {
  using Real = SampleReal<T>;
  using Sum = RealPixel<T>;

  Coverage<Real> down;
  Coverage<Real> across;

  GPUPRIM_HD bool inside(Core core) const { return down.inside(core.y) && across.inside(core.x); }

  /// Adds the N x N taps from (top, left) on. All their loads come first, so that they are in flight together.
  template <int N, Source Src>
  GPUPRIM_HD Blend<T> addTile(const Src& src, int top = 0, int left = 0, Blend<T> sum = {}) const {
    Array<Sum, N * N> loaded;
    GPUPRIM_UNROLL
    for (int i = 0; i < N * N; ++i) {
      loaded[i] = saturate_cast<Sum>(load(src, down.index(top + i / N), across.index(left + i % N)));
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

  /// For a box of any size: in double, and with no more of the border than one period on each side.
  template <Source Src>
  GPUPRIM_HD Blend<T, double> addFolded(const Src& src) const {
    const Core core = coreOf(src);
    Blend<T, double> sum;
    down.forEachFolded(core.y, [&](int y, double height) {
      across.forEachFolded(core.x, [&](int x, double width) {
        sum.add(height * width, saturate_cast<typename Blend<T, double>::Sum>(load(src, y, x)));
      });
    });
    return sum;
  }
};

/// With `Widens`, a side counts as at least one pixel.
template <bool Widens>
struct BoxAverage {
  template <Source Src>
  GPUPRIM_HD static auto sample(const Src& src, const SampleBox& at) {
    using Box = BoxSum<ValueOf<Src>>;
    using Real = typename Box::Real;
    constexpr auto longest = static_cast<float>(max_sample_coordinate);
    const float height = confine(at.height, Widens ? 1.F : 0x1p-23F, longest);
    const float width = confine(at.width, Widens ? 1.F : 0x1p-23F, longest);
    const Box box{{at.y, height}, {at.x, width}};
    // The tile is chosen by the size and not by the taps, so that neighbouring threads choose alike.
    const float side = greater(height, width);
    if (side > max_sample_side) {
      const double area = static_cast<double>(height) * width;
      return saturate_cast<typename Box::Sum>(
          mapChannels([&](double sum) { return sum / area; }, box.addFolded(src).sum()));
    }
    Blend<ValueOf<Src>> total;
    if (!box.inside(coreOf(src))) {
      total = box.template addTiles<2>(src);
    } else if (side <= 1.F) {
      total = box.template addTile<2>(interiorOf(src));
    } else if (side > 2.F && side <= 3.F) {
      total = box.template addTile<4>(interiorOf(src));
    } else {
      total = box.template addTiles<3>(interiorOf(src));
    }
    if constexpr (Widens) {
      const Real perArea = 1 / (static_cast<Real>(height) * static_cast<Real>(width));
      return mapChannels([&](Real sum) { return sum * perArea; }, total.sum());
    } else {
      const Real area = (box.down.end - box.down.begin) * (box.across.end - box.across.begin);
      return mapChannels([&](Real sum) { return sum / area; }, total.sum());
    }
  }
};

}  // namespace detail
}  // namespace gpuprim
