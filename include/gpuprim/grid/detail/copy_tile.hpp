#pragma once

#include <gpuprim/block/runs.hpp>
#include <gpuprim/grid/detail/bands.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>

namespace gpuprim::detail {

/// Gives each block a share of the image's runs. It moves them as packets, except near the ends of rows.
template <class Policy, Readable Src, Images Dst>
class CopyTile {
 public:
  static constexpr int threads = Policy::threads;
  using Shared = NoShared;

  CopyTile(const Src& src, const Dst& dst) : src_(src), dst_(dst), runs_(dst.rows, divideUp(int{dst.cols}, length)) {}

  TileGrid grid() const { return runs_.grid(countOf(dst_)); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const int cols = ragged ? lesser(int{src.cols}, int{dst.cols}) : dst.cols;
    const Share share = runs_.shareOf(block, ragged ? lesser(int{src.rows}, int{dst.rows}) : dst.rows);
    if (share.count <= 0) return;
    block.phase([&](int thread) {
      if constexpr (length > 1) {
        const auto inPackets = [&](auto runs) {
          if (runs.end(cols) <= runs.begin) return false;
          copyPackets(runs, src, dst, share, cols, thread);
          return true;
        };
        if (tryPackets<length, Src, Dst>(packetsAligned<length>(src) && packetsAligned<length>(dst), inPackets)) return;
      }
      copyElements(src, dst, share, cols, thread);
    });
  }

 private:
  /// Three channels that are made of single bytes would be loaded a mere word at a time.
  static constexpr bool expands = largest_element_bytes<Src> < 3 && largest_element_bytes<Dst> == 3;
  static constexpr int length =
      lesser(packet_length<largest_element_bytes<Src>>, store_length<largest_element_bytes<Dst>>*(expands ? 2 : 1));
  static constexpr bool ragged = Ragged<Src> || Ragged<Dst>;
  static constexpr int per_thread = Policy::packets_per_thread;
  using Share = typename Bands<threads * per_thread>::Share;

  template <class Way, Source In, Images Out>
  GPUPRIM_HD static void copyPackets(Way runs, const In& src, const Out& dst, const Share& share, int cols,
                                     int thread) {
    const auto placeOf = [&](int i) { return share[lesser(thread + i * threads, share.count - 1)]; };
    const auto nearest = [&](int x) {
      return lesser(Way::begin > 0 ? greater(x, Way::begin) : x, Way::end(cols) - length);
    };
    const auto loaded =
        loadAll<per_thread>([&](int i) { return Way::load(src, placeOf(i).y, nearest(placeOf(i).x * length)); });
    if (Way::end(cols) != cols) copyRowEnds(runs, src, dst, share, cols, thread);
    GPUPRIM_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      const int x = placeOf(i).x * length;
      if (thread + i * threads < share.count && x == nearest(x)) Way::store(dst, placeOf(i).y, x, loaded[i]);
    }
  }

  /// The runs of the share that packets cannot reach, one element per thread.
  template <class Way, Source In, Images Out>
  GPUPRIM_HD static void copyRowEnds(Way /*runs*/, const In& src, const Out& dst, const Share& share, int cols,
                                     int thread) {
    constexpr int per_row = Way::begin + Way::margin + length;
    const Position first = share[0];
    const Position last = share[share.count - 1];
    GPUPRIM_NO_UNROLL
    for (int i = thread; i < (last.y - first.y + 1) * per_row; i += threads) {
      const int y = first.y + i / per_row;
      const int x = i % per_row + (i % per_row < Way::begin ? 0 : Way::end(cols) - Way::begin);
      const bool own = (y > first.y || x / length >= first.x) && (y < last.y || x / length <= last.x);
      if (own && x < cols) store(dst, y, x, detail::load(src, y, x));
    }
  }

  template <Source In, Images Out>
  GPUPRIM_HD static void copyElements(const In& src, const Out& dst, const Share& share, int cols, int thread) {
    const auto placeOf = [&](int i) {
      return Position{share[i / length].y, share[i / length].x * length + i % length};
    };
    forEachLoaded<lesser(8, lowestBit(per_thread * length))>(
        thread, threads, share.count * length,
        [&](int i) { return Singles::load(src, placeOf(i).y, lesser(placeOf(i).x, cols - 1)); },
        [&](int i, const auto& element) {
          if (placeOf(i).x < cols) store(dst, placeOf(i).y, placeOf(i).x, element[0]);
        });
  }

  Src src_;
  Dst dst_;
  Bands<threads * per_thread> runs_;
};

}  // namespace gpuprim::detail
