#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/bands.hpp>
#include <gpuprim/grid/detail/edges.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/util/array.hpp>
#include <gpuprim/util/integer.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

/// Numbers an image's packets row by row and gives each block a run of them, so that narrow images fill a block too.
template <class Policy, Readable Src, Images Dst>
class CopyTile {
 public:
  static constexpr int threads = Policy::threads;
  using Shared = NoShared;

  CopyTile(const Src& src, const Dst& dst) : src_(src), dst_(dst), bands_(dst.rows, divideUp(int{dst.cols}, length)) {}

  TileGrid grid() const { return {bands_.blocksPerBand(tile_packets), bands_.count(), countOf(dst_)}; }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& /*shared*/) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const int rows = ragged ? lesser(int{src.rows}, int{dst.rows}) : dst.rows;
    const int cols = ragged ? lesser(int{src.cols}, int{dst.cols}) : dst.cols;
    const int first = block.x * tile_packets;
    const Run run{bands_.perLine(), cols, bands_.firstLine(block.y), first, bands_.places(block.y, rows) - first};
    if (run.packets <= 0) return;
    block.phase([&](int thread) {
      if constexpr (length > 1) {
        if (run.cols >= length && packetsAligned<length>(src) && packetsAligned<length>(dst)) {
          return copyPackets(src, dst, run, thread);
        }
      }
      if constexpr (length > 1 && has_narrow_elements<Src, Dst>) {
        if (run.cols >= 4 * greater(length, unaligned_margin)) return copyUnaligned(src, dst, run, thread);
      }
      copyElements(src, dst, run, thread);
    });
  }

 private:
  using Value = ValueOf<Src>;
  static constexpr int length =
      lesser(packet_length<largest_element_bytes<Src>>, store_length<largest_element_bytes<Dst>>);
  static constexpr bool ragged = Ragged<Src> || Ragged<Dst>;
  static constexpr int per_thread = Policy::packets_per_thread;
  static constexpr int tile_packets = threads * per_thread;

  /// The packets of a band from this block's first on.
  struct Run {
    const FastDivisor& packetsPerRow;
    int cols;
    int top;
    int first;
    int packets;

    /// Where a packet starts. Numbers past the end give the last packet, so that loads need no branch.
    GPUPRIM_HD Position operator[](int packet) const {
      const Division place = packetsPerRow.divide(first + lesser(packet, packets - 1));
      return {top + place.quotient, place.remainder * length};
    }
  };

  template <Source In, Images Out>
  GPUPRIM_HD static void copyPackets(const In& src, const Out& dst, const Run& run, int thread) {
    const int wholeCols = alignDown(run.cols, length);
    Array<Packet<Value, length>, per_thread> loaded;
    GPUPRIM_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      const Position at = run[thread + i * threads];
      loaded[i] = loadPacket<length>(src, at.y, lesser(at.x, wholeCols - length));
    }
    issueLoads();
    GPUPRIM_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      const Position at = run[thread + i * threads];
      if (thread + i * threads < run.packets && at.x < wholeCols) storePacket(dst, at.y, at.x, loaded[i]);
    }
    if (wholeCols != run.cols) copyRowEnds(src, dst, run, thread);
  }

  /// The partial packets at the ends of the run's rows, one element per thread.
  template <Source In, Images Out>
  GPUPRIM_HD static void copyRowEnds(const In& src, const Out& dst, const Run& run, int thread) {
    const int wholeCols = alignDown(run.cols, length);
    const int top = run[0].y + (run[0].x > wholeCols ? 1 : 0);
    const Position last = run[tile_packets - 1];
    const int rowEnds = last.y - top + (last.x >= wholeCols ? 1 : 0);
    GPUPRIM_NO_UNROLL
    for (int i = thread; i < rowEnds * length; i += threads) {
      const int y = top + i / length;
      const int x = wholeCols + i % length;
      if (x < run.cols) store(dst, y, x, src(y, x));
    }
  }

  template <Source In, Images Out>
  GPUPRIM_HD static void copyUnaligned(const In& src, const Out& dst, const Run& run, int thread) {
    const auto gather = [&](Position at) {
      return makePacket<length>([&](int j) { return src(at.y, lesser(at.x + j, run.cols - 1)); });
    };
    // Packets at the edges are loaded from further in, because a branch would make the loads wait for each other.
    constexpr bool in_words = has_narrow_elements<In> && LoadsUnaligned<In, length>;
    const auto clearOf = [&](int x) { return clamp(x, unaligned_margin, run.cols - length - unaligned_margin); };
    Array<Packet<Value, length>, per_thread> loaded;
    GPUPRIM_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      const Position at = run[thread + i * threads];
      loaded[i] = in_words ? loadPacket<length, Aligned::no>(src, at.y, clearOf(at.x)) : gather(at);
    }
    issueLoads();
    GPUPRIM_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      const Position at = run[thread + i * threads];
      if (thread + i * threads >= run.packets || at.x >= run.cols) continue;
      if (in_words && at.x != clearOf(at.x)) loaded[i] = gather(at);
      storeRun(dst, at.y, at.x, loaded[i], run.cols);
    }
  }

  template <Source In, Images Out>
  GPUPRIM_HD static void copyElements(const In& src, const Out& dst, const Run& run, int thread) {
    constexpr int in_flight = lesser(8, lowestBit(per_thread * length));
    const int elements = lesser(run.packets, tile_packets) * length;
    const auto positionOf = [&](int element) {
      const Position packet = run[element / length];
      return Position{packet.y, packet.x + element % length};
    };
    GPUPRIM_NO_UNROLL
    for (int first = thread; first < elements; first += in_flight * threads) {
      Array<Packet<Value, 1>, in_flight> loaded{};
      GPUPRIM_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        const Position at = positionOf(first + i * threads);
        loaded[i].set(0, src(at.y, lesser(at.x, run.cols - 1)));
      }
      issueLoads();
      GPUPRIM_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        const Position at = positionOf(first + i * threads);
        if (first + i * threads < elements && at.x < run.cols) store(dst, at.y, at.x, loaded[i][0]);
      }
    }
  }

  Src src_;
  Dst dst_;
  Bands bands_;
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
