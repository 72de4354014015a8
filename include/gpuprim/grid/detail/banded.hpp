// What the filters on the matrix units share. A line of taps is a banded matrix, and a byte is exact as a half. A float
// travels in Parts halves: one, or two of which the second holds what the first rounded away.
#pragma once

#include <cmath>
#include <gpuprim/block/matrix.hpp>
#include <gpuprim/grid/detail/correlate.hpp>

namespace gpuprim::detail {

/// Results are made in squares of this side, and a step of a product takes as many inputs.
inline constexpr int matrix_side = 16;

/// Two floats as a word of two halves for each part.
template <int Parts>
GPUPRIM_HD Array<unsigned, Parts> splitPair(float first, float second) {
  Array<unsigned, Parts> parts{{packHalves(first, second)}};
  if constexpr (Parts == 2) {
    const float2 kept = unpackHalves(parts[0]);
    parts[1] = packHalves(first - kept.x, second - kept.y);
  }
  return parts;
}

/// Taps for the two results of a lane: for each part, the pair that weighs two inputs for the first and for the second.
template <int Parts>
using BandEntry = Array<Word<8>, Parts>;

/// Entries in shared memory. Whichever words a factor is made of should be all that one load brings, or the GPU would
/// spend an instruction on moving each into place.
struct BandTable {
  Word<8>* words;
  int perEntry;
  int perPart;

  GPUPRIM_HD Word<8>& operator()(int entry, int part) const { return words[entry * perEntry + part * perPart]; }
  GPUPRIM_HD BandTable from(int entry) const { return {words + entry * perEntry, perEntry, perPart}; }
};

/// The exponent of the power of two that brings `magnitude` just below 1.
GPUPRIM_HD int exponentToUnit(float magnitude) {
  return clamp(126 - static_cast<int>(__builtin_bit_cast(unsigned, magnitude) >> 23), -126, 100);
}

/// For the exponents of normal floats.
GPUPRIM_HD float powerOfTwo(int exponent) { return __builtin_bit_cast(float, (exponent + 127) << 23); }

/// Taps with the power of two that brings the sum of their magnitudes just below 1, so that any taps suit halves.
template <class Taps>
class ScaledTaps {
 public:
  Taps taps;

  explicit ScaledTaps(const Taps& given) : taps(given) {
    if constexpr (!in_memory) exponent_ = exponentToUnit(magnitudes(0, 1));
  }

  /// For taps in memory, this is a phase that uses `room`.
  template <int Threads>
  GPUPRIM_HD int exponent([[maybe_unused]] const ThreadBlock<Threads>& block, [[maybe_unused]] int& room) const {
    if constexpr (in_memory) {
      eachWarp(block, [&](const Warp& warp) {
        if (warp.index != 0) return;
        PerLane<float> sums{};
        warp.eachLane([&](int lane) { sums[lane] = magnitudes(lane, warp_size); });
        for (int distance = 1; distance < warp_size; distance *= 2) {
          const auto others = warp.shift(sums, distance);
          warp.eachLane([&](int lane) { sums[lane] += others[lane]; });
        }
        warp.eachLane([&](int lane) {
          if (lane == 0) room = exponentToUnit(sums[lane]);
        });
      });
      return room;
    } else {
      return exponent_;
    }
  }

  /// Taps `k` and `k - apart`, and the next of each, of the line of `count` that starts at tap `first`, times `scale`.
  /// Past its ends they are 0.
  template <int Parts>
  GPUPRIM_HD BandEntry<Parts> entryAt(int first, int count, int k, int apart, float scale) const {
    const auto tap = [&](int i) { return inRange(i, count) ? taps.values[first + i] * scale : 0.F; };
    const auto own = splitPair<Parts>(tap(k), tap(k + 1));
    const auto other = splitPair<Parts>(tap(k - apart), tap(k - apart + 1));
    BandEntry<Parts> entry;
    GPUPRIM_UNROLL
    for (int part = 0; part < Parts; ++part) entry[part] = {{own[part], other[part]}};
    return entry;
  }

 private:
  static constexpr bool in_memory = std::is_pointer_v<decltype(Taps::values)>;

  GPUPRIM_HD float magnitudes(int first, int step) const {
    float sum = 0;
    for (int k = first; k < taps.y.count * taps.x.count; k += step) sum += std::fabs(taps.values[k]);
    return sum;
  }

  int exponent_ = 0;
};

/// The staging of bytes, their way into factors, and the way of sums out. A warp walks down a strip of the tile. For
/// each square of each channel, which is a plane, a lane has 4 neighbouring pixels of rows `lane / 4` and 8 below.
template <Pixel T, int Parts>
struct MatrixTiling {
  static constexpr int warps = 4;
  static constexpr int threads = warps * warp_size;
  static constexpr int channels = channel_count<T>;
  static constexpr int squares = channels == 1 ? 2 : 1;
  static constexpr int planes = squares * channels;
  static constexpr int strip_cols = squares * matrix_side;
  static constexpr int tile_cols = warps * strip_cols;

  /// The bits of a byte make a subnormal half, 2^-24 of its value. That is quick, but the units add those coarsely.
  static constexpr int pixel_exponent = Parts == 1 ? -24 : 0;
  /// For taps that meet pixels: as large as keeps them, and their sums, finite as halves.
  static constexpr int tap_exponent = Parts == 1 ? 15 : 8;

  using Band = Array<PerLane<LeftFactor>, Parts>;
  using Pixels = Array<PerLane<RightFactor>, channels>;
  /// `[plane][i]` has pixels `2 * i` and the next of each lane's four.
  using Sums = Array<Array<PerLane<MatrixSum>, 2>, planes>;
  using Staging = WideStage<T, matrix_side>;

  /// Inputs start at whole runs of 4 pixels, so this many before the first result.
  GPUPRIM_HD static constexpr int leadOf(int anchor) { return alignUp(anchor, 4); }

  /// How many more inputs than results there are along a row.
  template <class A>
  GPUPRIM_HD static constexpr int haloAcross(const A& axis) {
    return leadOf(axis.anchor) + axis.count - 1 - axis.anchor;
  }

  GPUPRIM_HD static constexpr int stepsFor(int halo) { return 1 + divideUp(halo, matrix_side); }

  /// Entry `i` of a table is for inputs `i - matrix_side` and the next, from result 0.
  GPUPRIM_HD static constexpr int tableSize(int steps) { return (steps + 1) * matrix_side; }

  /// The pitch at which no two lanes meet in a bank, with room for any anchor.
  GPUPRIM_HD static constexpr int pitchFor(int steps) {
    return oddPitch((tile_cols + steps * matrix_side) * channels, lowestBit(channels) * widest_access);
  }

  /// How far a lane's second result, and its second pair of inputs, lie from the first: along a row, and down a column.
  static constexpr int apart_across = 2;
  static constexpr int apart_down = 8;

  /// The step of a banded matrix whose entries start at `table`. It takes Depth inputs.
  template <int Apart, int Depth = matrix_side>
  GPUPRIM_HD static Band bandAt(const Warp& warp, BandTable table) {
    Band band;
    warp.lanes.each<warp_size>([&](int lane) {
      const int input = lane % 4 * (Apart == apart_down ? 2 : Depth / 4);
      const int result = Apart == apart_down ? lane / 4 : lane / 8 * 4 + lane / 4 % 2;
      const BandTable own = table.from(matrix_side + input - result);
      GPUPRIM_UNROLL
      for (int part = 0; part < Parts; ++part) {
        const Word<8> first = own(0, part);
        const Word<8> second = own(Apart, part);
        band[part][lane] = {{first.units[0], first.units[1], second.units[0], second.units[1]}};
      }
    });
    return band;
  }

  /// The 8 rows of Depth pixels from (y, x), with a row in each column of the factor.
  template <int Depth = matrix_side>
  GPUPRIM_HD static Pixels pixelsAt(const Warp& warp, const SharedTile<T>& staged, int y, int x) {
    constexpr int length = Depth / 4;
    Pixels pixels{};
    warp.lanes.each<warp_size>([&](int lane) {
      const auto run = staged.template loadPacket<length>(y + lane / 4, x + lane % 4 * length);
      const auto words = __builtin_bit_cast(Packet<unsigned, length * channels / 4>, run);
      GPUPRIM_UNROLL
      for (int i = 0; i < length / 2 * channels; ++i) {
        const int byte = i / channels * 2 * channels + i % channels;
        pixels[i % channels][lane].words[i / channels] = halvesOf(words, byte, byte + channels);
      }
    });
    return pixels;
  }

  /// Runs of 1 or 3 words would reach memory in parts of sectors, so whole squares of those pass through shared memory.
  static constexpr int regroup_pitch = 48;
  template <class Dst>
  static constexpr bool regroups =
      channels % 2 == 1 && InMemory<ItemOf<Dst>> && element_bytes_of<ItemOf<Dst>> == sizeof(T);
  template <class Dst>
  static constexpr int regroup_bytes = regroups<Dst> ? matrix_side * regroup_pitch : 0;

  /// Stores `scale` times the sums of the squares from (y, x). `room` is the warp's own.
  template <Images Dst>
  GPUPRIM_HD static void store(const Warp& warp, const Dst& dst, int y, int x, const Sums& sums, float scale,
                               [[maybe_unused]] std::byte* room) {
    using Sum = MakeVec<float, channels>;
    const auto eachRun = [&](const auto& use) {
      warp.eachLane([&](int lane) {
        GPUPRIM_UNROLL
        for (int run = 0; run < 2 * squares; ++run) {
          const auto values = makePacket<4 * channels>([&](int i) {
            const int pixel = i / channels;
            return sums[run / 2 * channels + i % channels][pixel / 2][lane].values[run % 2 * 2 + pixel % 2] * scale;
          });
          use(lane / 4 + run % 2 * 8, lane % 4 * 4 + run / 2 * matrix_side, __builtin_bit_cast(Packet<Sum, 4>, values));
        }
      });
    };
    if constexpr (regroups<Dst>) {
      const SharedTile<typename Dst::value_type> square(matrix_side, strip_cols, room, {regroup_pitch});
      eachRun([&](int row, int col, const auto& run) { detail::storePacket(square, row, col, run); });
      warp.eachLane([&](int lane) { storeRegrouped(dst, y, x, square, lane); });
    } else {
      eachRun([&](int row, int col, const auto& run) { writeRun(dst, y + row, x + col, run); });
    }
  }

  static std::int64_t tilesOf(Extent result, int tileRows) {
    return std::int64_t{divideUp(result.cols, tile_cols)} * result.count * divideUp(result.rows, tileRows);
  }

  /// Tall tiles repeat the least halo, but a small image needs short ones to fill the GPU.
  static int tileRowsFor(Extent result, int most) {
    while (most > matrix_side && tilesOf(result, most) < 3 * multiprocessors) most -= matrix_side;
    return alignUp(divideUp(result.rows, divideUp(result.rows, most)), matrix_side);
  }

 private:
  template <Images Dst, class Out>
  GPUPRIM_HD static void storeRegrouped(const Dst& dst, int y, int x, const SharedTile<Out>& square, int lane) {
    const int rows = lesser(matrix_side, dst.rows - y);
    if (x <= dst.cols - strip_cols && packetsAligned<matrix_side>(dst)) {
      using Piece = Word<widest_access>;
      GPUPRIM_UNROLL
      for (int done = 0; done < matrix_side * planes; done += warp_size) {
        const int row = (done + lane) / planes;
        const int piece = (done + lane) % planes;
        if (row >= rows) return;
        reinterpret_cast<Piece*>(&dst(y + row, x))[piece] = reinterpret_cast<const Piece*>(&square(row, 0))[piece];
      }
      return;
    }
    GPUPRIM_NO_UNROLL
    for (int byte = lane; byte < lesser(strip_cols, dst.cols - x) * channels; byte += warp_size) {
      std::byte* to = reinterpret_cast<std::byte*>(&dst(y, x)) + byte;
      GPUPRIM_UNROLL_BY(4)
      for (int row = 0; row < rows; ++row) to[static_cast<unsigned>(row) * dst.step] = square.bytesAt(row, 0)[byte];
    }
  }

  template <int Count>
  GPUPRIM_HD static unsigned halvesOf(const Packet<unsigned, Count>& words, int first, int second) {
#if defined(__CUDA_ARCH__)
    constexpr unsigned bias = Parts == 1 ? 0 : 0x64006400;  // 1024, whose last bit is worth 1
    unsigned both;
    if constexpr (channels == 4) {
      // Two channels share the first step.
      const unsigned pairs = __byte_perm(words[first / 4], words[second / 4], first % 4 < 2 ? 0x5410 : 0x7632);
      both = __byte_perm(pairs, bias, 0x5250 + first % 2 * 0x101);
    } else if (first / 4 == second / 4) {
      both = __byte_perm(words[first / 4], bias, 0x5050 + first % 4 + (second % 4 << 8));
    } else {
      both =
          (__byte_perm(words[first / 4], words[second / 4], 0x400 + first % 4 + (second % 4 << 8)) & 0xFF00FF) | bias;
    }
    if constexpr (Parts == 1) return both;
    unsigned halves;
    asm("sub.f16x2 %0, %1, %2;" : "=r"(halves) : "r"(both), "r"(bias));
    return halves;
#else
    const auto byteAt = [&](int i) { return words[i / 4] >> i % 4 * 8 & 0xFFU; };
    if constexpr (Parts == 1) return byteAt(first) | byteAt(second) << 16;
    return packHalves(static_cast<float>(byteAt(first)), static_cast<float>(byteAt(second)));
#endif
  }
};

}  // namespace gpuprim::detail
