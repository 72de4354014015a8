#include <nppi_statistics_functions.h>

#include <gpuprim/grid/integral.hpp>

#include "harness/npp.hpp"

namespace bench {
namespace {

/// The pixels of a 4K image in another shape.
Workload strip(const char* id, int height, int width) {
  const int pitch = width + 32;
  const auto ours = [=](const Slot& slot) {
    gridIntegral(slot.input<gpuprim::uchar>(height, width),
                 slot.output<int>(height + 1, pitch).roi({0, 0, width + 1, height + 1}), slot.executor());
  };
  return {
      id, Numbers::bytes, pixels, Numbers::bytes, sizeof(int) * static_cast<std::size_t>((height + 1) * pitch), ours,
      {}};
}

}  // namespace

std::vector<Workload> integralWorkloads() {
  // Rows padded to a cache line, as those of a GpuMat are.
  constexpr int step = (cols + 32) * sizeof(int);
  const auto ours = [](const Slot& slot) {
    gridIntegral(slot.input<gpuprim::uchar>(), gpuprim::PtrStepSz(rows + 1, cols + 1, slot.output<int>().data, step),
                 slot.executor());
  };
  const auto npp = [](const Slot& slot) {
    checkNpp(nppiIntegral_8u32s_C1R_Ctx(slot.input<gpuprim::uchar>().data, cols, slot.output<int>().data, step,
                                        npp_size, 0, nppContext(slot)));
  };
  const auto wide = [](const Slot& slot) {
    gridIntegral(slot.input<float>(), gpuprim::PtrStepSz(rows + 1, cols + 1, slot.output<double>().data, 2 * step),
                 slot.executor());
  };
  constexpr std::size_t table_bytes = std::size_t{step} * (rows + 1);
  return {{"integral_u8", Numbers::bytes, pixels, Numbers::bytes, table_bytes, ours, {{"NPP", npp}}},
          {"integral_f32_to_f64", Numbers::floats, 4 * pixels, Numbers::bytes, 2 * table_bytes, wide, {}},
          strip("integral_u8_tall", rows * cols / 64, 64),
          strip("integral_u8_wide", 64, rows * cols / 64)};
}

}  // namespace bench
