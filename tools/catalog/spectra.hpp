// The small Fourier transforms.
#pragma once

#include <gpuprim/grid/fft.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/transform.hpp>
#include <gpuprim/ptr2d/window.hpp>

#include "catalog/entry.hpp"

namespace catalog {

/// One float that depends on both parts of a complex number.
struct SumOfParts {
  GPUPRIM_HD auto operator()(const auto& value) const { return value.real() + value.imag(); }
};

/// A source of any size is extended to the one that the transform takes.
template <Scalar T, int Side>
struct Fft : Entry<T> {
  static constexpr const char* name = "fft";
  using Result = float;

  static std::optional<double> ofNothing() { return std::nullopt; }
  static Size resultSize(Size /*src*/) { return {Side, Side / 2 + 1}; }

  void call(const auto& src, auto& dst, const auto& exec) const {
    gridFft(windowPtr(brdWrap(src), {0, 0, Side, Side}), onStore(dst, SumOfParts{}), exec);
  }
};

template <Scalar T, int Side>
struct InverseFft : Fft<T, Side> {
  static constexpr const char* name = "inverse-fft";

  static Size resultSize(Size /*src*/) { return {Side, Side}; }

  void call(const auto& src, auto& dst, const auto& exec) const {
    gridInverseFft(windowPtr(brdWrap(src), {0, 0, Side / 2 + 1, Side}), dst, exec);
  }
};

/// A job's pixels as a batch of 32x32.
struct FftOfBatch : Entry<float> {
  static constexpr const char* name = "fft";
  static constexpr int side = 32;
  using Result = float2;
  using Trait = FftTuning<float>;
  using Candidates = PolicyGrid<FftPolicy, Choices<64, 128>, Choices<8, 16, 32>>;
  static constexpr double tolerance = 1e-5;

  static Sizes jobSizes(Size job) {
    const int rows = side * static_cast<int>(std::int64_t{job.rows} * job.cols / (side * side) + 1);
    return {{rows, side}, {rows, side / 2 + 1}};
  }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    const PtrStepSz<float2> pairs = dst;
    const PtrStepSz spectra(pairs.rows, pairs.cols, reinterpret_cast<cuda::std::complex<float>*>(pairs.data),
                            pairs.step);
    gridFft<Policy...>(splitRows(src, src.rows / side), splitRows(spectra, src.rows / side), exec);
  }
};

template <Pixel T, Purpose For>
void spectra(const auto& visit) {
  if constexpr (once<T, For>) {
    constexpr int side = For == Purpose::toolchains ? 64 : 8;
    visit(Fft<T, side>{});
    visit(InverseFft<T, side>{});
  }
  if constexpr (For == Purpose::tuning && std::same_as<T, float>) visit(FftOfBatch{});
}

}  // namespace catalog
