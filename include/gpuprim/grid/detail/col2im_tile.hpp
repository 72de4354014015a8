#pragma once

#include <cstdint>
#include <gpuprim/block/runs.hpp>
#include <gpuprim/grid/detail/bands.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/ptr2d/patches.hpp>
#include <numeric>
#include <utility>

namespace gpuprim::detail {

/// Along one axis, the taps that lie on a pixel: those with `patch * stride + tap * dilation == pixel + padBefore`.
/// From one to the next, the tap rises by `tapStep()` and the patch falls by `patchStep()`.
class CoveringTaps {
 public:
  struct Run {
    int firstTap;
    int firstPatch;
    int count;
  };

  CoveringTaps(const PatchAxis& axis, int patches)
      : axis_(axis),
        lastPatch_(patches - 1),
        common_(std::gcd(axis.stride, axis.dilation)),
        tapStep_(axis.stride / common_.divisor()),
        patchStep_(axis.dilation / common_.divisor()),
        inverse_(inverseModulo(patchStep(), tapStep())) {}

  GPUPRIM_HD int tapStep() const { return tapStep_.divisor(); }
  GPUPRIM_HD int patchStep() const { return patchStep_.divisor(); }

  GPUPRIM_HD Run operator[](int pixel) const {
    const int place = pixel + axis_.padBefore;
    if (axis_.stride == 1 && axis_.dilation == 1) {
      const int patch = lesser(place, lastPatch_);
      return {place - patch, patch, lesser(patch + 1, axis_.kernel - (place - patch))};
    }
    // With the common factor taken out, patch * tapStep + tap * patchStep == reduced.
    const Division reduced = common_.divide(place);
    int tap = tapStep_.divide(reduced.quotient).remainder;
    if (inverse_ > 1) tap = static_cast<int>(std::int64_t{tap} * inverse_ % tapStep());
    if (reduced.remainder != 0 || tap >= axis_.kernel || tap * patchStep() > reduced.quotient) return {};
    const int patch = tapStep_.divide(reduced.quotient - tap * patchStep()).quotient;
    const int skipped = patch > lastPatch_ ? patchStep_.divide(patch - lastPatch_ - 1).quotient + 1 : 0;
    const int steps = lesser(patchStep_.divide(patch).quotient, tapStep_.divide(axis_.kernel - 1 - tap).quotient);
    if (skipped > steps) return {};
    return {tap + skipped * tapStep(), patch - skipped * patchStep(), steps - skipped + 1};
  }

 private:
  /// By Euclid's algorithm, for numbers with no common factor.
  static int inverseModulo(std::int64_t value, std::int64_t modulus) {
    std::int64_t factor = 1;
    std::int64_t next = 0;
    for (std::int64_t rest = modulus; rest != 0;) {
      factor = std::exchange(next, factor - value / rest * next);
      value = std::exchange(rest, value % rest);
    }
    return static_cast<int>((factor + modulus) % modulus);
  }

  PatchAxis axis_;
  int lastPatch_;
  FastDivisor common_;
  FastDivisor tapStep_;
  FastDivisor patchStep_;
  int inverse_;
};

/// A thread sums the taps that lie on one element of the image, always in the same order.
template <class Policy, Readable Src, Images Dst, TensorLayout Layout>
class Col2imTile {
 public:
  static constexpr int threads = Policy::threads;
  using Shared = NoShared;

  Col2imTile(const Src& src, const Dst& dst, Layout layout, const Patches& patches, const ColumnShape& shape)
      : src_(src),
        dst_(dst),
        down_(patches.y, shape.patchRows),
        across_(patches.x, shape.patchCols),
        kernelRows_(patches.y.kernel),
        kernelCols_(patches.x.kernel),
        patchCols_(shape.patchCols),
        channels_(layout.channels),
        rows_(dst.rows),
        runs_(planar ? layout.channels * dst.rows : dst.rows, dst.cols) {}

  TileGrid grid() const { return runs_.grid(countOf(src_)); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const auto& src = itemOf(src_, block.item);
    runs_.forEach(block, [&](int line, int x) {
      if constexpr (planar) {
        const Division row = rows_.divide(line);
        const int firstTap = row.quotient * kernelRows_ * kernelCols_;
        const Sum sum = gather(row.remainder, x, [&](int patch, int tap) { return src(firstTap + tap, patch); });
        store(itemOf(dst_, block.item * channels_.divisor() + row.quotient), row.remainder, x, sum);
      } else {
        const Division pixel = channels_.divide(x);
        const Sum sum = gather(line, pixel.quotient, [&](int patch, int tap) {
          return src(patch, tap * channels_.divisor() + pixel.remainder);
        });
        store(itemOf(dst_, block.item), line, x, sum);
      }
    });
  }

 private:
  static constexpr bool planar = std::same_as<Layout, Nchw>;
  static constexpr int side = Policy::taps_in_flight;
  using Sum = RealPixel<ValueOf<Src>>;

  /// The taps are loaded in squares of `side`, and summed along each row first.
  template <std::invocable<int, int> Load>
  GPUPRIM_HD Sum gather(int y, int x, const Load& load) const {
    const CoveringTaps::Run ys = down_[y];
    const CoveringTaps::Run xs = across_[x];
    Sum sum{};
    GPUPRIM_NO_UNROLL
    for (int top = 0; top < ys.count; top += side) {
      Array<Sum, side> rowSums{};
      GPUPRIM_NO_UNROLL
      for (int left = 0; left < xs.count; left += side) {
        const auto loaded = loadAll<side * side>([&](int n) {
          const int i = lesser(top + n / side, ys.count - 1);
          const int j = lesser(left + n % side, xs.count - 1);
          return saturate_cast<Sum>(
              load((ys.firstPatch - i * down_.patchStep()) * patchCols_ + xs.firstPatch - j * across_.patchStep(),
                   (ys.firstTap + i * down_.tapStep()) * kernelCols_ + xs.firstTap + j * across_.tapStep()));
        });
        GPUPRIM_UNROLL
        for (int n = 0; n < side * side; ++n) addIf(left + n % side < xs.count, rowSums[n / side], loaded[n]);
      }
      GPUPRIM_UNROLL
      for (int i = 0; i < side; ++i) addIf(top + i < ys.count, sum, rowSums[i]);
    }
    return sum;
  }

  GPUPRIM_HD static void addIf(bool valid, Sum& sum, const Sum& addend) {
    sum = mapChannels([valid](auto a, auto b) { return a + (valid ? b : 0); }, sum, addend);
  }

  Src src_;
  Dst dst_;
  CoveringTaps down_;
  CoveringTaps across_;
  int kernelRows_;
  int kernelCols_;
  int patchCols_;
  FastDivisor channels_;
  FastDivisor rows_;
  Bands<threads> runs_;
};

}  // namespace gpuprim::detail
