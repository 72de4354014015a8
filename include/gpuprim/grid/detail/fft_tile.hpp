// A real image of R x 2M values is R x M complex ones, with the odd columns as imaginary parts. Their transform, made
// in shared memory, is one butterfly away from the image's half spectrum.
#pragma once

#include <bit>
#include <cmath>
#include <cuda/std/complex>
#include <gpuprim/block/runs.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/functional/complex.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <numbers>

namespace gpuprim::detail {

inline constexpr int shortest_fft = 8;
inline constexpr int longest_fft = 64;

template <class T>
using SmallFftReal = std::conditional_t<std::same_as<ChannelOf<T>, double>, double, float>;

/// Element k is `exp(-2 pi i k / longest_fft)`.
template <std::floating_point Real>
using Roots = Array<cuda::std::complex<Real>, longest_fft>;

template <std::floating_point Real>
const Roots<Real>& rootsOfUnity() {
  static const Roots<Real> roots = [] {
    Roots<Real> all;
    const double step = -2 * std::numbers::pi / longest_fft;
    for (int k = 0; k < longest_fft / 4; ++k) {
      all[k] = {static_cast<Real>(std::cos(k * step)), static_cast<Real>(std::sin(k * step))};
    }
    for (int k = longest_fft / 4; k < longest_fft; ++k) {
      all[k] = {all[k - longest_fft / 4].imag(), -all[k - longest_fft / 4].real()};
    }
    return all;
  }();
  return roots;
}

template <ComplexLike C>
GPUPRIM_HD C timesMinusI(const C& value) {
  return {value.imag(), -value.real()};
}

/// The transform of 1, 2, 4 or 8 values in registers.
template <int N, ComplexLike C>
GPUPRIM_HD Array<C, N> transformed(const Array<C, N>& values) {
  if constexpr (N == 1) {
    return values;
  } else {
    Array<C, N / 2> even;
    Array<C, N / 2> odd;
    GPUPRIM_UNROLL
    for (int i = 0; i < N / 2; ++i) {
      even[i] = values[2 * i];
      odd[i] = values[2 * i + 1];
    }
    even = transformed<N / 2>(even);
    odd = transformed<N / 2>(odd);
    Array<C, N> result;
    GPUPRIM_UNROLL
    for (int k = 0; k < N / 2; ++k) {
      const int eighths = 8 * k / N;
      C turned = eighths >= 2 ? timesMinusI(odd[k]) : odd[k];
      if (eighths % 2 == 1) turned = (turned + timesMinusI(turned)) * ChannelOf<C>(std::numbers::sqrt2 / 2);
      result[k] = even[k] + turned;
      result[k + N / 2] = even[k] - turned;
    }
    return result;
  }
}

/// An axis of `1 << bits` values takes one pass of at most 8 at a time, and another for the rest.
struct FftAxis {
  int bits;

  GPUPRIM_HD int length() const { return 1 << bits; }
  GPUPRIM_HD int firstBits() const { return lesser(bits, 3); }

  /// Where the passes leave frequency `k`, which counts modulo the length.
  GPUPRIM_HD int placeOf(int k) const {
    return ((k & (length() - 1)) * (length() + 1) >> firstBits()) & (length() - 1);
  }
};

/// One image in shared memory, as one of the threads that transform it sees it.
template <std::floating_point Real>
struct FftPlane {
  using Complex = cuda::std::complex<Real>;

  Complex* values;
  const Complex* roots;
  FftAxis down;
  FftAxis across;
  int lane;
  int lanes;

  /// Odd, which spreads a column over the banks; and a row of the spectrum fits it.
  GPUPRIM_HD int pitch() const { return across.length() + 1; }
  GPUPRIM_HD Complex& at(int y, int x) const { return values[y * pitch() + x]; }
  GPUPRIM_HD const Complex& frequency(int y, int x) const { return at(down.placeOf(y), across.placeOf(x)); }

  /// Passes 0 and 1 transform the rows, and 2 and 3 the columns.
  GPUPRIM_HD void pass(int index) const {
    const bool ofRows = index < 2;
    const FftAxis axis = ofRows ? across : down;
    const Lines lines{ofRows ? down : across, ofRows ? pitch() : 1, ofRows ? 1 : pitch()};
    const int restBits = axis.bits - axis.firstBits();
    if (index % 2 == 0 && restBits > 0) return butterflies<8, true>(axis, lines);
    const int bits = index % 2 == 0 ? axis.bits : restBits;
    if (bits == 3) butterflies<8, false>(axis, lines);
    if (bits == 2) butterflies<4, false>(axis, lines);
    if (bits == 1) butterflies<2, false>(axis, lines);
  }

  /// After the passes, an element of the half spectrum.
  GPUPRIM_HD Complex spectrumAt(int y, int x) const {
    const Complex own = frequency(y, x);
    const Complex mirror = conj(frequency(-y, -x));
    return (own + mirror + timesMinusI(multiplyComplex(own - mirror, rootAcross(x)))) * Real{0.5};
  }

  /// Turns a half spectrum into values whose transform is the conjugate of the image's pairs.
  GPUPRIM_HD void foldSpectrum() const {
    const int last = across.length();
    for (int task = lane; task < (last / 2 + 1) << down.bits; task += lanes) {
      const int x = task >> down.bits;
      const int y = task & (down.length() - 1);
      const int mirrorY = -y & (down.length() - 1);
      const int mirrorX = (last - x) & (last - 1);
      if (x == mirrorX && y > mirrorY) continue;
      Complex own = conj(at(y, x));
      Complex mirror = at(mirrorY, last - x);
      if (x == 0) {  // As in the plans, only the Hermitian part of the first and last columns counts.
        own = (own + at(mirrorY, 0)) * Real{0.5};
        mirror = (mirror + conj(at(y, last))) * Real{0.5};
      }
      const Complex odd = timesMinusI(multiplyComplex(own - mirror, rootAcross(x)));
      at(y, x) = own + mirror + odd;
      at(mirrorY, mirrorX) = conj(own + mirror - odd);
    }
  }

 private:
  /// Neighbouring threads take neighbouring lines.
  struct Lines {
    FftAxis count;
    int apart;
    int step;
  };

  GPUPRIM_HD const Complex& rootAcross(int x) const { return roots[x * (longest_fft / 2 >> across.bits)]; }

  /// Transforms groups of N in place: neighbours, or else values from all along the line, for a second pass to finish.
  template <int N, bool Spread>
  GPUPRIM_HD void butterflies(FftAxis axis, Lines lines) const {
    const int groups = axis.length() / N;
    const int step = Spread ? groups * lines.step : lines.step;
    GPUPRIM_NO_UNROLL
    for (int task = lane; task < groups << lines.count.bits; task += lanes) {
      const int group = task >> lines.count.bits;
      Complex* first =
          values + (task & (lines.count.length() - 1)) * lines.apart + group * (Spread ? 1 : N) * lines.step;
      const auto result = transformed<N>(loadAll<N>([&](int i) { return first[i * step]; }));
      GPUPRIM_UNROLL
      for (int k = 0; k < N; ++k) {
        first[k * step] =
            Spread && k > 0 ? multiplyComplex(result[k], roots[k * group * (longest_fft >> axis.bits)]) : result[k];
      }
    }
  }
};

enum class FftWay { forward, inverse };

/// A block transforms as many whole images as give each thread its share of values, and at least one.
template <class Policy, FftWay Direction, Readable Src, Images Dst>
class FftTile {
 public:
  static constexpr int threads = Policy::block_size;
  using Shared = SharedBytes;
  using Real = SmallFftReal<ValueOf<Src>>;
  using Complex = cuda::std::complex<Real>;

  FftTile(const Src& src, const Dst& dst, Extent images)
      : src_(src),
        dst_(dst),
        count_(images.count),
        down_{bitsOf(images.rows)},
        across_{bitsOf(images.cols / 2)},
        laneBits_(bitsOf(lesser(images.rows * images.cols / Policy::values_per_thread, int{threads}))),
        roots_(rootsOfUnity<Real>()) {}

  TileGrid grid() const { return {(count_ - 1) / imagesPerBlock() + 1, 1, 1}; }
  int sharedBytes() const { return (longest_fft + imagesPerBlock() * planeLength()) * int{sizeof(Complex)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    auto* roots = reinterpret_cast<Complex*>(shared.data());
    const auto phase = [&](const auto& work) {
      block.phase([&](int thread) {
        const int slot = thread >> laneBits_;
        const int first = block.x * imagesPerBlock();
        const int lanes = 1 << laneBits_;
        const Plane plane{
            roots + longest_fft + slot * planeLength(), roots, down_, across_, thread & (lanes - 1), lanes};
        work(plane, slot < count_ - first ? first + slot : no_image, thread);
      });
    };
    const auto eachImage = [&](const auto& work) {
      phase([&](const Plane& plane, int item, int /*thread*/) {
        if (item != no_image) work(plane, item);
      });
    };

    phase([&](const Plane& plane, int item, int thread) {
      for (int k = thread; k < longest_fft; k += threads) roots[k] = roots_[k];
      if (item != no_image) read(itemOf(src_, item), plane);
    });
    if constexpr (!forward) eachImage([](const Plane& plane, int /*item*/) { plane.foldSpectrum(); });
    GPUPRIM_UNROLL
    for (int index = 0; index < 4; ++index) eachImage([&](const Plane& plane, int /*item*/) { plane.pass(index); });
    eachImage([&](const Plane& plane, int item) { write(itemOf(dst_, item), plane); });
  }

 private:
  using Plane = FftPlane<Real>;
  static constexpr bool forward = Direction == FftWay::forward;
  static constexpr int no_image = -1;

  static int bitsOf(int powerOfTwo) { return std::countr_zero(static_cast<unsigned>(powerOfTwo)); }
  GPUPRIM_HD int imagesPerBlock() const { return threads >> laneBits_; }
  GPUPRIM_HD int planeLength() const { return (across_.length() + 1) << down_.bits; }

  template <Source In>
  GPUPRIM_HD static void read(const In& in, const Plane& plane) {
    // No more loads than a thread has values for: the surplus would compute a lazy source again.
    constexpr int share = Policy::values_per_thread;
    constexpr int runs = forward ? lesser(share / packet_length<element_bytes_of<In>>, 4) : share / 2 + 1;
    forEachValue<clamp(runs, 1, 5)>(in, {0, 0, in.cols, in.rows}, plane.lane, plane.lanes,
                                    [&](int y, int x, const auto& value) {
                                      if constexpr (forward) {
                                        reinterpret_cast<Real*>(&plane.at(y, 0))[x] = saturate_cast<Real>(value);
                                      } else {
                                        plane.at(y, x) = asComplex<Complex>(value);
                                      }
                                    });
  }

  template <Images Out>
  GPUPRIM_HD static void write(const Out& out, const Plane& plane) {
    const int perRow = forward ? plane.pitch() : plane.across.length();
    const int rowStep = divideSmall(plane.lanes, perRow);
    int y = divideSmall(plane.lane, perRow);
    for (int x = plane.lane - y * perRow; y < plane.down.length(); y += rowStep) {
      if constexpr (forward) {
        detail::store(out, y, x, plane.spectrumAt(y, x));
      } else {
        const Complex pair = plane.frequency(y, x);
        writeRun(out, y, 2 * x, makePacket<2>([&](int i) { return i == 0 ? pair.real() : -pair.imag(); }));
      }
      x += plane.lanes - rowStep * perRow;
      if (x >= perRow) x -= perRow, ++y;
    }
  }

  Src src_;
  Dst dst_;
  int count_;
  FftAxis down_;
  FftAxis across_;
  int laneBits_;
  Roots<Real> roots_;
};

}  // namespace gpuprim::detail
