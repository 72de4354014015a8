// The gpuprim part of image_filter, written once for both executors: a cudaStream_t, or gp::host.
#include "filter.hpp"

#include <cmath>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <vector>

#include "common/timing.hpp"

namespace gp = gpuprim;
using examples::Image;

namespace {

template <class T>
gp::HostMat<T> load(gp::PtrStepSz<const T> src, gp::Host host) {
  gp::HostMat<T> mat(src.rows, src.cols);
  gp::gridCopy(src, mat, host);
  return mat;
}

template <class T>
gp::GpuMat<T> load(gp::PtrStepSz<const T> src, cudaStream_t stream) {
  gp::GpuMat<T> mat(src.rows, src.cols);
  mat.upload(src, stream);
  return mat;
}

template <class T>
void save(const gp::HostMat<T>& mat, gp::PtrStepSz<T> dst, gp::Host host) {
  gp::gridCopy(mat, dst, host);
}

template <class T>
void save(const gp::GpuMat<T>& mat, gp::PtrStepSz<T> dst, cudaStream_t stream) {
  mat.download(dst, stream);
  gp::checkCuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

template <class Mat, class Executor>
Mat blurred(const Mat& src, double sigma, std::size_t bytes, Executor executor) {
  Mat dst(src.rows, src.cols);
  const auto blur = [&](const auto& taps) {
    examples::runTimed("blur", bytes, executor,
                       [&] { gp::gridSeparableFilter(gp::brdReflect101(src), dst, taps, taps, executor); });
  };

  const int count = 2 * static_cast<int>(std::ceil(3 * sigma)) + 1;
  const std::vector<float> taps = gp::gaussianTaps(count, sigma);
  if (count <= gp::max_taps_by_value) {
    blur(taps);  // These travel with the launch.
  } else {
    const auto stored = load<float>({1, count, taps.data()}, executor);
    blur(gp::deviceTaps(stored.data(), count));
  }
  return dst;
}

template <class Mat, class Executor>
Mat transposed(const Mat& src, std::size_t bytes, Executor executor) {
  Mat dst(src.cols, src.rows);
  examples::runTimed("transpose", bytes, executor, [&] { gp::gridTranspose(src, dst, executor); });
  return dst;
}

template <class Pixel, class Executor>
Image filterPixels(const Image& input, const FilterOptions& options, Executor executor) {
  // A view is rows, columns, a pointer and a step in bytes. It owns nothing.
  auto mat =
      load<Pixel>({input.rows, input.cols, reinterpret_cast<const Pixel*>(input.bytes.data()), input.step()}, executor);
  if (options.sigma) {
    mat = blurred(mat, *options.sigma, input.bytes.size(), executor);
  }
  if (options.transpose) {
    mat = transposed(mat, input.bytes.size(), executor);
  }
  Image output(mat.rows, mat.cols, input.channels);
  save(mat, {output.rows, output.cols, reinterpret_cast<Pixel*>(output.bytes.data()), output.step()}, executor);
  return output;
}

template <class Executor>
Image filterOn(const Image& input, const FilterOptions& options, Executor executor) {
  switch (input.channels) {
    case 1:
      return filterPixels<gp::uchar>(input, options, executor);
    case 3:
      return filterPixels<uchar3>(input, options, executor);
    default:
      return filterPixels<uchar4>(input, options, executor);
  }
}

}  // namespace

Image filterImage(const Image& input, const FilterOptions& options, [[maybe_unused]] examples::Device device) {
#ifdef __CUDACC__
  if (device == examples::Device::cuda) {
    return filterOn(input, options, cudaStreamPerThread);
  }
#endif
  return filterOn(input, options, gp::host);
}
