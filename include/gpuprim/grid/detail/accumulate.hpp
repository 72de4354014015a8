// What the bodies of all reductions share: feeding values, which may be masked, to an accumulator.
#pragma once

#include <gpuprim/ptr2d/detail/access.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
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

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
