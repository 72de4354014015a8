#pragma once

#include <cmath>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/correlate.hpp>
#include <gpuprim/ptr2d/warp.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

/// A sampler's rule that reads a fixed number of pixels around each point.
template <class Rule>
concept FixedReach = requires { Rule::reach; };

/// Stages the box of the source that a tile of results maps into, and samples there. Read from global memory, each tap
/// of a turned row would touch several cache lines.
template <class Policy, Bordered Src, FixedReach Rule, Images Dst>
class WarpTile : public FilterTiling<Policy, ValueOf<Src>> {
  using T = ValueOf<Src>;
  using Tiling = FilterTiling<Policy, T>;

 public:
  static constexpr int threads = Tiling::threads;
  using Shared = SharedBytes;

  WarpTile(const WarpPtr<InterPtr<Src, Rule>, AffineMap>& warped, const Dst& dst) : warped_(warped), dst_(dst) {
    const auto spanOf = [](const LinearForm& form) {
      return std::fabs(double{form.perX}) * Tiling::tile_cols + std::fabs(double{form.perY}) * Tiling::tile_rows +
             2 * Rule::reach + 2;
    };
    const double rows = spanOf(warped.map.toY);
    const double cols = spanOf(warped.map.toX) + 2 * run_length;
    // Under a map that shrinks much, most of a box would go unused.
    if (warped.map.distant || rows * (cols + 1) * sizeof(Cell) > max_shared_bytes) return;
    rows_ = static_cast<int>(rows);
    pitch_ = static_cast<int>(cols) | 1;
  }

  TileGrid grid() const { return Tiling::gridOver(extentOf(dst_)); }
  int sharedBytes() const { return rows_ * pitch_ * int{sizeof(Cell)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& warped = itemOf(warped_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const Rect outputs = Tiling::outputsOf(block, dst);
    const Rect box = inputsOf(outputs);
    if (outputs.width <= 0 || outputs.height <= 0) return;
    if (box.height > rows_ || box.width > pitch_) {
      return block.phase([&](int thread) {
        GPUPRIM_NO_UNROLL
        for (int i = thread; i < outputs.height * Tiling::tile_cols; i += threads) {
          const Position at{outputs.y + i / Tiling::tile_cols, outputs.x + i % Tiling::tile_cols};
          if (at.x < dst.cols) store(dst, at.y, at.x, warped(at.y, at.x));
        }
      });
    }

    const auto boxAt = [&](int y, int x) {
      const auto origin = static_cast<unsigned>(y) * static_cast<unsigned>(pitch_) + static_cast<unsigned>(x);
      return Staged{box.height, box.width, {box.height, box.width, shared.data(), {pitch_, origin}}};
    };
    block.phase([&](int thread) {
      Stage<T, run_length, 0, 0, (sizeof(T) <= 4 ? 4 : 2)>::template copy<threads>(
          warped.sampler.inner, {box.x, box.y, box.width, box.height}, boxAt(0, 0), thread);
    });
    block.phase([&](int thread) {
      const Position first = placeOf(thread);
      const int x = outputs.x + first.x * run_length;
      if (x >= dst.cols) return;
      GPUPRIM_UNROLL
      for (int round = 0; round < Tiling::thread_rows; ++round) {
        const int row = first.y + round * (threads / Tiling::threads_per_row);
        if (row >= outputs.height) return;
        // The box holds the inputs of whole runs, also at the right edge.
        ThreadSums<ValueOf<decltype(warped_)>, 1> results;
        GPUPRIM_UNROLL
        for (int i = 0; i < run_length; ++i) {
          const SampleBox at = warped.map.inFloat(outputs.y + row, x + i);
          results[0][i] = Rule::blend(boxAt(box.y, box.x), at.y, at.x);
        }
        storeSums(dst, outputs.y + row, x, results);
      }
    });
  }

 private:
  static constexpr int run_length = filter_thread_cols;

  /// Three channels are padded to four, which one load can read.
  using Cell = MakeVec<ChannelOf<T>, channel_count<T> == 3 ? 4 : channel_count<T>>;

  /// The padding is unspecified.
  template <int N>
  GPUPRIM_HD static Packet<Cell, N> cellsOf(const Packet<T, N>& run) {
    if constexpr (sizeof(T) == 3 && N == 4) {
      const auto words = __builtin_bit_cast(Packet<unsigned, 3>, run);
      const Array<unsigned, N> cells{
          {words[0], wordAcross(words[0], words[1], 3), wordAcross(words[1], words[2], 2), words[2] >> 8}};
      return __builtin_bit_cast(Packet<Cell, N>, cells);
    } else if constexpr (channel_count<T> == 3) {
      return makePacket<N>([&](int i) { return Cell{run[i].x, run[i].y, run[i].z, {}}; });
    } else {
      return run;
    }
  }

  /// Rows of cells whose first lies at any coordinates. Unsigned, because only the sum is small.
  struct Moved {
    int pitch;
    unsigned origin;

    GPUPRIM_HD int operator()(int y, int x) const {
      return static_cast<int>(static_cast<unsigned>(y) * static_cast<unsigned>(pitch) + static_cast<unsigned>(x) -
                              origin) *
             int{sizeof(Cell)};
    }
  };

  /// The box, as pixels. Its odd pitch spreads rows over the banks.
  struct Staged {
    static constexpr float bias = std::same_as<Cell, uchar4> ? byte_bias : 0;

    int rows;
    int cols;
    SharedTile<Cell, Moved> cells;

    GPUPRIM_HD T operator()(int y, int x) const {
      return mapChannelsTo<T>([](auto channel) { return channel; }, cells.template loadPacket<1>(y, x)[0]);
    }

    GPUPRIM_HD auto biased(int y, int x) const {
      const unsigned word = reinterpret_cast<const Word<4>*>(cells.bytesAt(y, x))->units[0];
      const float4 all{biasedByte(word, 0), biasedByte(word, 1), biasedByte(word, 2), biasedByte(word, 3)};
      return mapChannelsTo<RealPixel<T>>([](float channel) { return channel; }, all);
    }

    template <int N>
    GPUPRIM_HD void storePacket(int y, int x, const Packet<T, N>& run) const {
      const Packet<Cell, N> padded = cellsOf(run);
      GPUPRIM_UNROLL
      for (int i = 0; i < N; ++i)
        cells.from(y, x).storePacket(0, i, makePacket<1>([&](int /*only*/) { return padded[i]; }));
    }
  };

  /// A warp takes four rows of eight runs, whose inputs lie in different banks.
  GPUPRIM_HD static Position placeOf(int thread) {
    constexpr int across = lesser(8, lowestBit(Tiling::threads_per_row));
    constexpr int down = lesser(4, lowestBit(threads / Tiling::threads_per_row));
    return {thread / (Tiling::threads_per_row * down) * down + thread / across % down,
            thread / (across * down) % (Tiling::threads_per_row / across) * across + thread % across};
  }

  /// Rounding keeps the map monotonic, so its extremes are at the corners. Far from the origin, the box is too large.
  GPUPRIM_HD Rect inputsOf(Rect outputs) const {
    const int bottom = outputs.y + outputs.height - 1;
    const int right = outputs.x + alignUp(outputs.width, run_length) - 1;
    const auto extreme = [&](const LinearForm& form, bool most) {
      const float center =
          form((form.perY > 0) == most ? bottom : outputs.y, (form.perX > 0) == most ? right : outputs.x);
      const auto limit = static_cast<float>(max_sample_coordinate);
      const float confined = std::fabs(center) < limit ? center : (most ? limit : -limit) * 2;
      return Straddle<SampleReal<T>>(Coordinate{confined}).first + (most ? Rule::reach + 1 : 1 - Rule::reach);
    };
    const AffineMap& map = warped_.map;
    const int top = extreme(map.toY, false);
    const int left = alignDown(extreme(map.toX, false), run_length);
    return {left, top, alignUp(extreme(map.toX, true), run_length) - left, extreme(map.toY, true) - top};
  }

  WarpPtr<InterPtr<Src, Rule>, AffineMap> warped_;
  Dst dst_;
  int rows_ = 0;
  int pitch_ = 0;
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
