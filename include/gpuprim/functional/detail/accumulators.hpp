// An accumulator has a trivially copyable State, and four const members:
//   start()                  the state of no values
//   add(state, value, y, x)  takes in one value
//   operator()(a, b)         merges two states
//   finish(state)            the result
// It may also have addPacket(state, packet, y, x), to take in neighbours faster than one by one; and a
// Shortlist, if it needs only a few of the packets; and on the GPU mergeWarp(state), if that beats a tree of merges.
#pragma once

#include <gpuprim/functional/detail/bytes.hpp>
#include <gpuprim/functional/detail/depth.hpp>
#include <gpuprim/util/packet.hpp>
#include <gpuprim/util/real.hpp>
#include <gpuprim/util/rect.hpp>
#include <gpuprim/util/saturate_cast.hpp>
#include <gpuprim/util/vec_math.hpp>

namespace gpuprim {

/// Per channel. The deviation is that of the population: it divides by `count`. Both are NaN if `count` is 0.
template <int Channels = 1>
struct MeanAndDeviation {
  MakeVec<double, Channels> mean;
  MakeVec<double, Channels> deviation;
  long long count;
};

namespace detail {

template <std::floating_point T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
template <Scalar T>
using WideOf = std::conditional_t<std::integral<T>,
                                  std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>, ExactReal<T>>;

template <Pixel T>
GPUPRIM_HD T sumOf(const T& a, const T& b) {
  return mapChannelsTo<T>([](auto p, auto q) { return p + q; }, a, b);
}

template <Pixel T>
GPUPRIM_HD T everyChannel(ChannelOf<T> value) {
  return mapChannelsTo<T>([](auto v) { return v; }, value);
}

/// The pixel whose channel `c` is `make(c)`.
template <Pixel T, class Make>
GPUPRIM_HD T fromChannels(const Make& make) {
  Array<ChannelOf<T>, channel_count<T>> channels;
  GPUPRIM_UNROLL
  for (int c = 0; c < channel_count<T>; ++c) channels[c] = static_cast<ChannelOf<T>>(make(c));
  return __builtin_bit_cast(T, channels);
}

// A term also gives its sum over PackedBytes.

struct PlainTerm {
  template <Scalar Number, Pixel T>
  GPUPRIM_HD static auto of(const T& value) {
    return saturate_cast<MakeVec<Number, channel_count<T>>>(value);
  }

  template <bool Squares = false, Pixel T, int N>
  GPUPRIM_HD static auto ofBytes(const Packet<T, N>& packet) {
    return fromChannels<MakeVec<unsigned, channel_count<T>>>(
        [&](int c) { return sumOfBytes<Squares>(wordsOfChannel(packet, c)); });
  }
};

/// How an accumulator loses digits over many values. Those that do not say lose few or none.
enum class Rounding { slight, floatSum, unknown };

template <class Accumulator>
inline constexpr Rounding rounding_of = Rounding::slight;
template <class Accumulator>
  requires requires { Accumulator::rounding; }
inline constexpr Rounding rounding_of<Accumulator> = Accumulator::rounding;

/// Sums `Term::of<Number>(value)`. If a packet's terms fit 32 bits, they are added up in those first.
template <Pixel T, class Term, Scalar Wide, bool SmallTerms>
struct TermSum {
  using State = decltype(Term::template of<Wide>(T{}));
  static constexpr Rounding rounding = std::same_as<Wide, float> ? Rounding::floatSum : Rounding::slight;

  GPUPRIM_HD static State start() { return State{}; }
  GPUPRIM_HD static void add(State& sum, const T& value, int /*y*/, int /*x*/) {
    sum = sumOf(sum, Term::template of<Wide>(value));
  }
  GPUPRIM_HD State operator()(const State& a, const State& b) const { return sumOf(a, b); }
  GPUPRIM_HD static State finish(const State& sum) { return sum; }

  template <int N>
  GPUPRIM_HD static void addPacket(State& sum, const Packet<T, N>& packet, int /*y*/, int /*x*/)
    requires SmallTerms
  {
    if constexpr (PackedBytes<T, N>) {
      sum = sumOf(sum, saturate_cast<State>(Term::ofBytes(packet)));
    } else {
      using Narrow = std::conditional_t<std::is_signed_v<Wide>, int, unsigned>;
      auto partial = Term::template of<Narrow>(packet[0]);
      GPUPRIM_UNROLL
      for (int i = 1; i < N; ++i) partial = sumOf(partial, Term::template of<Narrow>(packet[i]));
      sum = sumOf(sum, saturate_cast<State>(partial));
    }
  }
};

struct SquareTerm {
  template <Scalar Number, Pixel T>
  GPUPRIM_HD static Number of(const T& value) {
    return sumOfChannels(mapChannels([](Number v) { return v * v; }, PlainTerm::of<Number>(value)));
  }

  template <Pixel T, int N>
  GPUPRIM_HD static unsigned ofBytes(const Packet<T, N>& packet) {
    return sumOfBytes<true>(__builtin_bit_cast(Packet<unsigned, N / 4 * channel_count<T>>, packet));
  }
};

struct NonZeroTerm {
  template <Scalar Number, Pixel T>
  GPUPRIM_HD static Number of(const T& value) {
    return sumOfChannels(mapChannels([](auto v) { return arithmetic(v) != 0 ? 1 : 0; }, value)) != 0 ? 1 : 0;
  }

  template <Pixel T, int N>
  GPUPRIM_HD static unsigned ofBytes(const Packet<T, N>& packet) {
    const auto marksOf = [&](int i) {
      unsigned any = 0;
      GPUPRIM_UNROLL
      for (int c = 0; c < channel_count<T>; ++c) any |= wordsOfChannel(packet, c)[i];
      return nonZeroBytes(any);
    };
    return sumOfBytes<false>(makePacket<N / 4>(marksOf)) / 0x80;
  }
};

template <Pixel T, std::size_t Bytes>
inline constexpr bool is_integer_up_to = std::integral<ChannelOf<T>> && sizeof(ChannelOf<T>) <= Bytes;

template <Pixel T>
struct SumOf : TermSum<T, PlainTerm, WideOf<ChannelOf<T>>, is_integer_up_to<T, 2>> {};

// Squares of 32-bit integers would overflow 64 bits after four of them.
template <Pixel T>
struct SquaredNormOf
    : TermSum<T, SquareTerm, std::conditional_t<is_integer_up_to<T, 2>, WideOf<ChannelOf<T>>, ExactReal<ChannelOf<T>>>,
              is_integer_up_to<T, 1>> {};

template <Pixel T>
struct NonZerosOf : TermSum<T, NonZeroTerm, long long, true> {};

/// Sums differences from one of the values. Sums of the values' own squares would lose a small deviation around a
/// large mean.
template <Pixel T>
struct MomentsOf {
  using Real = MakeVec<double, channel_count<T>>;

  struct State {
    Real pivot;
    Real sum;
    Real squares;
    double count;
  };

  GPUPRIM_HD static State start() { return {}; }

  GPUPRIM_HD static void add(State& state, const T& value, int /*y*/, int /*x*/) {
    using namespace vec_math;
    const auto real = saturate_cast<Real>(value);
    if (state.count == 0) state.pivot = mapChannels([](double v) { return std::isfinite(v) ? v : 0.0; }, real);
    const Real offset = real - state.pivot;
    state = {state.pivot, state.sum + offset, state.squares + offset * offset, state.count + 1};
  }

  GPUPRIM_HD State operator()(const State& a, const State& b) const {
    using namespace vec_math;
    if (a.count == 0) return b;
    if (b.count == 0) return a;
    const Real shift = b.pivot - a.pivot;
    return {a.pivot, a.sum + b.sum + shift * b.count, a.squares + b.squares + shift * (b.sum * 2.0 + shift * b.count),
            a.count + b.count};
  }

  GPUPRIM_HD static MeanAndDeviation<channel_count<T>> finish(const State& state) {
    const double count = state.count > 0 ? state.count : not_a_number<double>;
    return finishWith(state, [&](double total) { return total / count; });
  }

  GPUPRIM_HD static MeanAndDeviation<channel_count<T>> finishWith(const State& state, const auto& perValue) {
    using namespace vec_math;
    const Real offset = mapChannels(perValue, state.sum);
    const auto root = [](double variance) { return variance < 0 ? 0 : std::sqrt(variance); };
    return {state.pivot + offset, mapChannels(root, mapChannels(perValue, state.squares) - offset * offset),
            static_cast<long long>(state.count)};
  }
};

/// Bytes and their squares are summed exactly, in integers.
template <Pixel T>
  requires std::same_as<ChannelOf<T>, uchar>
struct MomentsOf<T> {
  using Wide = MakeVec<unsigned long long, channel_count<T>>;

  struct State {
    Wide sum;
    Wide squares;
    unsigned long long count;
  };

  GPUPRIM_HD static State start() { return {}; }

  GPUPRIM_HD void add(State& state, const T& value, int /*y*/, int /*x*/) const {
    const auto squares = mapChannels([](unsigned v) { return v * v; }, value);
    state = (*this)(state, {saturate_cast<Wide>(value), saturate_cast<Wide>(squares), 1});
  }

  template <int N>
    requires PackedBytes<T, N>
  GPUPRIM_HD void addPacket(State& state, const Packet<T, N>& packet, int /*y*/, int /*x*/) const {
    state = (*this)(state, {saturate_cast<Wide>(PlainTerm::ofBytes(packet)),
                            saturate_cast<Wide>(PlainTerm::ofBytes<true>(packet)), N});
  }

  GPUPRIM_HD State operator()(const State& a, const State& b) const {
    return {sumOf(a.sum, b.sum), sumOf(a.squares, b.squares), a.count + b.count};
  }

  /// Moves the sums to the whole number next to the mean first, which is exact too.
  GPUPRIM_HD static MeanAndDeviation<channel_count<T>> finish(const State& state) {
    using Moments = MomentsOf<MakeVec<double, channel_count<T>>>;
    using Real = typename Moments::Real;
    const auto count = static_cast<long long>(state.count);
    const DivideBy perValue(count > 0 ? static_cast<double>(count) : not_a_number<double>);
    const auto pivotOf = [&](long long sum) -> long long {
      return count > 0 ? static_cast<int>(std::rint(perValue(static_cast<double>(sum)))) : 0;
    };
    const auto offsets = [&](long long sum) { return sum - pivotOf(sum) * count; };
    const auto squares = [&](long long sum, long long all) { return all - pivotOf(sum) * (sum + offsets(sum)); };
    const auto sums = saturate_cast<MakeVec<long long, channel_count<T>>>(state.sum);
    return Moments::finishWith(
        {saturate_cast<Real>(mapChannels(pivotOf, sums)), saturate_cast<Real>(mapChannels(offsets, sums)),
         saturate_cast<Real>(
             mapChannels(squares, sums, saturate_cast<std::remove_const_t<decltype(sums)>>(state.squares))),
         static_cast<double>(count)},
        perValue);
  }
};

template <Pixel T>
struct MeanOf : MomentsOf<T> {
  GPUPRIM_HD static auto finish(const typename MomentsOf<T>::State& state) { return MomentsOf<T>::finish(state).mean; }
};

template <class Result, class Op>
struct UserAccumulator {
  using State = Result;
  static constexpr Rounding rounding = IntegerPixel<Result> ? Rounding::slight : Rounding::unknown;

  Result identity;
  Op op;

  GPUPRIM_HD State start() const { return identity; }

  template <CastableTo<Result> T>
  GPUPRIM_HD void add(State& state, const T& value, int /*y*/, int /*x*/) const {
    state = (*this)(state, saturate_cast<Result>(value));
  }

  GPUPRIM_HD State operator()(const State& a, const State& b) const {
    return saturate_cast<Result>(detail::call(op, a, b));
  }
  GPUPRIM_HD static State finish(const State& state) { return state; }
};

/// The first of two passes: its result is the state.
template <class Accumulator>
struct Unfinished : Accumulator {
  static constexpr bool has_second_pass = true;

  GPUPRIM_HD static auto finish(const typename Accumulator::State& state) { return state; }
};

/// The second of two passes: its values are states.
template <class Accumulator>
struct Merging {
  using State = typename Accumulator::State;
  static constexpr Rounding rounding = rounding_of<Accumulator>;

  Accumulator inner;

  GPUPRIM_HD State start() const { return inner.start(); }
  GPUPRIM_HD void add(State& state, const State& other, int /*y*/, int /*x*/) const { state = inner(state, other); }
  GPUPRIM_HD State operator()(const State& a, const State& b) const { return inner(a, b); }
  GPUPRIM_HD auto finish(const State& state) const { return inner.finish(state); }

  GPUPRIM_HD static State mergeWarp(const State& state)
    requires requires { Accumulator::mergeWarp(state); }
  {
    return Accumulator::mergeWarp(state);
  }
};

}  // namespace detail
}  // namespace gpuprim
