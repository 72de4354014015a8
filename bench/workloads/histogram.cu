#include <nppi_statistics_functions.h>

#include <cub/device/device_histogram.cuh>
#include <gpuprim/grid/histogram.hpp>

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

}  // namespace

std::vector<Workload> histogramWorkloads() {
  Workload flat = histogram("histogram_u8_flat");
  flat.draw = [](std::byte* input, int /*index*/, cudaStream_t stream) {
    gpuprim::checkCuda(cudaMemsetAsync(input, 200, pixels, stream), "histogram_u8_flat");
  };
  return {histogram("histogram_u8"), flat};
}

}  // namespace bench
