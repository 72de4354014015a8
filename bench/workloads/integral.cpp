#include <nppi_statistics_functions.h>

#include <gpuprim/grid/integral.hpp>

#include "harness/npp.hpp"

namespace bench {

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
          {"integral_f32_to_f64", Numbers::floats, 4 * pixels, Numbers::bytes, 2 * table_bytes, wide, {}}};
}

}  // namespace bench
