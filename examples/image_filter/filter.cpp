// The gpuprim part of image_filter, written once for both executors: a cudaStream_t, or gp::host.
#include "filter.hpp"

#include <cmath>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/transform.hpp>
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

/// A pixel counts as much as it is opaque, so that the colour of a transparent one does not bleed into its neighbours.
struct WeighByAlpha {
  GPUPRIM_HD float4 operator()(float4 p) const { return {p.x * p.w, p.y * p.w, p.z * p.w, p.w}; }
};

struct DivideByAlpha {
  GPUPRIM_HD float4 operator()(float4 p) const {
    return p.w > 0 ? float4{p.x / p.w, p.y / p.w, p.z / p.w, p.w} : float4{};
  }
};

template <class Mat, class Taps, class Executor>
void blurInto(const Mat& src, Mat& dst, const Taps& taps, Executor executor) {
  if constexpr (gp::channel_count<gp::ValueOf<Mat>> == 4) {
    const auto weighted = gp::transformPtr(gp::castPtr<float4>(src), WeighByAlpha{});
    gp::gridSeparableFilter(gp::brdReflect101(weighted), gp::onStore(dst, DivideByAlpha{}), taps, taps, executor);
  } else {
    gp::gridSeparableFilter(gp::brdReflect101(src), dst, taps, taps, executor);
  }
}

template <class Mat, class Executor>
Mat blurred(const Mat& src, double sigma, std::size_t bytes, Executor executor) {
  Mat dst(src.rows, src.cols);
  const auto blur = [&](const auto& taps) {
    examples::runTimed("blur", bytes, executor, [&] { blurInto(src, dst, taps, executor); });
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
  Image output(mat.rows, mat.cols, input.channels, input.bits);
  save(mat, {output.rows, output.cols, reinterpret_cast<Pixel*>(output.bytes.data()), output.step()}, executor);
  return output;
}

template <class Executor>
Image filterOn(const Image& input, const FilterOptions& options, Executor executor) {
  if (input.channels == 1) {
    return input.bits == 8 ? filterPixels<gp::uchar>(input, options, executor)
                           : filterPixels<gp::ushort>(input, options, executor);
  }
  if (input.channels == 3 && input.bits == 8) {
    return filterPixels<uchar3>(input, options, executor);
  }
  // The rarer kinds share the kernels of one that holds them all exactly.
  return converted(filterPixels<ushort4>(converted(input, 4, 16), options, executor), input.channels, input.bits);
}

}  // namespace

Image filterImage(const Image& input, const FilterOptions& options, [[maybe_unused]] examples::Device device) {
#ifdef __CUDACC__
  Image output = device == examples::Device::cuda ? filterOn(input, options, cudaStreamPerThread)
                                                  : filterOn(input, options, gp::host);
#else
  Image output = filterOn(input, options, gp::host);
#endif
  output.colourSpace = input.colourSpace;
  return output;
}
