// The accumulators of minima and maxima.
#pragma once

#include <gpuprim/functional/detail/accumulators.hpp>

namespace gpuprim {

/// A value and its first position in row-major order; (-1, -1) if there is none.
template <Scalar T>
struct Extremum {
  T value;
  int y;
  int x;
};

template <Scalar T>
struct Extremes {
  Extremum<T> min;
  Extremum<T> max;

  /// False if the image is empty, or every value is NaN or masked out.
  GPUPRIM_HD bool found() const { return min.y >= 0; }
};

namespace detail {

template <Pixel T, bool Largest>
struct BoundOf {
  using Real = ExactReal<ChannelOf<T>>;
  using Result = MakeVec<Real, channel_count<T>>;
  using State = Array<MaybeReal<Real>, channel_count<T>>;

  GPUPRIM_HD static State start() {
    return eachChannel([](int /*c*/) { return MaybeReal<Real>::none(); });
  }
  GPUPRIM_HD void add(State& bound, const T& value, int /*y*/, int /*x*/) const {
    bound = (*this)(bound, __builtin_bit_cast(State, saturate_cast<Result>(value)));
  }
  template <int N>
    requires PackedBytes<T, N>
  GPUPRIM_HD void addPacket(State& bound, const Packet<T, N>& packet, int y, int x) const {
    add(bound, fromChannels<T>([&](int c) { return extremeByte<Largest>(wordsOfChannel(packet, c)); }), y, x);
  }
  GPUPRIM_HD static Result finish(const State& bound) { return __builtin_bit_cast(Result, bound); }

  GPUPRIM_HD State operator()(const State& a, const State& b) const {
    return eachChannel([&](int c) { return a[c].template extreme<Largest>(b[c]); });
  }

 private:
  GPUPRIM_HD static State eachChannel(const auto& make) {
    State state;
    GPUPRIM_UNROLL
    for (int c = 0; c < channel_count<T>; ++c) state[c] = make(c);
    return state;
  }
};

template <Pixel T>
struct MinOf : BoundOf<T, false> {};

template <Pixel T>
struct MaxOf : BoundOf<T, true> {};

template <Pixel T>
struct ExtremesOf {
  static_assert(Scalar<T>, "gpuprim: locations need one channel; pick it with transformPtr");
  using Real = ExactReal<T>;
  static constexpr std::uint64_t nowhere = ~std::uint64_t{0};

  /// A position is y above x, so that a smaller number comes first in the image.
  struct State {
    std::uint64_t minAt;
    std::uint64_t maxAt;
    Real min;
    Real max;
  };

  GPUPRIM_HD static State start() { return {nowhere, nowhere, infinity<Real>, -infinity<Real>}; }

  GPUPRIM_HD void add(State& state, T value, int y, int x) const {
    addPacket(state, makePacket<1>([&](int /*i*/) { return value; }), y, x);
  }

  template <int N>
  GPUPRIM_HD void addPacket(State& state, const Packet<T, N>& packet, int y, int x) const {
    state = (*this)(state, stateOf(packet, {y, x}));
  }

  template <int N>
  GPUPRIM_HD static State stateOf(const Packet<T, N>& packet, Position at) {
    const auto [low, high] = boundsOf(packet);
    const auto firstOf = [&](Real wanted) {
      int first = N - 1;
      if constexpr (PackedBytes<T, N>) {
        first = firstByte(wordsOfChannel(packet, 0), static_cast<unsigned>(wanted));
      } else {
        const auto values = castPacket<Real>(packet);
        GPUPRIM_UNROLL
        for (int i = N - 2; i >= 0; --i) first = values[i] == wanted ? i : first;
      }
      return std::uint64_t{static_cast<unsigned>(at.y)} << 32 | static_cast<unsigned>(at.x + first);
    };
    return {firstOf(low), firstOf(high), low, high};
  }

  struct Bounds {
    Real low;
    Real high;
  };

  template <int N>
  GPUPRIM_HD static Bounds boundsOf(const Packet<T, N>& packet) {
    if constexpr (PackedBytes<T, N>) {
      const auto words = wordsOfChannel(packet, 0);
      return {static_cast<Real>(extremeByte<false>(words)), static_cast<Real>(extremeByte<true>(words))};
    } else {
      const auto values = castPacket<Real>(packet);
      Bounds bounds{values[0], values[0]};
      GPUPRIM_UNROLL
      for (int i = 1; i < N; ++i) bounds = {std::fmin(bounds.low, values[i]), std::fmax(bounds.high, values[i])};
      return bounds;
    }
  }

  /// Of packets in row-major order, the first with the lowest and the first with the highest value. That takes a third
  /// of the instructions of adding each.
  class Shortlist {
   public:
    template <int N>
    GPUPRIM_HD void consider(const Packet<T, N>& packet, Position at) {
      const Bounds next = boundsOf(packet);
      const auto low = low_.template extreme<false>(MaybeReal<Real>(next.low));
      const auto high = high_.template extreme<true>(MaybeReal<Real>(next.high));
      lowAt_ = low.differsFrom(low_) ? at : Position(lowAt_);
      highAt_ = high.differsFrom(high_) ? at : Position(highAt_);
      low_ = low;
      high_ = high;
    }

    /// The state of all packets, from the two that `packetAt(position)` loads again.
    template <class PacketAt>
    GPUPRIM_HD State state(const PacketAt& packetAt) const {
      if (low_.isNone()) return start();
      const State low = stateOf(packetAt(lowAt_), lowAt_);
      const State high = stateOf(packetAt(highAt_), highAt_);
      return {low.minAt, high.maxAt, low.min, high.max};
    }

   private:
    MaybeReal<Real> low_ = MaybeReal<Real>::none();
    MaybeReal<Real> high_ = MaybeReal<Real>::none();
    Position lowAt_{};
    Position highAt_{};
  };

  /// Every comparison with a NaN in `b` is false, so none gets into a state.
  GPUPRIM_HD State operator()(const State& a, const State& b) const {
#if !defined(__CUDA_ARCH__)  // Fast maths on the host assumes that nothing is infinite either.
    if (b.minAt == nowhere || MaybeReal<Real>(b.min).isNone()) return a;
    if (a.minAt == nowhere) return b;
#endif
    const bool lower = b.minAt < a.minAt ? b.min <= a.min : b.min < a.min;
    const bool higher = b.maxAt < a.maxAt ? b.max >= a.max : b.max > a.max;
    return {lower ? b.minAt : a.minAt, higher ? b.maxAt : a.maxAt, lower ? b.min : a.min, higher ? b.max : a.max};
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  __device__ __forceinline__ static State mergeWarp(State state)
    requires std::same_as<Real, float>
  {
    constexpr unsigned all = ~0U;
    const auto keepFirst = [](float& value, std::uint64_t& at, float sign) {
      // Integers in the order of the values, with one zero.
      const int bits = __float_as_int(std::fma(sign, value, 0.F));
      const int key = bits < 0 ? bits ^ highest<int> : bits;
      bool best = key == __reduce_min_sync(all, key);
      const auto y = static_cast<unsigned>(at >> 32);
      const auto x = static_cast<unsigned>(at);
      const unsigned firstY = __reduce_min_sync(all, best ? y : all);
      best = best && y == firstY;
      const unsigned firstX = __reduce_min_sync(all, best ? x : all);
      value = __uint_as_float(__reduce_min_sync(all, best && x == firstX ? __float_as_uint(value) : all));
      at = std::uint64_t{firstY} << 32 | firstX;
    };
    keepFirst(state.min, state.minAt, 1);
    keepFirst(state.max, state.maxAt, -1);
    return state;
  }
#endif

  GPUPRIM_HD static Extremes<T> finish(const State& state) {
    const auto extremum = [](Real value, std::uint64_t at) {
      return Extremum<T>{saturate_cast<T>(at == nowhere ? Real{not_a_number<Real>} : value), static_cast<int>(at >> 32),
                         static_cast<int>(at)};
    };
    return {extremum(state.min, state.minAt), extremum(state.max, state.maxAt)};
  }
};

}  // namespace detail
}  // namespace gpuprim
