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
    const PatchAxis& down = index_.patches.y;
    const PatchAxis& across = index_.patches.x;
    Array<Position, length> corners;
    GPUPRIM_UNROLL
    for (int p = 0; p < length; ++p) corners[p] = index_.cornerOf(lesser(firstPatch + p, dst_.cols - 1));

    GPUPRIM_NO_UNROLL
    for (int i = top; i < lesser(top + Policy::kernel_rows, down.kernel); ++i) {
      const auto tapOf = [&](int j) {
        return makePacket<length>(
            [&](int p) { return plane(corners[p].y + i * down.dilation, corners[p].x + j * across.dilation); });
      };
      forEachLoaded<Policy::taps_in_flight>(0, 1, across.kernel, tapOf,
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
