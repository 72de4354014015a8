// Real FFT plans for either executor. Include cufft.hpp or fftw.hpp, which bring the engine that runs them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cuda/std/complex>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/scratch.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/window.hpp>
#include <memory>
#include <type_traits>

namespace gpuprim {

template <class T>
concept FftReal = std::same_as<T, float> || std::same_as<T, double>;

/// Host, Device or cudaStream_t: what a plan can be made for.
template <class E>
concept FftExecutor = DeviceExecutor<E> || std::same_as<E, Host>;

/// Images that a call may overwrite although it only reads them.
template <Images View>
struct Consumed {
  View images;
};

/// Hands a spectrum to an InverseFft, which leaves unspecified values in it.
template <Images P>
Consumed<detail::Held<P>> consumed(P&& spectrum) {
  return {detail::viewOf(std::forward<P>(spectrum))};
}

namespace detail {

enum class FftDirection { forward, inverse };

/// Transforms packed images of at least two columns, out of place. Each library's header specialises it with a
/// constructor from the real images' Extent, `alignment`, `workBytes()` and `run(in, out, work, executor)`.
template <class Exec, FftReal Real, FftDirection Direction>
class FftEngine {
  static_assert(sizeof(Exec) == 0,
                "gpuprim: include <gpuprim/fft/cufft.hpp> for plans on the GPU, and <gpuprim/fft/fftw.hpp> for plans "
                "on the host");
};

template <class P, class T>
concept StoredAs = (InMemory<P> || is_strided_batch<P>) && std::same_as<ValueOf<P>, T>;

template <Element T>
using Strided = BatchPtr<PtrStepSz<T>>;

/// One type for all images in memory, so that they share the staging kernels.
template <Element T, Images P>
Strided<T> asStrided(const P& images) {
  if constexpr (Batch<P>) {
    return {images.first, images.count, images.stride};
  } else {
    return {images, 1, 0};
  }
}

template <Element T>
std::size_t packedStride(Extent extent) {
  return static_cast<std::size_t>(extent.rows) * static_cast<std::size_t>(extent.cols) * sizeof(T);
}

/// All that does not depend on the library: the checks, the scratch, and the staging of images that are not packed.
template <FftExecutor Exec, FftReal Real, FftDirection Direction>
class FftPlan {
 public:
  FftPlan() = default;

  /// For `count` real images of rows x cols. Planning is slow, and allocates: do it once, and outside a capture.
  FftPlan(int rows, int cols, int count = 1) : real_{rows, cols, count} {
    checkSize(name, "the plan", rows, cols, count);
    if (isEmpty(real_)) return;
    const std::size_t bins = packedStride<std::byte>(spectrumOf(planned()));
    if (bins > max_span_bytes / sizeof(Complex) / static_cast<std::size_t>(count)) {
      refuse(name, count, " images of ", rows, "x", cols, " overflow the address space");
    }
    engine_ = std::make_unique<Engine>(planned());
  }

  int rows() const { return real_.rows; }
  int cols() const { return real_.cols; }
  int count() const { return real_.count; }
  int spectrumCols() const { return spectrumOf(real_).cols; }

  /// `1 / (rows * cols)`: the factor that makes the inverse undo the forward transform. 1 for an empty plan.
  Real normalization() const { return static_cast<Real>(1 / greater(static_cast<double>(rows()) * cols(), 1.0)); }

 protected:
  template <Images Src, Images Dst, Executor E>
  GPUPRIM_BUILD_VISIBILITY void transform(const Src& src, const Dst& dst, const E& executor) const {
    static_assert(std::derived_from<E, ScratchQuery> || DeviceExecutor<E> == DeviceExecutor<Exec>,
                  "gpuprim: this plan was made for the other executor; make one for each");
    static_assert(StoredAs<Src, std::remove_const_t<In>> && StoredAs<Dst, Out>,
                  "gpuprim: an FFT takes views, owners or strided batches of the plan's Real and of "
                  "cuda::std::complex<Real>; evaluate anything else with gridCopy first");
    static_assert(forward || Writable<Src, Complex>,
                  "gpuprim: an inverse FFT overwrites its input, and this one is read-only; pass a copy");
    checkReach<Exec, Src, Dst>();
    checkCall<E, Out>(name, src, dst, checkedResult(src));
    if (isEmpty(real_)) return;
    if (engine_ == nullptr) refuse(name, "the plan has been moved from");
    checkApart(name, {"src", src}, {"dst", dst});
    run(asStrided<In>(src), asStrided<Out>(dst), executor);
  }

 private:
  static constexpr bool forward = Direction == FftDirection::forward;
  static constexpr const char* name = forward ? "ForwardFft" : "InverseFft";

  using Complex = cuda::std::complex<Real>;
  using In = std::conditional_t<forward, const Real, Complex>;
  using Out = std::conditional_t<forward, Complex, Real>;
  using Engine = FftEngine<std::conditional_t<DeviceExecutor<Exec>, Device, Host>, Real, Direction>;
  // Not the default policy, which may differ between two files that share this code.
  using StagingPolicy = CopyPolicy<256, 2>;

  static Extent spectrumOf(Extent real) { return {real.rows, real.cols == 0 ? 0 : real.cols / 2 + 1, real.count}; }
  static Extent inputOf(Extent real) { return forward ? real : spectrumOf(real); }
  static Extent outputOf(Extent real) { return forward ? spectrumOf(real) : real; }

  /// A single column is staged beside a column of zeros, which changes neither transform of it. That spares the
  /// libraries a real transform of length 1.
  Extent planned() const { return {real_.rows, greater(real_.cols, 2), real_.count}; }

  template <Images Src>
  Extent checkedResult(const Src& src) const {
    const Extent expected = inputOf(real_);
    if (src.rows != expected.rows || src.cols != expected.cols) {
      refuse(name, "src is ", src.rows, "x", src.cols, ", but the plan takes ", expected.rows, "x", expected.cols);
    }
    if (countOf(src) != expected.count) {
      refuse(name, "src has ", countOf(src), " images, but the plan takes ", expected.count);
    }
    return outputOf(real_);
  }

  /// Whether the engine can use the images where they are.
  template <Element T>
  static bool isPacked(const Strided<T>& images, Extent wanted) {
    return images.cols == wanted.cols &&
           (images.rows == 1 || images.first.step == static_cast<std::size_t>(images.cols) * sizeof(T)) &&
           (images.count == 1 || images.stride == packedStride<T>(wanted)) &&
           reinterpret_cast<std::uintptr_t>(images.first.data) % Engine::alignment == 0;
  }

  template <Element T>
  static Strided<T> takePacked(Arena& arena, Extent extent) {
    const std::size_t stride = packedStride<T>(extent);
    std::byte* memory = takeBytes(name, arena, stride * static_cast<std::size_t>(extent.count));
    return {{extent.rows, extent.cols, reinterpret_cast<T*>(memory)}, extent.count, stride};
  }

  std::byte* takeWorkArea(Arena& arena) const {
    constexpr std::uintptr_t alignment = 256;  // as cudaMalloc aligns, which is what cuFFT's own work area gets
    if (engine_->workBytes() == 0) return nullptr;
    std::byte* memory = takeBytes(name, arena, engine_->workBytes() + alignment);
    return memory + (0 - reinterpret_cast<std::uintptr_t>(memory)) % alignment;
  }

  template <Executor E>
  GPUPRIM_BUILD_VISIBILITY void run(const Strided<In>& src, const Strided<Out>& dst, const Bound<E>& executor) const {
    const Extent input = inputOf(planned());
    const Extent output = outputOf(planned());
    withScratch(name, {{"src", src}, {"dst", dst}}, executor, [&] {
      [[maybe_unused]] const void* in = src.first.data;
      if (!isPacked(src, input)) {
        const auto packed = takePacked<std::remove_const_t<In>>(*executor.arena, input);
        gridCopy<StagingPolicy>(windowPtr(brdConstant(src), wholeOf(packed)), packed, executor);
        in = packed.first.data;
      }
      const Strided<Out> out = isPacked(dst, output) ? dst : takePacked<Out>(*executor.arena, output);
      [[maybe_unused]] std::byte* work = takeWorkArea(*executor.arena);
      if constexpr (!std::same_as<E, ScratchQuery>) {
        if (!executor.rehearses()) engine_->run(in, out.first.data, work, executor);
      }
      if (!isPacked(dst, output)) gridCopy<StagingPolicy>(out.roi(wholeOf(dst)), dst, executor);
    });
  }

  Extent real_{0, 0, 1};
  std::unique_ptr<Engine> engine_;
};

}  // namespace detail

/// Real images of rows x cols to their half spectra of rows x (cols / 2 + 1), unnormalised. A plan can be moved, not
/// copied, and can serve several threads and streams at once.
template <FftExecutor Exec, FftReal Real = float>
class ForwardFft : public detail::FftPlan<Exec, Real, detail::FftDirection::forward> {
 public:
  using detail::FftPlan<Exec, Real, detail::FftDirection::forward>::FftPlan;

  /// Leaves `src` as it is. An argument that is not packed costs a copy through scratch memory.
  template <Readable Src, Images Dst, Executor E, class = detail::ThisBuild>
  GPUPRIM_BUILD_VISIBILITY void operator()(const Src& src, Dst&& dst, const E& executor) const {
    this->transform(detail::viewOf(src), detail::viewOf(dst), detail::canonical(executor));
  }
};

/// Half spectra back to real images of rows x cols, too large by `1 / normalization()`. Otherwise as ForwardFft.
template <FftExecutor Exec, FftReal Real = float>
class InverseFft : public detail::FftPlan<Exec, Real, detail::FftDirection::inverse> {
 public:
  using detail::FftPlan<Exec, Real, detail::FftDirection::inverse>::FftPlan;

  template <Readable Src, Images Dst, Executor E, class = detail::ThisBuild>
  GPUPRIM_BUILD_VISIBILITY void operator()(const Consumed<Src>& src, Dst&& dst, const E& executor) const {
    this->transform(src.images, detail::viewOf(dst), detail::canonical(executor));
  }

  template <Images Src, Images Dst, Executor E>
  void operator()(const Src& /*src*/, Dst&& /*dst*/, const E& /*executor*/) const {
    static_assert(sizeof(Src) == 0,
                  "gpuprim: an inverse FFT overwrites its input; pass consumed(spectrum), of a copy if you need the "
                  "spectrum again");
  }
};

}  // namespace gpuprim
