// Reduces areas, which are whole images or single rows, to one result each.
#pragma once

#include <bit>
#include <cstdint>
#include <gpuprim/core/collectives.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/accumulate.hpp>
#include <gpuprim/grid/detail/edges.hpp>
#include <gpuprim/ptr2d/batch.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

/// How the work is cut up. An area is covered by tiles. A team of warps reduces one part of an area: all its tiles, or
/// every `parts`-th. Small areas get small teams, several to a block, and many tiny ones a thread each.
struct ReducePlan {
  int areas;
  int areaRows;
  FastDivisor areasPerImage;
  int teamThreads;
  int teamShift;
  int tileRows;
  int tileCols;
  FastDivisor tilesPerRow;
  int tiles;
  FastDivisor parts;
};

/// `mayCut` lets a large area be cut into several parts, whose states then need a second pass.
template <class Policy, int PacketLength, class State>
ReducePlan planReduction(const char* function, int images, int areasPerImage, int areaRows, int cols, bool mayCut) {
  // About what a large GPU runs at once. Fixed, so that the order of a sum does not depend on the GPU.
  // Large states take more registers, and longer to merge.
  constexpr std::int64_t enough_teams = sizeof(State) <= 16 ? 1056 : 528;
  constexpr int rounds_worth_a_launch = 4;
  constexpr int packets_for_one_thread = 16;
  const std::int64_t areas = std::int64_t{images} * areasPerImage;
  if (areas > max_image_side) refuse(function, areas, " results exceed the limit of ", max_image_side);

  const int rows = greater(areaRows, 1);
  const int rowPackets = divideUp(greater(cols, 1), PacketLength);
  const std::int64_t packets = std::int64_t{rows} * rowPackets;
  const auto threadsWanted = divideUp<std::int64_t>(packets, Policy::packets_per_thread);
  const bool alone = mayCut && areas > enough_teams && packets <= packets_for_one_thread;
  const auto teamThreads =
      alone ? 1U : std::bit_ceil(static_cast<unsigned>(clamp<std::int64_t>(threadsWanted, warp_size, Policy::threads)));

  // In one round, every thread of a team has all its loads in flight.
  const int roundPackets = static_cast<int>(teamThreads) * Policy::packets_per_thread;
  const int tilesPerRow = divideUp(rowPackets, roundPackets);
  const int tilePackets = divideUp(rowPackets, tilesPerRow);
  const int roundRows = roundPackets / tilePackets;
  const int roundsDown = divideUp(rows, roundRows);
  const bool cuts = mayCut && std::int64_t{roundsDown} * tilesPerRow > rounds_worth_a_launch;
  const auto mostParts = static_cast<int>(cuts ? greater<std::int64_t>(enough_teams / areas, 1) : 1);
  const int tileRows = roundRows * divideUp(roundsDown, greater(mostParts / tilesPerRow, 1));
  const int tiles = tilesPerRow * ((rows - 1) / tileRows + 1);
  return {.areas = static_cast<int>(areas),
          .areaRows = areaRows,
          .areasPerImage = FastDivisor(areasPerImage),
          .teamThreads = static_cast<int>(teamThreads),
          .teamShift = std::countr_zero(teamThreads),
          .tileRows = tileRows,
          .tileCols = tilePackets * PacketLength,
          .tilesPerRow = FastDivisor(tilesPerRow),
          .tiles = tiles,
          .parts = FastDivisor(divideUp(tiles, divideUp(tiles, mostParts)))};
}

template <Readable Src>
inline constexpr int reduce_packet_length = packet_length<largest_element_bytes<Src>>;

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

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& warpStates) const {
    const int teamsPerBlock = threads >> plan.teamShift;
    const int firstTeam = block.x * teamsPerBlock;
    typename Block::template PerThread<State> states;
    block.phase([&](int thread) {
      states[thread] = accumulator.start();
      const int team = firstTeam + (thread >> plan.teamShift);
      if (team < teamCount()) addPart(states[thread], plan.parts.divide(team), thread & (plan.teamThreads - 1));
    });
    const bool alone = plan.teamThreads == 1;
    if (!alone)
      reduceWarps(block, states, accumulator, [&](int warp, const State& state) { warpStates[warp] = state; });
    block.phase([&](int thread) {
      if (thread >= teamsPerBlock || firstTeam + thread >= teamCount()) return;
      const State state =
          alone ? State(states[thread]) : mergeTeam(&warpStates[thread * (plan.teamThreads / warp_size)]);
      const Division team = plan.parts.divide(firstTeam + thread);
      awaitPredecessor<ReduceTile>();
      output(team.quotient, team.remainder, accumulator.finish(state));
    });
  }

 private:
  static constexpr int length = reduce_packet_length<Src>;

  GPUPRIM_HD int teamCount() const { return plan.areas * plan.parts.divisor(); }

  /// As a tree, whose branches the one thread can work on side by side.
  GPUPRIM_HD State mergeTeam(const State* warpStates) const {
    constexpr int most_warps = threads / warp_size;
    Array<State, most_warps> states;
    GPUPRIM_UNROLL
    for (int i = 0; i < most_warps; ++i)
      states[i] = i * warp_size < plan.teamThreads ? warpStates[i] : accumulator.start();
    GPUPRIM_UNROLL
    for (int i = most_warps - 1; i > 0; --i)
      states[i - lowestBit(i)] = accumulator(states[i - lowestBit(i)], states[i]);
    return states[0];
  }

  /// `part` is the area and the part's number in it.
  GPUPRIM_HD void addPart(State& state, Division part, int lane) const {
    const Division area = plan.areasPerImage.divide(part.quotient);
    const auto& image = itemOf(src, area.quotient);
    const int bottom = lesser(area.remainder + plan.areaRows, int{image.rows});
    GPUPRIM_NO_UNROLL
    for (int tile = part.remainder; tile < plan.tiles; tile += plan.parts.divisor()) {
      const Division place = plan.tilesPerRow.divide(tile);
      const int y = area.remainder + place.quotient * plan.tileRows;
      const int x = place.remainder * plan.tileCols;
      const int height = lesser(plan.tileRows, bottom - y);
      const int width = lesser(plan.tileCols, image.cols - x);
      if (height <= 0 || width <= 0) continue;
      int begin = x;
      int end = x;
      if (length > 1 && packetsAligned<length>(image)) {
        end += alignDown(width, length);
        if (end > begin) addRect<length>(state, image, {begin, y, end - begin, height}, lane);
      } else if constexpr (length > 1 && has_narrow_elements<Src>) {
        begin = clamp(unaligned_margin, x, x + width);
        end = begin + alignDown(greater(lesser(x + width, image.cols - unaligned_margin) - begin, 0), length);
        if (end > begin) addRect<length, Aligned::no>(state, image, {begin, y, end - begin, height}, lane);
      }
      // What is left on either side of the packets.
      GPUPRIM_NO_UNROLL
      for (int left = begin > x ? x : end; left < x + width; left = left < begin ? end : x + width) {
        addRect<1>(state, image, {left, y, (left < begin ? begin : x + width) - left, height}, lane);
      }
    }
  }

  template <int Length, Aligned A = Aligned::yes, Source In>
  GPUPRIM_HD void addRect(State& state, const In& image, Rect rect, int lane) const {
    using Loaded = Packet<ValueOf<In>, Length>;
    if constexpr (Shortlists<Accumulator, Loaded>) {
      typename Accumulator::Shortlist shortlist;
      forEachPacket<Length, A>(image, rect, lane, [&](const Loaded& packet, Position at, bool /*fresh*/) {
        shortlist.consider(packet, at);
      });
      shortlist.forEach(
          [&](Position at) { addPacket(accumulator, state, loadRun<Length, A>(image, at.y, at.x), at.y, at.x); });
    } else {
      forEachPacket<Length, A>(image, rect, lane, [&](const Loaded& packet, Position at, bool fresh) {
        addIf(fresh, state, [&](State& sum) { addPacket(accumulator, sum, packet, at.y, at.x); });
      });
    }
  }

  /// Calls `use(packet, position, fresh)` for this lane's packets, in row-major order. A branch would make the loads
  /// wait for each other, so those past the end repeat packets of the last row, and are not fresh.
  template <int Length, Aligned A, Source In, class Use>
  GPUPRIM_HD void forEachPacket(const In& image, Rect rect, int lane, const Use& use) const {
    constexpr int in_flight = Policy::packets_per_thread;
    const int perRow = rect.width / Length;
    const int rowStep = divideSmall(plan.teamThreads, perRow);
    const int colStep = (plan.teamThreads - rowStep * perRow) * Length;
    const int firstRow = divideSmall(lane, perRow);
    const int bottom = rect.y + rect.height;
    const auto after = [&](Position at) {
      const bool wraps = at.x + colStep >= rect.x + rect.width;
      return Position{at.y + rowStep + (wraps ? 1 : 0), at.x + colStep - (wraps ? rect.width : 0)};
    };
    Position next{rect.y + firstRow, rect.x + (lane - firstRow * perRow) * Length};
    if constexpr (Pitched<In>) {
      // The memory is idle while the kernel before ends, so start on the first loads meanwhile.
      Position at = next;
      for (int i = 0; i < 2 && at.y < bottom; ++i, at = after(at)) prefetch(&image.pitchedMemory()(at.y, at.x));
    }
    awaitPredecessor<ReduceTile>();
    GPUPRIM_NO_UNROLL
    while (next.y < bottom) {
      Array<Position, in_flight> positions;
      Array<Packet<ValueOf<In>, Length>, in_flight> loaded;
      GPUPRIM_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        positions[i] = next;
        loaded[i] = loadRun<Length, A>(image, lesser(next.y, bottom - 1), next.x);
        next = after(next);
      }
      GPUPRIM_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        use(loaded[i], Position{lesser(positions[i].y, bottom - 1), positions[i].x}, positions[i].y < bottom);
      }
    }
  }
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
