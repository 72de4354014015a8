#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/march.hpp>

namespace gpuprim::detail {

/// Of the 255 that a thread may have.
inline constexpr int most_kept_registers = 144;
inline constexpr int most_loaded_registers = 64;

template <Readable Src, int N = shortest_run>
using WalkerOf = Walker<Pace<Ground::rough, N, 1>, ItemOf<Src>>;

/// A chain that one warp can hold, with most of its lanes making results.
template <class Src>
concept Marchable = WalkerOf<Src>::fits && WalkerOf<Src>::kept_registers <= most_kept_registers &&
                    WalkerOf<Src>::radius_x <= 4 * shortest_run;

/// A block is a single warp, so the compiler knows that all its lanes take each branch on a row together.
template <class Policy, Marchable Src, Images Dst>
class ChainTile {
  static constexpr int length = WalkerOf<Src, Policy::cols_per_thread>::kept_registers <= most_kept_registers
                                    ? Policy::cols_per_thread
                                    : shortest_run;
  using Chain = WalkerOf<Src, length>;
  static constexpr int steps = clamp(most_loaded_registers / Chain::loaded_registers, 1, Policy::loads_per_thread);
  static constexpr int held_registers = Chain::kept_registers + steps * Chain::loaded_registers;

  /// The steps before the first result.
  static constexpr int lead = 2 * Chain::radius_y;
  static constexpr int idle_lanes = divideUp(Chain::radius_x, length);
  static constexpr int strip_cols = (warp_size - 2 * idle_lanes) * length;

  /// A strip on rough ground is slow, and the others would wait for it. So those at the sides are then cut into pieces.
  static constexpr int pieces = 3;

 public:
  static constexpr int threads = warp_size;
  static constexpr int registers = held_registers <= 88 ? 128 : held_registers <= 120 ? 168 : 256;
  using Shared = NoShared;

  ChainTile(const Src& src, const Dst& dst) : src_(src), dst_(dst), across_(divideUp(int{dst.cols}, strip_cols)) {
    bool even = dst.cols % length == 0;
    if constexpr (!Batch<Src> && !Batch<Dst>) even = even && packetsAligned<length>(src) && packetsAligned<length>(dst);
    sidePieces_ = even || across_ <= 2 ? 1 : pieces;

    // Strips of at most the policy's height, and so many that they just fill the GPU some times over. Those of a small
    // image are shorter, but not so short that they mostly repeat each other.
    constexpr int resident = multiprocessors * (64 * 1024 / registers / warp_size / 4 * 4);
    const std::int64_t columns = std::int64_t{blocksAcross()} * countOf(dst);
    const auto rounds = divideUp<std::int64_t>(columns * divideUp(int{dst.rows}, Policy::tile_rows), resident);
    const auto strips = static_cast<int>(lesser<std::int64_t>(rounds * resident / columns, dst.rows));
    stripRows_ = greater((dst.rows - 1) / strips + 1, greater(lead, 2));
  }

  TileGrid grid() const { return {blocksAcross(), divideUp(int{dst_.rows}, stripRows_), countOf(dst_)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const Strip strip = stripOf(block, lesser(int{src.rows}, int{dst.rows}), lesser(int{src.cols}, int{dst.cols}));
    if (strip.bottom <= strip.top || strip.right <= strip.left) return;

    const bool wholeRuns = strip.right % length == 0 && src.cols > length && src.rows > shortest_run;
    if (wholeRuns && packetsAligned<length>(dst) && WalkerOn<Ground::even>::suits(strip, src)) {
      walk<Ground::even>(strip, src, dst);
    } else if (wholeRuns && WalkerOn<Ground::skewed>::suits(strip, src)) {
      walk<Ground::skewed>(strip, src, dst);
    } else {
      walk<Ground::rough>(strip, src, dst);
    }
  }

 private:
  template <Ground On>
  using WalkerOn = Walker<Pace<On, length, steps>, ItemOf<Src>>;

  int blocksAcross() const { return across_ + 2 * (sidePieces_ - 1); }

  GPUPRIM_HD Strip stripOf(const ThreadBlock<threads>& block, int rows, int cols) const {
    const int column = clamp(block.x - (sidePieces_ - 1), 0, across_ - 1);
    int top = block.y * stripRows_;
    int bottom = top + stripRows_;
    if (sidePieces_ > 1 && (column == 0 || column == across_ - 1)) {
      const int piece = column == 0 ? block.x : block.x - (sidePieces_ - 1) - column;
      bottom = top + stripRows_ * (piece + 1) / pieces;
      top += stripRows_ * piece / pieces;
    }
    const int left = column * strip_cols;
    return {{0, block.turns},          top, lesser(bottom, rows), left, lesser(left + strip_cols, cols),
            left - idle_lanes * length};
  }

  template <Ground On, Source In, Images Out>
  GPUPRIM_HD static void walk(const Strip& strip, const In& src, const Out& dst) {
    WalkerOn<On> walker{};
    if constexpr (On == Ground::even) walker.load(strip, src, strip.top - lead);
    GPUPRIM_NO_UNROLL
    for (int y = strip.top - lead; y < strip.bottom; y += steps) {
      if constexpr (On != Ground::even) walker.load(strip, src, y);
      GPUPRIM_UNROLL_BY((On == Ground::rough ? 1 : steps))
      for (int i = 0; i < steps; ++i) {
        if (y + i >= strip.bottom) return;
        walker.advance(strip, src, y + i);
        if (y + i >= strip.top) storeRow<On>(walker, strip, src, dst, y + i);
      }
    }
  }

  template <Ground On, Source In, Images Out>
  GPUPRIM_HD static void storeRow(const WalkerOn<On>& walker, const Strip& strip, const In& src, const Out& dst,
                                  int y) {
    strip.warp.lanes.template each<warp_size>([&](int lane) {
      const int x = strip.firstColumn + lane * length;
      if (!inRange(x - strip.left, strip.right - strip.left)) return;
      const auto run = walker.template run<ValueOf<Src>>(strip, src, y, lane);
      if constexpr (On == Ground::rough) {
        GPUPRIM_UNROLL
        for (int i = 0; i < length; ++i) {
          if (x < strip.right - i) store(dst, y, x + i, run[i]);
        }
      } else {
        storePacket<(On == Ground::even ? Aligned::yes : Aligned::no)>(
            dst, y, x, makePacket<length>([&](int i) { return run[i]; }));
      }
    });
  }

  Src src_;
  Dst dst_;
  int across_;
  int sidePieces_ = 1;
  int stripRows_ = 0;
};

}  // namespace gpuprim::detail
