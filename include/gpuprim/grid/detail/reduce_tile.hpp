// Reduces areas, which are whole images or single rows, to one result each.
#pragma once

#include <bit>
#include <cstdint>
#include <gpuprim/block/collect.hpp>
#include <gpuprim/block/runs.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/accumulate.hpp>
#include <gpuprim/grid/detail/shares.hpp>
#include <gpuprim/ptr2d/batch.hpp>

namespace gpuprim::detail {

/// How the work is cut up. A team of warps reduces one part of an area. Small areas get small teams, several to a
/// block, and many tiny ones a thread each.
struct ReducePlan {
  int areas;
  int areaRows;
  FastDivisor areasPerImage;
  int teamThreads;
  int teamShift;
  Shares shares;
};

/// `mayCut` lets a large area be cut into several parts, whose states then need a second pass.
template <class Policy, int PacketLength, class State>
ReducePlan planReduction(const char* function, int images, int areasPerImage, int areaRows, int cols, bool mayCut) {
  // Large states take more registers, and longer to merge.
  constexpr std::int64_t enough_teams = (sizeof(State) <= 16 ? 9 : 4) * multiprocessors;
  constexpr int rounds_worth_a_launch = 5;
  constexpr int packets_for_one_thread = 16;
  const std::int64_t areas = std::int64_t{images} * areasPerImage;
  if (areas > max_image_side) refuse(function, areas, " results exceed the limit of ", max_image_side);

  const int rows = greater(areaRows, 1);
  const std::int64_t packets = std::int64_t{rows} * divideUp(greater(cols, 1), PacketLength);
  const auto threadsWanted = divideUp<std::int64_t>(packets, Policy::packets_per_thread);
  const bool alone = mayCut && areas > enough_teams && packets <= packets_for_one_thread;
  const auto teamThreads =
      alone ? 1U : std::bit_ceil(static_cast<unsigned>(clamp<std::int64_t>(threadsWanted, warp_size, Policy::threads)));

  const auto mostParts = static_cast<int>(mayCut ? greater<std::int64_t>(enough_teams / areas, 1) : 1);
  const int roundRuns = static_cast<int>(teamThreads) * Policy::packets_per_thread;
  return {.areas = static_cast<int>(areas),
          .areaRows = areaRows,
          .areasPerImage = FastDivisor(areasPerImage),
          .teamThreads = static_cast<int>(teamThreads),
          .teamShift = std::countr_zero(teamThreads),
          .shares = {rows, greater(cols, 1), PacketLength, roundRuns, mostParts, rounds_worth_a_launch}};
}

template <Readable Src>
inline constexpr int reduce_packet_length =  // a stencil holds its rows unpacked
    packet_length<greater(largest_element_bytes<Src>, stencils_of<Src> == Stencils::none ? 1 : sizeof(float))>;

template <class Accumulator, class Loaded>
concept Shortlists =
    requires(typename Accumulator::Shortlist list, const Loaded& packet) { list.consider(packet, Position{}); };

/// Calls `output(area, part, result)`.
template <class Policy, Readable Src, class Accumulator, class Output>
struct ReduceTile {
  using State = typename Accumulator::State;
  static constexpr int threads = Policy::threads;
  using Shared = Array<State, threads / warp_size>;
  /// Finding an image in a strided batch reads no memory, so all up to the first load can overlap the kernel before.
  static constexpr bool awaits_predecessor = !Batch<Src> || is_strided_batch<Src>;
  static constexpr bool precedes_small_launch = requires { Accumulator::has_second_pass; };

  Src src;
  Accumulator accumulator;
  Output output;
  ReducePlan plan;

  TileGrid grid() const { return {divideUp(teamCount(), threads / plan.teamThreads), 1, 1}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& warpStates) const {
    const int teamsPerBlock = threads >> plan.teamShift;
    const int firstTeam = block.x * teamsPerBlock;
    PerThread<State, threads> states;
    block.phase([&](int thread) {
      Tally<Accumulator> tally;
      tally.start(accumulator);
      const int team = firstTeam + (thread >> plan.teamShift);
      if (team < teamCount()) addPart(tally, plan.shares.parts().divide(team), thread & (plan.teamThreads - 1));
      states[thread] = tally.total(accumulator);
    });
    const bool alone = plan.teamThreads == 1;
    if (!alone)
      reduceWarps(block, states, accumulator, [&](int warp, const State& state) { warpStates[warp] = state; });
    block.phase([&](int thread) {
      if (thread >= teamsPerBlock || firstTeam + thread >= teamCount()) return;
      const State state =
          alone ? State(states[thread]) : mergeTeam(&warpStates[thread * (plan.teamThreads / warp_size)]);
      const Division team = plan.shares.parts().divide(firstTeam + thread);
      awaitPredecessor<ReduceTile>();
      output(team.quotient, team.remainder, accumulator.finish(state));
    });
  }

 private:
  GPUPRIM_HD int teamCount() const { return plan.areas * plan.shares.parts().divisor(); }

  /// As a tree, whose branches the one thread can work on side by side, unless that would take the most registers.
  GPUPRIM_HD State mergeTeam(const State* warpStates) const {
    constexpr int most_warps = threads / warp_size;
    if constexpr (sizeof(State) * most_warps > 256) {
      State state = warpStates[0];
      GPUPRIM_UNROLL_BY(2)
      for (int i = 1; i * warp_size < plan.teamThreads; ++i) state = accumulator(state, warpStates[i]);
      return state;
    } else {
      Array<State, most_warps> states;
      GPUPRIM_UNROLL
      for (int i = 0; i < most_warps; ++i)
        states[i] = i * warp_size < plan.teamThreads ? warpStates[i] : accumulator.start();
      GPUPRIM_UNROLL
      for (int i = most_warps - 1; i > 0; --i)
        states[i - lowestBit(i)] = accumulator(states[i - lowestBit(i)], states[i]);
      return states[0];
    }
  }

  /// `part` is the area and the part's number in it.
  GPUPRIM_HD void addPart(Tally<Accumulator>& tally, Division part, int lane) const {
    const Division area = plan.areasPerImage.divide(part.quotient);
    const auto& image = itemOf(src, area.quotient);
    const Rect whole{0, area.remainder, image.cols, lesser(plan.areaRows, image.rows - area.remainder)};
    plan.shares.template forEachTile<reduce_packet_length<Src>>(part.remainder, whole, [&](Rect tile) {
      forEachPart<reduce_packet_length<Src>>(image, tile, [&](auto runs, Rect rect) {
        addRuns(tally, image, RunWalk(runs, rect, lane, plan.teamThreads));
      });
    });
  }

  template <Source In, class Way>
  GPUPRIM_HD void addRuns(Tally<Accumulator>& tally, const In& image, const RunWalk<Way>& walk) const {
    using Run = Packet<ValueOf<In>, Way::length>;
    constexpr int in_flight = Policy::packets_per_thread;
    // The memory is idle while the kernel before ends, so start on the first loads meanwhile.
    walk.template prefetchFrom<(in_flight < 8 ? 2 : 3)>(image);
    awaitPredecessor<ReduceTile>();
    if constexpr (Shortlists<Accumulator, Run>) {
      typename Accumulator::Shortlist shortlist;
      walk.template forEach<in_flight>(
          image, [&](const Run& run, Position at, bool) { shortlist.consider(run, at); }, [] {});
      tally.round =
          accumulator(tally.round, shortlist.state([&](Position at) { return Way::load(image, at.y, at.x); }));
    } else {
      const auto add = [&](const Run& run, Position at, bool fresh) {
        addIf(fresh, tally.round, [&](State& sum) { addPacket(accumulator, sum, run, at.y, at.x); });
      };
      walk.template forEach<in_flight>(image, add, [&] { tally.endRound(accumulator); });
    }
  }
};

}  // namespace gpuprim::detail
