// Images that own their memory. Any grid function or adaptor takes one in place of a view.
#pragma once

#include <gpuprim/ptr2d/glob.hpp>

#if !defined(__CUDACC_RTC__)
#include <cuda_runtime_api.h>

#include <gpuprim/core/bound.hpp>
#include <gpuprim/core/buffer.hpp>
#include <gpuprim/core/executor.hpp>
#include <gpuprim/core/overlap.hpp>
#include <gpuprim/ptr2d/detail/kept.hpp>

namespace gpuprim {

/// Whether rows are padded to whole cache lines, which is fastest, or follow each other directly.
enum class Padding { aligned, none };

/// An uninitialised image of a fixed size. It can be moved, not copied. Treat `rows` and `cols` as read-only.
template <Element T, Reach Where>
class Mat {
 public:
  using value_type = T;
  static constexpr bool owns_memory = true;
  static constexpr bool keeps_memory = true;

  int rows = 0;
  int cols = 0;

  Mat() = default;

  Mat(int rowCount, int colCount, Padding padding = Padding::aligned) : rows(rowCount), cols(colCount) {
    detail::checkSize("Mat", "the image", rows, cols);
    step_ = detail::alignUp(rowBytes(), padding == Padding::aligned ? detail::cache_line : 1);
    if (rows > 0 && step_ > detail::max_span_bytes / static_cast<std::size_t>(rows)) {
      detail::refuse("Mat", rows, "x", cols, " elements of ", sizeof(T), " bytes overflow the address space");
    }
    detail::Buffer<Where> buffer(step_ * static_cast<std::size_t>(rows));
    data_ = reinterpret_cast<T*>(buffer.data());
    memory_ = detail::Share::in(std::move(buffer));
  }

  Mat(Mat&& other) noexcept { swap(other); }

  Mat& operator=(Mat&& other) noexcept {
    Mat(std::move(other)).swap(*this);
    return *this;
  }

  Mat(const Mat&) = delete;
  Mat& operator=(const Mat&) = delete;
  ~Mat() = default;

  T* data() { return data_; }
  const T* data() const { return data_; }

  /// The distance between rows, in bytes.
  std::size_t step() const { return step_; }

  GPUPRIM_HD auto view() & { return ResidentPtr<T, Where>({rows, cols, data_, step_}); }
  GPUPRIM_HD auto view() const& { return ResidentPtr<const T, Where>({rows, cols, data_, step_}); }
  auto roi(Rect rect) & { return view().roi(rect); }
  auto roi(Rect rect) const& { return view().roi(rect); }

  // The views of a temporary keep its memory alive.
  GPUPRIM_HD auto view() && { return KeptPtr<T, Where>(view(), memory_); }
  GPUPRIM_HD auto view() const&& { return KeptPtr<const T, Where>(view(), memory_); }
  auto roi(Rect rect) && { return std::move(*this).view().roi(rect); }
  auto roi(Rect rect) const&& { return static_cast<const Mat&&>(*this).view().roi(rect); }

  operator PtrStepSz<T>() & { return view(); }
  operator PtrStepSz<const T>() const& { return view(); }
  // For a reference, as `push_back` takes, which would bind to the result of the last.
  operator PtrStepSz<const T>() const&& { return detail::outlived(*this).view(); }

  T& operator()(int y, int x)
    requires(Where != Reach::gpu)
  {
    return view()(y, x);
  }
  const T& operator()(int y, int x) const
    requires(Where != Reach::gpu)
  {
    return view()(y, x);
  }

  /// Queues a copy from a host image of the same size. It is asynchronous if that image is pinned, as MappedMat is.
  template <class = detail::ThisBuild>
  GPUPRIM_BUILD_VISIBILITY void upload(PtrStepSz<const T> src, cudaStream_t stream)
    requires(Where == Reach::gpu)
  {
    transfer("GpuMat::upload", src, view(), detail::namedStream(stream));
  }

  /// The same from a temporary, which is read before its memory is freed.
  template <detail::Keeper Src, class = detail::ThisBuild>
  GPUPRIM_BUILD_VISIBILITY void upload(Src&& src, cudaStream_t stream) {  // NOLINT(*-missing-std-forward)
    upload(PtrStepSz<const T>(src), stream);
  }

  /// Queues a copy to a host image of the same size. Synchronise the stream before reading it.
  template <class = detail::ThisBuild>
  GPUPRIM_BUILD_VISIBILITY void download(PtrStepSz<T> dst, cudaStream_t stream) const
    requires(Where == Reach::gpu)
  {
    transfer("GpuMat::download", view(), dst, detail::namedStream(stream));
  }

 private:
  std::size_t rowBytes() const { return static_cast<std::size_t>(cols) * sizeof(T); }

  void transfer(const char* function, PtrStepSz<const T> src, PtrStepSz<T> dst, cudaStream_t stream) const {
    if (src.rows != dst.rows || src.cols != dst.cols) {
      detail::refuse(function, "src is ", src.rows, "x", src.cols, ", but dst is ", dst.rows, "x", dst.cols);
    }
    src.footprints({}, [&](const Footprint& memory) { detail::checkLayout(function, "src", memory); });
    dst.footprints({}, [&](const Footprint& memory) { detail::checkLayout(function, "dst", memory); });
    if (rows == 0 || cols == 0) return;
    // A single row may come with any step.
    const auto pitch = [&](std::size_t stepBytes) { return detail::greater(stepBytes, rowBytes()); };
    checkCuda(cudaMemcpy2DAsync(dst.data, pitch(dst.step), src.data, pitch(src.step), rowBytes(),
                                static_cast<std::size_t>(rows), cudaMemcpyDefault, stream),
              function);
  }

  void swap(Mat& other) noexcept {
    std::swap(rows, other.rows);
    std::swap(cols, other.cols);
    std::swap(step_, other.step_);
    std::swap(data_, other.data_);
    std::swap(memory_, other.memory_);
  }

  std::size_t step_ = 0;
  T* data_ = nullptr;
  detail::Share memory_;
};

/// In the GPU's memory.
template <Element T>
using GpuMat = Mat<T, Reach::gpu>;

/// In ordinary host memory. Needs no GPU.
template <Element T>
using HostMat = Mat<T, Reach::cpu>;

/// In pinned host memory that kernels can read and write too.
template <Element T>
using MappedMat = Mat<T, Reach::both>;

/// The owner for code that is written once for both executors: HostMat for Host, and else GpuMat.
template <class E, Element T>
  requires Executor<std::remove_cvref_t<E>>
using MatFor = std::conditional_t<std::same_as<std::remove_cvref_t<E>, Host>, HostMat<T>, GpuMat<T>>;

}  // namespace gpuprim
#endif
