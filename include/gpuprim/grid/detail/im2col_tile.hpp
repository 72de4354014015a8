#pragma once

#include <gpuprim/block/runs.hpp>
#include <gpuprim/grid/detail/bands.hpp>
#include <gpuprim/ptr2d/im2col.hpp>

namespace gpuprim::detail {

/// Planar im2col. A thread takes a few neighbouring patches of one channel through some rows of their taps, so that it
/// finds their corners once, and the L1 cache serves most reads of a pixel.
template <class Policy, Bordered Src, Images Dst>
class Im2colTile {
 public:
  static constexpr int threads = Policy::threads;
  using Shared = NoShared;

  Im2colTile(const Im2colPtr<Src, Nchw>& columns, const Dst& dst)
      : src_(columns.inner),
        dst_(dst),
        index_(columns.index),
        pieces_(divideUp(index_.patches.y.kernel, Policy::kernel_rows)),
        runs_(index_.channels * pieces_.divisor(), divideUp(int{dst.cols}, length)) {}

  TileGrid grid() const { return runs_.grid(countOf(dst_)); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const auto& dst = itemOf(dst_, block.item);
    runs_.forEach(block, [&](int line, int run) {
      const auto [channel, piece] = pieces_.divide(line);
      const int top = piece * Policy::kernel_rows;
      const auto& plane = itemOf(src_, block.item * index_.channels + channel);
      const int first = run * length;
      const int firstRow = channel * index_.run.divisor();
      writeColumn<length>(dst, first, dst.cols, [&](const auto& write) {
        copyTaps(plane, first, top, [&](int tap, const Values& values) { write(firstRow + tap, values); });
      });
    });
  }

 private:
  static constexpr int length = clamp(Policy::store_bytes / int{std::bit_floor(largest_element_bytes<Dst>)}, 1, 4);
  using Values = Packet<ValueOf<Src>, length>;

  template <Source Plane, std::invocable<int, Values> Put>
  GPUPRIM_HD void copyTaps(const Plane& plane, int firstPatch, int top, const Put& put) const {
    const auto cornerOf = [&](int p) { return index_.cornerOf(lesser(firstPatch + p, dst_.cols - 1)); };
    if constexpr (element_bytes_of<Plane> == 1 && length > 1) {
      const Position first = cornerOf(0);
      if (isRun(plane, first, cornerOf(length - 1))) {
        return eachTap(top, put, [&](int dy, int dx) {
          return loadPacket<length, Aligned::no>(plane, first.y + dy, first.x + dx);
        });
      }
    }
    const auto corners = makeArray<length>(cornerOf);
    eachTap(top, put, [&](int dy, int dx) {
      return makePacket<length>([&](int p) { return plane(corners[p].y + dy, corners[p].x + dx); });
    });
  }

  /// Whether each tap of the patches from `first` to `last` is a run of pixels that a packet can load. In short rows,
  /// every warp would have threads of both kinds, and take both ways.
  template <Source Plane>
  GPUPRIM_HD bool isRun(const Plane& plane, Position first, Position last) const {
    const auto reachOf = [](const PatchAxis& axis) { return (axis.kernel - 1) * axis.dilation; };
    return plane.cols >= 2 * warp_size * length && index_.patches.x.stride == 1 && last.y == first.y &&
           last.x - first.x == length - 1 && first.y >= 0 && first.y < plane.rows - reachOf(index_.patches.y) &&
           first.x >= unaligned_margin && last.x < plane.cols - unaligned_margin - reachOf(index_.patches.x);
  }

  template <std::invocable<int, Values> Put, std::invocable<int, int> TapAt>
  GPUPRIM_HD void eachTap(int top, const Put& put, const TapAt& tapAt) const {
    const PatchAxis& down = index_.patches.y;
    const PatchAxis& across = index_.patches.x;
    GPUPRIM_NO_UNROLL
    for (int i = top; i < lesser(top + Policy::kernel_rows, down.kernel); ++i) {
      forEachLoaded<Policy::taps_in_flight>(
          0, 1, across.kernel, [&](int j) { return tapAt(i * down.dilation, j * across.dilation); },
          [&](int j, const Values& values) { put(i * across.kernel + j, values); });
    }
  }

  Src src_;
  Dst dst_;
  PatchIndex index_;
  /// Of a kernel, with `kernel_rows` rows each.
  FastDivisor pieces_;
  Bands<threads> runs_;
};

}  // namespace gpuprim::detail
