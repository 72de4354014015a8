#include <nppi_statistics_functions.h>

#include <cub/device/device_histogram.cuh>
#include <gpuprim/grid/histogram.hpp>
#include <gpuprim/ptr2d/zip.hpp>

#include "harness/npp.hpp"

namespace bench {
namespace {

using gpuprim::uchar;
constexpr int bins = 256;

Workload histogram(const char* id) {
  const auto ours = [](const Slot& slot) {
    gridHistogram(slot.input<uchar>(), slot.output<int>(1, bins), {0, bins}, slot.executor());
  };
  const auto cub = [](const Slot& slot) {
    std::size_t bytes = Slot::scratch_bytes;
    gpuprim::checkCuda(
        cub::DeviceHistogram::HistogramEven(slot.scratch, bytes, slot.input<uchar>().data, slot.output<int>().data,
                                            bins + 1, 0, bins, int{pixels}, slot.stream),
        "CUB");
  };
  const auto npp = [](const Slot& slot) {
    checkNpp(nppiHistogramEven_8u_C1R_Ctx(slot.input<uchar>().data, cols, npp_size, slot.output<int>().data, bins + 1,
                                          0, bins, reinterpret_cast<Npp8u*>(slot.scratch), nppContext(slot)));
  };
  return {id, Numbers::bytes, pixels, Numbers::bytes, bins * sizeof(int), ours, {{"CUB", cub}, {"NPP", npp}}};
}

/// Keeps half of the values, and makes the others equal.
struct Skew {
  GPUPRIM_HD unsigned short operator()(unsigned short noise, unsigned short coin) const {
    return coin % 2 == 0 ? noise : 1000;
  }
};

Workload skewed() {
  using Short = unsigned short;
  constexpr int all = 1 << 16;
  const auto ours = [](const Slot& slot) {
    gridHistogram(slot.input<Short>(), slot.output<int>(1, all), {0, all}, slot.executor());
  };
  const auto cub = [](const Slot& slot) {
    std::size_t bytes = Slot::scratch_bytes;
    gpuprim::checkCuda(
        cub::DeviceHistogram::HistogramEven(slot.scratch, bytes, slot.input<Short>().data, slot.output<int>().data,
                                            all + 1, 0, all, int{pixels}, slot.stream),
        "CUB");
  };
  Workload workload{"histogram_u16_65536", Numbers::bytes, 2 * pixels,    Numbers::bytes,
                    all * sizeof(int),     ours,           {{"CUB", cub}}};
  workload.peerBytes = 2 * pixels;  // the coins
  workload.draw = [](std::byte* input, int /*index*/, cudaStream_t stream) {
    const gpuprim::PtrStepSz image(rows, cols, reinterpret_cast<Short*>(input));
    gridTransform(zipPtr(image, gpuprim::PtrStepSz(rows, cols, image.data + pixels)), image, Skew{}, stream);
  };
  return workload;
}

}  // namespace

std::vector<Workload> histogramWorkloads() {
  Workload flat = histogram("histogram_u8_flat");
  flat.draw = [](std::byte* input, int /*index*/, cudaStream_t stream) {
    gpuprim::checkCuda(cudaMemsetAsync(input, 200, pixels, stream), "histogram_u8_flat");
  };
  constexpr int count = 4096;
  const auto ofEach = [](const Slot& slot) {
    gridHistogram(splitRows(slot.input<gpuprim::uchar>(count * 32, 32), count),
                  splitRows(slot.output<int>(count, 256), count), {}, slot.stream);
  };
  const Workload tiny{"histogram_u8_tiny",
                      Numbers::bytes,
                      std::size_t{count} * 32 * 32,
                      Numbers::bytes,
                      sizeof(int) * count * 256,
                      ofEach,
                      {}};
  return {histogram("histogram_u8"), flat, skewed(), tiny};
}

}  // namespace bench
