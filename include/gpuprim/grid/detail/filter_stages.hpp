// The linear filters as stages of a chain. They add their taps in the order of the filters' own kernels.
#pragma once

#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/filter_call.hpp>

namespace gpuprim::detail {

template <class Y, class X, Pixel T, std::floating_point Real>
struct LinearStage : FixedWindow<Y::static_count / 2, X::static_count / 2> {
  static constexpr bool unrolled =
      Fixed<Y> && Fixed<X> && greater(Y::static_count, X::static_count) <= 2 * shortest_run + 1;

  using Value = MakeVec<Real, channel_count<T>>;
  using Input = Value;

  double gain;

  template <class Depth>
  GPUPRIM_HD Lasting<Depth> depthAfter(const Depth& depth) const {
    return filteredDepth(depth, gain);
  }

 protected:
  /// Adds `count` taps from number `first` on, times `input(k)`.
  template <class Taps, class Inputs>
  GPUPRIM_HD static Value added(Value sum, const Taps& taps, int first, int count, const Inputs& input) {
    GPUPRIM_UNROLL_BY((unrolled ? 2 * shortest_run + 1 : 1))
    for (int k = 0; k < count; ++k) {
      accumulate(sum, static_cast<Real>(taps.values[first + k]), saturate_cast<Value>(input(k)));
    }
    return sum;
  }

  template <class Taps>
  static bool sameTaps(const Taps& a, const Taps& b) {
    if (a.inputsOf({}) != b.inputsOf({})) return false;
    if constexpr (std::is_pointer_v<decltype(a.values)>) {
      return a.values == b.values;
    } else {
      for (int i = 0; i < a.y.count * a.x.count; ++i) {  // std::equal would cost every filter <algorithm>
        if (a.values[i] != b.values[i]) return false;
      }
      return true;
    }
  }

  template <class Taps, class Visit>
  static void visitTaps(const Taps& taps, Rect region, const Visit& visit) {
    if constexpr (std::is_pointer_v<decltype(taps.values)>) {
      visitGathered(taps.memory(), region, wholeOf(taps.memory()), visit);
    }
  }
};

/// A row, a column or a plane of taps. Policy is for its own kernel.
template <class Policy, Pixel T, std::floating_point Real, class Taps>
struct CorrelationStage : LinearStage<typename Taps::Y, typename Taps::X, T, Real> {
  using Value = typename CorrelationStage::LinearStage::Value;

  Taps taps;

  GPUPRIM_HD Value at(const auto& rows, int i, Position /*position*/) const {
    Value sum{};
    GPUPRIM_UNROLL
    for (int r = 0; r < Taps::Y::count; ++r) {
      sum = this->added(sum, taps, r * Taps::X::count, Taps::X::count, [&](int k) { return rows[r][i + k]; });
    }
    return sum;
  }

  GPUPRIM_HD Value valueAt(const Source auto& src, int y, int x) const {
    Value sum{};
    for (int r = 0; r < taps.y.count; ++r) {
      sum = this->added(sum, taps, r * taps.x.count, taps.x.count,
                        [&](int k) { return load(src, y + r - taps.y.anchor, x + k - taps.x.anchor); });
    }
    return sum;
  }

  bool sameAs(const CorrelationStage& other) const { return this->sameTaps(taps, other.taps); }
  Rect inputsOf(Rect rect) const { return taps.inputsOf(rect); }
  void footprints(Rect region, const auto& visit) const { this->visitTaps(taps, region, visit); }

  template <Readable Src, Images Dst, Executor Exec>
  void runAlone(const char* function, const Src& src, const Dst& dst, const Exec& executor) const {
    filter<Policy, Real>(function, src, dst, taps, executor);
  }
};

/// Checked taps in a form that users pass.
template <class A, class Values>
auto tapFormOf(const RowStencil<A, Values>& taps) {
  if constexpr (Fixed<A>) {
    return std::to_array(taps.values.values);
  } else if constexpr (std::is_pointer_v<Values>) {
    return Taps{deviceTaps(taps.values, taps.x.count), taps.x.anchor};
  } else {
    return Taps{std::span(&taps.values[0], static_cast<std::size_t>(taps.x.count)), taps.x.anchor};
  }
}

template <class Policy, Pixel T, std::floating_point Real, class Across, class Down>
struct SeparableStage : LinearStage<typename Down::X, typename Across::X, T, Real> {
  using Value = typename SeparableStage::LinearStage::Value;

  Across across;
  Down down;

  template <int N>
  GPUPRIM_HD Array<Value, N> row(const auto& line) const {
    Array<Value, N> sums{};
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) {
      sums[i] = this->added({}, across, 0, Across::X::count, [&](int k) { return line[i + k]; });
    }
    return sums;
  }

  GPUPRIM_HD Value at(const auto& rows, int i, Position /*position*/) const {
    return this->added({}, down, 0, Down::X::count, [&](int k) { return rows[k][i]; });
  }

  GPUPRIM_HD Value valueAt(const Source auto& src, int y, int x) const {
    return this->added({}, down, 0, down.x.count, [&](int r) {
      return this->added({}, across, 0, across.x.count,
                         [&](int k) { return load(src, y + r - down.x.anchor, x + k - across.x.anchor); });
    });
  }

  bool sameAs(const SeparableStage& other) const {
    return this->sameTaps(across, other.across) && this->sameTaps(down, other.down);
  }

  Rect inputsOf(Rect rect) const { return across.inputsOf(asColumn(down).inputsOf(rect)); }

  void footprints(Rect region, const auto& visit) const {
    this->visitTaps(across, region, visit);
    this->visitTaps(down, region, visit);
  }

  template <Readable Src, Images Dst, Executor Exec>
  void runAlone(const char* /*function*/, const Src& src, const Dst& dst, const Exec& executor) const {
    filterSeparably<Policy>(src, dst, tapFormOf(across), tapFormOf(down), executor);
  }
};

template <class Policy, std::floating_point Real, Readable Src, class Taps>
auto correlationPtr(Src&& src, const Taps& taps) {
  using Stage = CorrelationStage<Policy, ValueOf<Src>, Real, Taps>;
  return StencilPtr<HeldSource<Src>, Stage>(sourceOf(GPUPRIM_FORWARD(src)), {{{}, taps.gain()}, taps});
}

template <class Policy, Readable Src, LineTaps RowForm, LineTaps ColumnForm>
auto separablePtr(const char* function, Src&& src, const RowForm& rowTaps, const ColumnForm& columnTaps) {
  using Real = RealOf<ValueOf<Src>, RowForm, ColumnForm>;
  auto across = rowStencil<Real>(function, "rowTaps", rowTaps);
  auto down = rowStencil<Real>(function, "columnTaps", columnTaps);
  using Stage = SeparableStage<Policy, ValueOf<Src>, Real, decltype(across), decltype(down)>;
  return StencilPtr<HeldSource<Src>, Stage>(sourceOf(GPUPRIM_FORWARD(src)),
                                            {{{}, across.gain() * down.gain()}, across, down});
}

template <class P>
inline constexpr bool reads_memory = Pitched<ItemOf<P>>;
template <class Operation, class Indices, class... Inputs>
inline constexpr bool reads_memory<Pointwise<Operation, Indices, Inputs...>> = (reads_memory<Inputs> && ...);

/// Short taps over a source that computes one channel from memory. Shared memory would take each value through
/// registers first, where a marching warp has it already.
template <class Policy, class Src, class Dst, int Taps>
concept FasterAsChain =
    std::same_as<Policy, DefaultFilterPolicy> && Taps > 0 && Taps <= 5 &&
    LocalBorder<Src>&& is_pointwise<decltype(Src::inner)>&& reads_memory<decltype(Src::inner)>&& Scalar<ValueOf<Src>> &&
    !Ragged<Src> && !Ragged<Dst>;

/// The call of a row, column or 2D filter. Policy is as the user gave it.
template <class Policy, class Resolved, std::floating_point Real, Readable Src, Images Dst, class Taps, Executor Exec>
void filterAny(const char* function, const Src& src, const Dst& dst, const Taps& taps, const Exec& executor) {
  if constexpr (RunsAsChain<Policy, DefaultFilterPolicy, Src>) {
    storeChain<Policy>(function, correlationPtr<Resolved, Real>(src, taps), dst, executor);
  } else {
    filter<Resolved, Real>(function, src, dst, taps, executor);
  }
}

}  // namespace gpuprim::detail
