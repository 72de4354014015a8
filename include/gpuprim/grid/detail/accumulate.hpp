// What the bodies of all reductions share: feeding values, which may be masked, to an accumulator.
#pragma once

#include <gpuprim/functional/detail/accumulators.hpp>
#include <gpuprim/ptr2d/detail/access.hpp>

namespace gpuprim::detail {

template <class Accumulator, class Value>
GPUPRIM_HD void addValue(const Accumulator& accumulator, typename Accumulator::State& state, const Value& value, int y,
                         int x) {
  if constexpr (is_masked<Value>) {
    if (value.selected) addValue(accumulator, state, value.value, y, x);
  } else {
    accumulator.add(state, value, y, x);
  }
}

template <class Accumulator, class Value, int N>
GPUPRIM_HD void addPacket(const Accumulator& accumulator, typename Accumulator::State& state,
                          const Packet<Value, N>& packet, int y, int x) {
  if constexpr (requires { accumulator.addPacket(state, packet, y, x); }) {
    accumulator.addPacket(state, packet, y, x);
  } else if constexpr (N > 1 && rounding_of<Accumulator> != Rounding::slight) {
    auto own = accumulator.start();
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) addValue(accumulator, own, packet[i], y, x + i);
    state = accumulator(state, own);
  } else {
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) addValue(accumulator, state, packet[i], y, x + i);
  }
}

/// Runs `add(state)`, and keeps its effect only if `valid`. Behind a branch, the load that it needs would be issued
/// only after the one before had arrived.
template <class State, class Add>
GPUPRIM_HD void addIf(bool valid, State& state, const Add& add) {
  State next = state;
  add(next);
  state = valid ? next : State(state);
}

/// What a thread has added up. Each value added to a long sum of floats would lose digits, so values go into `round`,
/// which `endRound` puts away after every few: into doubles, or for a user's operator into a tree.
template <class Accumulator>
struct Tally {
  using State = typename Accumulator::State;
  static constexpr Rounding rounding = rounding_of<Accumulator>;
  static constexpr int levels = rounding == Rounding::unknown ? 3 : 1;
  static constexpr unsigned level_bits = 4;

  State round;

  GPUPRIM_HD void start(const Accumulator& accumulator) {
    round = accumulator.start();
    GPUPRIM_UNROLL
    for (int i = 0; i < levels; ++i) older_[i] = saturate_cast<Older>(round);
  }

  GPUPRIM_HD void endRound([[maybe_unused]] const Accumulator& accumulator) {
    if constexpr (rounding == Rounding::floatSum) {
      older_[0] = sumOf(older_[0], saturate_cast<Older>(round));
    } else if constexpr (rounding == Rounding::unknown) {
      older_[0] = accumulator(older_[0], round);
      ++rounds_;
      GPUPRIM_UNROLL
      for (int i = 1; i < levels; ++i) {
        if (rounds_ % (1U << level_bits * static_cast<unsigned>(i)) != 0) break;
        older_[i] = accumulator(older_[i], older_[i - 1]);
        older_[i - 1] = accumulator.start();
      }
    }
    if constexpr (rounding != Rounding::slight) round = accumulator.start();
  }

  /// After the last `endRound`.
  GPUPRIM_HD State total([[maybe_unused]] const Accumulator& accumulator) const {
    if constexpr (rounding == Rounding::unknown) {
      return accumulator(older_[2], accumulator(older_[1], older_[0]));
    } else {
      return rounding == Rounding::slight ? round : saturate_cast<State>(older_[0]);
    }
  }

 private:
  using Doubles = MakeVec<double, channel_count<std::conditional_t<rounding == Rounding::floatSum, State, float>>>;
  using Older = std::conditional_t<rounding == Rounding::floatSum, Doubles, State>;

  Array<Older, levels> older_;
  unsigned rounds_ = 0;
};

}  // namespace gpuprim::detail
