#include <nppi_statistics_functions.h>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/std/complex>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/ptr2d/spectrum.hpp>

#include "baselines/spectrum.cuh"
#include "harness/npp.hpp"

namespace bench {
namespace {

using gpuprim::checkCuda;
using gpuprim::uchar;

/// From one 4K image to `outBytes` of results.
template <class T>
Workload reduction(const char* id, Numbers outputs, std::size_t outBytes, Call call, std::vector<Peer> peers) {
  return {id, numbers_of<T>, pixels * sizeof(T), outputs, outBytes, std::move(call), std::move(peers)};
}

template <class T, class Result>
Call cubSum() {
  return [](const Slot& slot) {
    std::size_t bytes = Slot::scratch_bytes;
    checkCuda(cub::DeviceReduce::Sum(slot.scratch, bytes, slot.input<T>().data, slot.output<Result>().data, int{pixels},
                                     slot.stream),
              "CUB");
  };
}

struct Times {
  int factor;
  __host__ __device__ int operator()(int value) const { return value * factor; }
};

/// Sums each run of `length` floats.
Peer cubSegments(int length) {
  const auto call = [length](const Slot& slot) {
    const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), Times{length});
    std::size_t bytes = Slot::scratch_bytes;
    checkCuda(cub::DeviceSegmentedReduce::Sum(slot.scratch, bytes, slot.input<float>().data, slot.output<float>().data,
                                              int{pixels} / length, starts, starts + 1, slot.stream),
              "CUB");
  };
  return {"CUB", call, 0.01};
}

Workload sumOfFloats() {
  const auto ours = [](const Slot& slot) {
    gridCalcSum(slot.input<float>(), slot.output<float>(1, 1), slot.executor());
  };
  return reduction<float>("sum_f32", Numbers::floats, sizeof(float), ours, {{"CUB", cubSum<float, float>(), 8}});
}

Workload sumOfBytes() {
  const auto ours = [](const Slot& slot) {
    gridCalcSum(slot.input<uchar>(), slot.output<long long>(1, 1), slot.executor());
  };
  // The sum fits 32 bits, in which CUB is fastest, so the low halves are compared.
  return reduction<uchar>("sum_u8", Numbers::bytes, sizeof(unsigned), ours,
                          {{"CUB 32-bit", cubSum<uchar, unsigned>()}});
}

Workload sumOfSmallPlanes() {
  constexpr int side = 32;
  constexpr int planes = pixels / (side * side);
  const auto ours = [](const Slot& slot) {
    gridCalcSum(splitRows(slot.input<float>(planes * side, side), planes), slot.output<float>(1, planes),
                slot.executor());
  };
  return reduction<float>("sum_f32_8100_planes", Numbers::floats, planes * sizeof(float), ours,
                          {cubSegments(side * side)});
}

Workload minMaxLoc() {
  using Extremes = gpuprim::Extremes<float>;
  const auto ours = [](const Slot& slot) {
    gridMinMaxLoc(slot.input<float>(), slot.output<Extremes>(1, 1), slot.executor());
  };
  const auto npp = [](const Slot& slot) {
    Extremes* result = slot.output<Extremes>().data;
    auto* points = reinterpret_cast<NppiPoint*>(result + 1);
    checkNpp(nppiMinMaxIndx_32f_C1R_Ctx(slot.input<float>().data, cols * sizeof(float), npp_size, &result->min.value,
                                        &result->max.value, points, points + 1, reinterpret_cast<uchar*>(slot.scratch),
                                        nppContext(slot)));
  };
  // NPP orders a point's coordinates the other way, so only the two values of the six numbers are compared.
  return reduction<float>("minmaxloc_f32", Numbers::floats, sizeof(Extremes), ours, {{"NPP", npp, 0, 4.1 / 6}});
}

Workload minMaxLocOfBytes() {
  using Extremes = gpuprim::Extremes<uchar>;
  const auto ours = [](const Slot& slot) {
    gridMinMaxLoc(slot.input<uchar>(), slot.output<Extremes>(1, 1), slot.executor());
  };
  const auto npp = [](const Slot& slot) {
    Extremes* result = slot.output<Extremes>().data;
    auto* points = reinterpret_cast<NppiPoint*>(result + 1);
    checkNpp(nppiMinMaxIndx_8u_C1R_Ctx(slot.input<uchar>().data, cols, npp_size, &result->min.value, &result->max.value,
                                       points, points + 1, reinterpret_cast<uchar*>(slot.scratch), nppContext(slot)));
  };
  // The first byte is the minimum.
  return reduction<uchar>("minmaxloc_u8", Numbers::bytes, 1, ours, {{"NPP", npp}});
}

Workload meanAndDeviation() {
  using Moments = gpuprim::MeanAndDeviation<3>;
  const auto ours = [](const Slot& slot) {
    gridMeanStdDev(slot.input<uchar3>(), slot.output<Moments>(1, 1), slot.executor());
  };
  return reduction<uchar3>("meanstddev_u8x3", Numbers::bytes, sizeof(Moments), ours, {});
}

/// What scratch costs a caller who gives no workspace, and waits for each result.
Workload minMaxLocOnBareStream() {
  const auto bare = [](const Slot& slot) {
    gridMinMaxLoc(slot.input<float>(), slot.output<gpuprim::Extremes<float>>(1, 1), slot.stream);
  };
  Workload workload = minMaxLoc();
  workload.id = "minmaxloc_f32_bare";
  workload.peers = {{"with a workspace", workload.call}};
  workload.call = bare;
  workload.waitsForEach = true;
  return workload;
}

Workload spectrumCorrelate() {
  using Complex = cuda::std::complex<float>;
  constexpr baselines::SpectrumShape shape{.targets = 64, .scales = 7, .channels = 44, .rows = 32, .cols = 17};
  constexpr int results = shape.targets * shape.scales;
  constexpr int samples = results * shape.channels;
  constexpr int models = shape.targets * shape.channels;
  constexpr std::size_t plane_bytes = shape.rows * shape.cols * sizeof(Complex);
  const auto ours = [shape](const Slot& slot) {
    const auto all = splitRows(slot.input<Complex>((samples + models) * shape.rows, shape.cols), samples + models);
    const auto x = batchPtr(all[0], samples, all.stride);
    const auto z = broadcastPtr(batchPtr(all[samples], models, all.stride), shape.scales, shape.channels);
    gridReducePlanes(x * conj(z), splitRows(slot.output<Complex>(results * shape.rows, shape.cols), results),
                     gpuprim::Sum{}, slot.stream);
  };
  const auto textbook = [shape](const Slot& slot) {
    const float2* x = slot.input<float2>().data;
    baselines::correlateSpectra(x, x + samples * shape.rows * shape.cols, reinterpret_cast<float2*>(slot.scratch),
                                slot.output<float2>().data, shape, slot.stream);
  };
  return {"spectrum_correlate",
          Numbers::floats,
          (samples + models) * plane_bytes,
          Numbers::floats,
          results * plane_bytes,
          ours,
          {{"textbook product+sum", textbook, 1e-4}}};
}

}  // namespace

std::vector<Workload> reduceWorkloads() {
  const auto toRow = [](const Slot& slot) {
    gridReduceToRow(slot.input<float>(), slot.output<float>(1, cols), gpuprim::Sum{}, slot.executor());
  };
  const auto toColumn = [](const Slot& slot) {
    gridReduceToColumn(slot.input<float>(), slot.output<float>(rows, 1), gpuprim::Sum{}, slot.executor());
  };
  return {
      sumOfFloats(),
      sumOfBytes(),
      sumOfSmallPlanes(),
      minMaxLoc(),
      minMaxLocOnBareStream(),
      minMaxLocOfBytes(),
      meanAndDeviation(),
      reduction<float>("reduce_to_row_f32", Numbers::floats, cols * sizeof(float), toRow, {}),
      reduction<float>("reduce_to_column_f32", Numbers::floats, rows * sizeof(float), toColumn, {cubSegments(cols)}),
      spectrumCorrelate(),
  };
}

}  // namespace bench
