// Small Fourier transforms from any source to any sink, with nothing to link. fft/ has plans for all other sizes.
#pragma once

#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/fft_tile.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/ptr2d/batch.hpp>

namespace gpuprim {

/// A thread takes `values_per_thread` pixels, so a block takes several small images. A large one gives each thread
/// more.
template <int BlockSize, int ValuesPerThread>
struct FftPolicy {
  static_assert(std::has_single_bit(unsigned{BlockSize}) && BlockSize >= 32 && BlockSize <= detail::max_block_threads,
                "gpuprim: choose a power of two from 32 to 1024 as block_size");
  static_assert(std::has_single_bit(unsigned{ValuesPerThread}) && ValuesPerThread <= 64,
                "gpuprim: choose a power of two up to 64 as values_per_thread");
  static_assert(BlockSize * ValuesPerThread <= 4096,
                "gpuprim: a block holds block_size * values_per_thread pixels; lower one until that is at most 4096");

  static constexpr int block_size = BlockSize;
  static constexpr int values_per_thread = ValuesPerThread;
};

/// Stands for FftTuning of the type that the transform computes in.
struct DefaultFftPolicy {};
GPUPRIM_POLICY_FAMILY(FftPolicy, DefaultFftPolicy, block_size, values_per_thread);

template <class Real>
struct FftTuning {
  static constexpr int block_size = 128;
  static constexpr int values_per_thread = 16;
};

/// Whether gridFft and gridInverseFft take real images of this size: each side is 8, 16, 32 or 64.
constexpr bool isSmallFft(int rows, int cols) {
  const auto fits = [](int side) {
    return side >= detail::shortest_fft && side <= detail::longest_fft && detail::lowestBit(side) == side;
  };
  return fits(rows) && fits(cols);
}

namespace detail {

template <class Policy, FftWay Direction, Readable Src, Images Dst, Executor Exec>
void fft(const char* function, const Src& src, const Dst& dst, const Exec& executor) {
  using Body = FftTile<Policy, Direction, Src, Dst>;
  constexpr bool forward = Direction == FftWay::forward;
  const Extent images{src.rows, forward ? src.cols : dst.cols, countOf(src)};
  const int spectrumCols = images.cols / 2 + 1;
  if (!isSmallFft(images.rows, images.cols)) {
    refuse(function, "the real image is ", images.rows, "x", images.cols,
           ", but each side must be 8, 16, 32 or 64; the plans of gpuprim/fft take any size");
  }
  if (!forward && src.cols != spectrumCols) {
    refuse(function, "src has ", src.cols, " columns, but the spectrum of dst's ", images.cols, " has ", spectrumCols);
  }
  using Value = std::conditional_t<forward, typename Body::Complex, typename Body::Real>;
  checkCall<Exec, Value>(function, src, dst, {images.rows, forward ? spectrumCols : images.cols, images.count});
  if (isEmpty(images)) return;
  checkApart(function, {"src", src}, {"dst", dst});
  launch(function, Body(src, dst, images), executor);
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// `dst(v, u)` is the sum of `src(y, x) * exp(-2 pi i (v y / rows + u x / cols))`, for `u` up to `cols / 2`. It is a
/// `cuda::std::complex` of double if the source holds doubles, and else of float.
template <class Policy = DefaultFftPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<FftPolicy, Policy, FftTuning<detail::SmallFftReal<ValueOf<Src>>>>>
void gridFft(const Src& src, Dst&& dst, const Exec& executor) {
  static_assert(Scalar<ValueOf<Src>>,
                "gpuprim: gridFft takes one real channel; pick or combine them with transformPtr");
  const auto& out = detail::viewOf(dst);
  detail::withShallow("gridFft", detail::viewOf(src), {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) {
                        detail::fft<Resolved, detail::FftWay::forward>("gridFft", in, out, exec);
                      });
}

/// The image whose half spectrum is `src`, times its `rows * cols`. It keeps `src`.
template <class Policy = DefaultFftPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<FftPolicy, Policy, FftTuning<detail::SmallFftReal<ValueOf<Src>>>>>
void gridInverseFft(const Src& src, Dst&& dst, const Exec& executor) {
  static_assert(Number<ValueOf<Src>>,
                "gpuprim: gridInverseFft takes complex or real numbers, such as those of gridFft");
  const auto& out = detail::viewOf(dst);
  detail::withShallow("gridInverseFft", detail::viewOf(src), {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) {
                        detail::fft<Resolved, detail::FftWay::inverse>("gridInverseFft", in, out, exec);
                      });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
