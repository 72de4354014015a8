#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/march.hpp>

namespace gpuprim::detail {

/// Of the 255 that a thread may have.
inline constexpr int most_kept_registers = 144;
inline constexpr int most_loaded_registers = 64;

template <Readable Src, int N = shortest_run>
using WalkerOf = Walker<Pace<N, 1>, ItemOf<Src>>;

/// A chain that one warp can hold, with most of its lanes making results.
template <class Src>
concept Marchable = WalkerOf<Src>::fits && WalkerOf<Src>::kept_registers <= most_kept_registers &&
                    WalkerOf<Src>::radius_x <= 4 * shortest_run;

/// A block is a single warp, so the compiler knows that all its lanes take each branch on a row together.
template <class Policy, Marchable Src, Images Dst>
class ChainTile {
 public:
  static constexpr int threads = warp_size;
  using Shared = NoShared;

  ChainTile(const Src& src, const Dst& dst) : src_(src), dst_(dst) {
    // A small image gets shorter strips, until there are enough of them to fill the GPU.
    constexpr int enough_warps = 8 * multiprocessors;
    const std::int64_t allRows = std::int64_t{dst.rows} * divideUp(int{dst.cols}, strip_cols) * countOf(dst);
    const auto wanted =
        static_cast<int>(clamp<std::int64_t>(allRows / enough_warps, greater(lead, 2), Policy::tile_rows));
    stripRows_ = divideUp(wanted + lead, steps) * steps - lead;
  }

  TileGrid grid() const {
    return {divideUp(int{dst_.cols}, strip_cols), divideUp(int{dst_.rows}, stripRows_), countOf(dst_)};
  }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const int top = block.y * stripRows_;
    const int left = block.x * strip_cols;
    const Strip strip{{0, block.turns},
                      top,
                      lesser(top + stripRows_, lesser(int{src.rows}, int{dst.rows})),
                      left,
                      lesser(left + strip_cols, lesser(int{src.cols}, int{dst.cols})),
                      left - idle_lanes * length};
    if (strip.bottom <= top || strip.right <= left) return;

    Walker<At, ItemOf<Src>> walker{};
    const bool aligned = packetsAligned<length>(dst);
    const bool clearOfRight = strip.right + Chain::radius_x <= src.cols;
    const bool even =
        aligned && strip.right % length == 0 && (clearOfRight || src.cols % length == 0) && src.cols > length;
    GPUPRIM_NO_UNROLL
    for (int y = top - lead; y < strip.bottom; y += steps) {
      walker.load(strip, src, y);
      if (even && y >= Chain::radius_y && y + steps + Chain::radius_y <= src.rows) {
        GPUPRIM_UNROLL
        for (int i = 0; i < steps; ++i) step<Ground::even>(walker, strip, src, dst, y + i, true);
      } else {
        GPUPRIM_NO_UNROLL
        for (int i = 0; i < steps; ++i) step<Ground::rough>(walker, strip, src, dst, y + i, aligned);
      }
    }
  }

 private:
  template <Ground On, Source In, Images Out>
  GPUPRIM_HD static void step(auto& walker, const Strip& strip, const In& src, const Out& dst, int y, bool aligned) {
    walker.template advance<On>(strip, src, y);
    if (!inRange(y - strip.top, strip.bottom - strip.top)) return;
    strip.warp.lanes.template each<warp_size>([&](int lane) {
      const int x = At::columnOf(strip, lane);
      if (!inRange(x - strip.left, strip.right - strip.left)) return;
      const auto run = walker.template run<ValueOf<Src>>(strip, src, y, lane);
      const auto packet = makePacket<length>([&](int i) { return run[i]; });
      if (On == Ground::even || (aligned && x <= strip.right - length)) return storePacket(dst, y, x, packet);
      storeClipped(dst, y, x, packet, strip.right);
    });
  }

  static constexpr int length = WalkerOf<Src, Policy::cols_per_thread>::kept_registers <= most_kept_registers
                                    ? Policy::cols_per_thread
                                    : shortest_run;
  using Chain = WalkerOf<Src, length>;
  static constexpr int steps = clamp(most_loaded_registers / Chain::loaded_registers, 1, Policy::loads_per_thread);
  using At = Pace<length, steps>;

  /// The steps before the first result.
  static constexpr int lead = 2 * Chain::radius_y;
  static constexpr int idle_lanes = divideUp(Chain::radius_x, length);
  static constexpr int strip_cols = (warp_size - 2 * idle_lanes) * length;

  Src src_;
  Dst dst_;
  int stripRows_ = 0;
};

}  // namespace gpuprim::detail
