#pragma once

#include <gpuprim/grid/detail/copy_tile.hpp>

namespace gpuprim::detail {

/// Copies a batch whose images are too small to fill a block each. Their runs are numbered through the whole batch, and
/// each thread moves one.
template <Readable Src, Images Dst>
class SmallCopyTile {
 public:
  static constexpr int threads = 256;
  using Shared = NoShared;

  SmallCopyTile(const Src& src, const Dst& dst)
      : src_(src),
        dst_(dst),
        perRow_(divideUp(int{dst.cols}, length)),
        runs_(dst.count, dst.rows * perRow_.divisor()) {}

  TileGrid grid() const { return runs_.grid(1); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    runs_.forEach(block, [&](int item, int run) {
      const Division at = perRow_.divide(run);
      const int x = at.remainder * length;
      const auto& src = itemOf(src_, item);
      Packet<ValueOf<Src>, length> values;
      readColumn<length, false>(src, x, [&](auto runs) { values = runs.load(src, at.quotient, x); });
      writeRun(itemOf(dst_, item), at.quotient, x, values);
    });
  }

 private:
  /// Short, so that short rows are aligned for it.
  static constexpr int length = BlendsInLoop<Src> ? 1 : lesser(packet_length<largest_element_bytes<Src, Dst>>, 4);

  Src src_;
  Dst dst_;
  FastDivisor perRow_;
  Bands<threads> runs_;
};

/// Up to here, sharing blocks is faster than most bodies.
inline constexpr int small_image_pixels = 2048;
/// Up to here, it is faster even than the bodies that stage what they sample.
inline constexpr int tiny_image_pixels = 256;

/// Runs a SmallCopyTile if `dst` is a batch of images of up to MostPixels, and returns whether it is.
template <int MostPixels = small_image_pixels, Readable Src, Images Dst, Executor Exec>
bool launchIfSmall([[maybe_unused]] const char* function, [[maybe_unused]] const Src& src,
                   [[maybe_unused]] const Dst& dst, [[maybe_unused]] const Exec& executor) {
  if constexpr (Batch<Dst> && !Ragged<Src> && !Ragged<Dst>) {
    if (std::int64_t{dst.rows} * dst.cols > MostPixels) return false;
    launch(function, SmallCopyTile<Src, Dst>(src, dst), executor);
    return true;
  } else {
    return false;
  }
}

/// Stores each value of `src` by itself.
template <class Policy, Readable Src, Images Dst, Executor Exec>
void launchCopy(const char* function, const Src& src, const Dst& dst, const Exec& executor) {
  if (!launchIfSmall(function, src, dst, executor)) launch(function, CopyTile<Policy, Src, Dst>(src, dst), executor);
}

}  // namespace gpuprim::detail
