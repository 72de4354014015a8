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
  using Shared = SharedBytes;

  WarpTile(const WarpPtr<InterPtr<Src, Rule>, AffineMap>& warped, const Dst& dst) : warped_(warped), dst_(dst) {
    const auto spanOf = [](const LinearForm& form) {
      return std::fabs(double{form.perX}) * Tiling::tile_cols + std::fabs(double{form.perY}) * Tiling::tile_rows +
             2 * Rule::reach + 2;
    };
    const double rows = spanOf(warped.map.toY);
    const double cols = spanOf(warped.map.toX) + 2 * run_length;
    // Under a map that shrinks much, most of a box would go unused.
    if (rows * (cols + 1) * sizeof(Cell) > max_shared_bytes) return;
    rows_ = static_cast<int>(rows);
    pitch_ = static_cast<int>(cols) | 1;
  }

  TileGrid grid() const { return Tiling::gridOver(extentOf(dst_)); }
  int sharedBytes() const { return rows_ * pitch_ * int{sizeof(Cell)}; }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& shared) const {
    const auto& warped = itemOf(warped_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const Rect outputs = Tiling::outputsOf(block, dst);
    const Rect box = inputsOf(outputs);
    if (outputs.width <= 0 || outputs.height <= 0) return;
    if (box.height > rows_ || box.width > pitch_) {
      return block.phase([&](int thread) {
        GPUPRIM_NO_UNROLL
        for (int i = thread; i < outputs.height * Tiling::tile_cols; i += Tiling::threads) {
          const Position at{outputs.y + i / Tiling::tile_cols, outputs.x + i % Tiling::tile_cols};
          if (at.x < dst.cols) store(dst, at.y, at.x, warped(at.y, at.x));
        }
      });
    }

    const Staged staged{box.height, box.width, shared.data(), pitch_, Staged::offsetOf(box.y, box.x, pitch_)};
    block.phase([&](int thread) { stageBox(warped.sampler.source, box, staged, thread); });
    block.phase([&](int thread) {
      const Position first = placeOf(thread);
      const int x = outputs.x + first.x * run_length;
      if (x >= dst.cols) return;
      GPUPRIM_UNROLL
      for (int round = 0; round < Tiling::thread_rows; ++round) {
        const int row = first.y + round * (Tiling::threads / Tiling::threads_per_row);
        if (row >= outputs.height) return;
        // The box holds the inputs of whole runs, also at the right edge.
        ThreadSums<ValueOf<decltype(warped_)>, 1> results;
        GPUPRIM_UNROLL
        for (int i = 0; i < run_length; ++i) {
          const SampleBox at = warped.map(outputs.y + row, x + i);
          results[0][i] = Rule::blend(staged, at.y, at.x);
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
  GPUPRIM_HD static auto cellsOf(const Packet<T, run_length>& run) {
    if constexpr (sizeof(T) == 3) {
      const auto words = __builtin_bit_cast(Packet<unsigned, 3>, run);
      return Array<unsigned, run_length>{
          {words[0], words[0] >> 24 | words[1] << 8, words[1] >> 16 | words[2] << 16, words[2] >> 8}};
    } else if constexpr (channel_count<T> == 3) {
      return makePacket<run_length>([&](int i) { return Cell{run[i].x, run[i].y, run[i].z, {}}; });
    } else {
      return run;
    }
  }

  /// The box, at the source's coordinates. Its odd pitch spreads rows over the banks.
  struct Staged {
    static constexpr float bias = std::same_as<Cell, uchar4> ? byte_bias : 0;

    int rows;
    int cols;
    std::byte* cells;
    int pitch;
    int origin;

    GPUPRIM_HD T operator()(int y, int x) const {
      return mapChannelsTo<T>([](auto channel) { return channel; }, loadShared<Cell, 1>(cells, indexOf(y, x))[0]);
    }

    GPUPRIM_HD auto biased(int y, int x) const {
      const unsigned word = loadShared<unsigned, 1>(cells, indexOf(y, x))[0];
      const float4 all{biasedByte(word, 0), biasedByte(word, 1), biasedByte(word, 2), biasedByte(word, 3)};
      return mapChannelsTo<RealPixel<T>>([](float channel) { return channel; }, all);
    }

    GPUPRIM_HD void set(int y, int x, const Packet<T, run_length>& run) const {
      const auto padded = cellsOf(run);
      std::byte* first = cells + indexOf(y, x) * int{sizeof(Cell)};
      GPUPRIM_UNROLL
      for (int i = 0; i < run_length; ++i)
        storeShared(first, i, makePacket<1>([&](int /*only*/) { return padded[i]; }));
    }

    // Unsigned, because only the sum is small.
    GPUPRIM_HD static int offsetOf(int y, int x, int pitch, int origin = 0) {
      return static_cast<int>(static_cast<unsigned>(y) * static_cast<unsigned>(pitch) + static_cast<unsigned>(x) -
                              static_cast<unsigned>(origin));
    }
    GPUPRIM_HD int indexOf(int y, int x) const { return offsetOf(y, x, pitch, origin); }
  };

  /// A warp takes four rows of eight runs, whose inputs lie in different banks.
  GPUPRIM_HD static Position placeOf(int thread) {
    constexpr int across = lesser(8, lowestBit(Tiling::threads_per_row));
    constexpr int down = lesser(4, lowestBit(Tiling::threads / Tiling::threads_per_row));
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
      const auto far = static_cast<float>(max_sample_coordinate);
      const float confined = std::fabs(center) < far ? center : (most ? far : -far) * 2;
      return Straddle<SampleReal<T>>(confined).first + (most ? Rule::reach + 1 : 1 - Rule::reach);
    };
    const AffineMap& map = warped_.map;
    const int top = extreme(map.toY, false);
    const int left = alignDown(extreme(map.toX, false), run_length);
    return {left, top, alignUp(extreme(map.toX, true), run_length) - left, extreme(map.toY, true) - top};
  }

  template <Source In>
  GPUPRIM_HD static void stageBox(const In& src, Rect box, const Staged& staged, int thread) {
    const bool rowsInside = box.y >= 0 && box.y + box.height <= src.rows;
    forEachColumn<Tiling::threads>(thread, box.width / run_length, [&](int column, int firstRow, int rowStep) {
      const int x = box.x + column * run_length;
      const auto put = [&](int row, const Packet<T, run_length>& run) { staged.set(box.y + row, x, run); };
      if (rowsInside && hasPacketAt<run_length>(src, x)) {
        constexpr int in_flight = sizeof(T) <= 4 ? 4 : 2;
        const auto aligned = [&](int row) { return loadPacket<run_length>(src, box.y + row, x); };
        const auto unaligned = [&](int row) { return loadPacket<run_length, Aligned::no>(src, box.y + row, x); };
        if (packetsAligned<run_length>(src)) return moveRows<in_flight>(firstRow, rowStep, box.height, aligned, put);
        return moveRows<in_flight>(firstRow, rowStep, box.height, unaligned, put);
      }
      const auto loadAnywhere = [&](int row) {
        return makePacket<run_length>([&](int i) { return src(box.y + row, x + i); });
      };
      moveRows<(sizeof(T) <= 4 && channel_count<T> != 3 ? 4 : 2)>(firstRow, rowStep, box.height, loadAnywhere, put);
    });
  }

  WarpPtr<InterPtr<Src, Rule>, AffineMap> warped_;
  Dst dst_;
  int rows_ = 0;
  int pitch_ = 0;
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
