// Which pixels of the source, and with what weights, make each row or column of a resized image.
#pragma once

#include <gpuprim/ptr2d/detail/weights.hpp>
#include <gpuprim/util/integer.hpp>

namespace gpuprim::detail {

/// `from` pixels of the source become `to` of the result, in lowest terms. An empty side counts as one pixel.
struct Ratio {
  int from;
  int to;

  GPUPRIM_HD Ratio(int srcSize, int dstSize) : from(greater(srcSize, 1)), to(greater(dstSize, 1)) {
    int common = from;
    for (int rest = to; rest != 0;) {
      const int next = common % rest;
      common = rest;
      rest = next;
    }
    from /= common;
    to /= common;
  }

  /// The closest continued fraction to `1 / factor` whose terms a float holds.
  GPUPRIM_HD explicit Ratio(double factor) : from(1), to(0) {
    double fromBefore = 0;
    double toBefore = 1;
    for (double rest = 1 / factor;; rest = 1 / (rest - std::floor(rest))) {
      const double nextFrom = std::floor(rest) * from + fromBefore;
      const double nextTo = std::floor(rest) * to + toBefore;
      if (greater(nextFrom, nextTo) > 0x1p24) return;
      fromBefore = from;
      toBefore = to;
      from = static_cast<int>(nextFrom);
      to = static_cast<int>(nextTo);
      if (rest == std::floor(rest)) return;
    }
  }
};

/// One axis of a resize. Pixels are mapped by `factor`, or by the sizes if that is 0.
struct Stretch {
  int srcSize;
  int dstSize;
  double factor;

  GPUPRIM_HD Ratio ratio() const { return factor == 0 ? Ratio(srcSize, dstSize) : Ratio(factor); }

  /// The pixels of the source to one of the result.
  GPUPRIM_HD double step() const { return factor == 0 ? srcSize / greater<double>(dstSize, 1) : 1 / factor; }
};

/// Divides `start + i * step` by `divisor` exactly, though it may need 62 bits, without a division.
class Ramp {
 public:
  GPUPRIM_HD Ramp(int start, int step, int divisor)
      : start_(static_cast<unsigned>(start)),
        step_(static_cast<unsigned>(step)),
        divisor_(static_cast<unsigned>(divisor)),
        fixedStart_((std::uint64_t{start_} << 32) / divisor_),
        fixedStep_((std::uint64_t{step_} << 32) / divisor_) {}

  GPUPRIM_HD Division operator[](int index) const {
    const auto i = static_cast<unsigned>(index);
    // The fixed-point quotient is less than a half too small, so its remainder fits 32 bits.
    const auto quotient = static_cast<unsigned>((fixedStart_ + i * fixedStep_) >> 32);
    const unsigned remainder = start_ + i * step_ - quotient * divisor_;
    const bool carry = remainder >= divisor_;
    return {static_cast<int>(carry ? quotient + 1 : quotient),
            static_cast<int>(carry ? remainder - divisor_ : remainder)};
  }

  /// The most by which the quotient rises in so many steps.
  GPUPRIM_HD std::int64_t riseOver(int steps) const {
    return divideUp<std::int64_t>(std::int64_t{step_} * steps, divisor_);
  }

 private:
  unsigned start_;
  unsigned step_;
  unsigned divisor_;
  std::uint64_t fixedStart_;
  std::uint64_t fixedStep_;
};

/// Where each result's centre lies, `halves` half pixels further on: a pixel, and whole parts of `ratio.to` into it.
GPUPRIM_HD Ramp centersOf(Ratio ratio, int halves) {
  return {static_cast<int>((std::int64_t{ratio.from} + halves * ratio.to) / 2), ratio.from, ratio.to};
}

// An axis gives each result `taps()` taps, each with an index inside the source and a weight. Loops take `batch` taps
// at a time, and may overshoot to a multiple of it: such taps have no weight.

class NearestAxis {
 public:
  static constexpr int batch = 1;

  GPUPRIM_HD explicit NearestAxis(Stretch axis) : centers_(centersOf(axis.ratio(), 0)), last_(axis.srcSize - 1) {}

  struct Taps {
    int only;
    GPUPRIM_HD int index(int /*tap*/) const { return only; }
  };

  GPUPRIM_HD static int taps() { return 1; }
  GPUPRIM_HD Taps operator[](int index) const { return {lesser(centers_[index].quotient, last_)}; }

 private:
  Ramp centers_;
  int last_;
};

/// Rounds as OpenCV does, so that it picks the same pixel where a corner falls on an edge.
class FloorAxis {
 public:
  static constexpr int batch = 1;
  using Taps = NearestAxis::Taps;

  GPUPRIM_HD explicit FloorAxis(Stretch axis)
      : step_(1 / (axis.factor == 0 ? greater<double>(axis.dstSize, 1) / greater(axis.srcSize, 1) : axis.factor)),
        last_(axis.srcSize - 1) {}

  GPUPRIM_HD static int taps() { return 1; }
  GPUPRIM_HD Taps operator[](int index) const { return {lesser(static_cast<int>(index * step_), last_)}; }

 private:
  double step_;
  int last_;
};

/// Linear interpolation with two taps, or cubic with four.
template <std::floating_point Real, int Count>
class InterpolatingAxis {
 public:
  static constexpr int batch = Count;

  GPUPRIM_HD explicit InterpolatingAxis(Stretch axis) : InterpolatingAxis(axis.ratio(), axis.srcSize - 1) {}

  struct Taps {
    int first;
    int last;
    Array<Real, Count> weights;

    GPUPRIM_HD int index(int tap) const { return clamp(first + tap, 0, last); }
    GPUPRIM_HD Real weight(int tap) const { return weights[tap]; }
  };

  GPUPRIM_HD static int taps() { return Count; }

  /// The most pixels from the first tap of one result to the last tap of `results` in a row.
  GPUPRIM_HD int spanOf(int results) const {
    return static_cast<int>(lesser<std::int64_t>(centers_.riseOver(results - 1) + Count, highest<int>));
  }

  GPUPRIM_HD Taps operator[](int index) const {
    const Division center = centers_[index];
    const Real past = std::fma(static_cast<Real>(center.remainder), part_, halfPart_);
    if constexpr (Count == 2) {
      return {center.quotient - 1, last_, {{1 - past, past}}};
    } else {
      return {center.quotient - 2, last_, cubicWeights(past)};
    }
  }

 private:
  GPUPRIM_HD InterpolatingAxis(Ratio ratio, int last)
      : centers_(centersOf(ratio, 1)),
        last_(last),
        part_(static_cast<Real>(1.0 / ratio.to)),
        halfPart_(ratio.from % 2 == ratio.to % 2 ? 0 : part_ / 2) {}

  Ramp centers_;
  int last_;
  Real part_;
  // What `centers_` leaves out.
  Real halfPart_;
};

/// A pixel's weight is the number of its `ratio.to` parts that the result covers. All are scaled by a power of two,
/// which keeps whole sums exact and large ones finite.
template <std::floating_point Real>
class AreaAxis {
 public:
  static constexpr int batch = 2;

  GPUPRIM_HD explicit AreaAxis(Stretch axis)
      : ratio_(axis.ratio()),
        last_(axis.srcSize - 1),
        starts_(0, ratio_.from, ratio_.to),
        whole_(ratio_.from / ratio_.to),
        rest_(ratio_.from % ratio_.to),
        taps_(whole_ + lesser(rest_, 2)),
        part_(1 / static_cast<Real>(1U << log2Up(ratio_.from))) {}

  struct Taps {
    int first;
    int lastTap;
    Real head;
    Real middle;
    Real tail;

    GPUPRIM_HD int index(int tap) const { return first + lesser(tap, lastTap); }

    GPUPRIM_HD Real weight(int tap) const {
      const Real inside = tap == 0 ? head : middle;
      return tap < lastTap ? inside : tap == lastTap ? tail : 0;
    }
  };

  GPUPRIM_HD int taps() const { return taps_; }

  /// The sum of each result's weights.
  GPUPRIM_HD Real total() const { return weightOf(ratio_.from); }

  GPUPRIM_HD Taps operator[](int index) const {
    const Division start = starts_[index];
    const int head = ratio_.to - start.remainder;
    const int extra = (start.remainder == 0 && rest_ == 0 ? -1 : 0) + (rest_ > head ? 1 : 0);
    const int lastTap = lesser(whole_ + extra, taps_ - 1);
    const int tail = ratio_.from - greater(head + (lastTap - 1) * ratio_.to, 0);
    if (start.quotient + lastTap > last_) return cutShort(start.quotient, head);
    return {start.quotient, lastTap, weightOf(head), weightOf(ratio_.to), weightOf(tail)};
  }

 private:
  GPUPRIM_HD Real weightOf(int parts) const { return static_cast<Real>(parts) * part_; }

  /// With a given factor, the last result may reach past the source. The pixels that it does cover weigh more.
  GPUPRIM_HD Taps cutShort(int first, int head) const {
    const int lastTap = last_ - first;
    const Real each = total() / static_cast<Real>(head + lastTap * ratio_.to);
    const Real whole = each * static_cast<Real>(ratio_.to);
    return {first, lastTap, each * static_cast<Real>(head), whole, lastTap == 0 ? total() : whole};
  }

  Ratio ratio_;
  int last_;
  Ramp starts_;
  int whole_;
  int rest_;
  int taps_;
  Real part_;
};

template <class Axis>
concept ResizeAxis = requires(const Axis& axis, int i) {
  { axis[i].index(axis.taps() - 1) } -> std::same_as<int>;
};

/// The indices of the source from `begin` up to `end`.
struct IndexRange {
  int begin;
  int end;
};

/// What the results from `begin` up to `end` read. There must be at least one.
template <ResizeAxis Axis>
GPUPRIM_HD IndexRange inputsOf(const Axis& axis, int begin, int end) {
  return {axis[begin].index(0), axis[end - 1].index(axis.taps() - 1) + 1};
}

/// Calls `visit(tap)` for the taps in order.
template <int InFlight, ResizeAxis Axis, class Visit>
GPUPRIM_HD void forEachTap(const Axis& axis, const Visit& visit) {
  GPUPRIM_NO_UNROLL
  for (int first = 0; first < axis.taps(); first += InFlight) {
    GPUPRIM_UNROLL
    for (int i = 0; i < InFlight; ++i) visit(first + i);
  }
}

}  // namespace gpuprim::detail
