// Adaptors at any alignment, and kernels that users write with the block layer.
#include <nppi_arithmetic_and_logical_operations.h>
#include <nppi_data_exchange_and_initialization.h>

#include <gpuprim/functional/color.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/neighborhood.hpp>
#include <gpuprim/ptr2d/expression.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <gpuprim/ptr2d/mask.hpp>

#include "harness/npp.hpp"
#include "own_kernel/sharpness.hpp"

namespace bench {
namespace {

namespace gp = gpuprim;
using gp::uchar;

constexpr int odd_cols = cols - 1;

/// Two images of bytes in, one after the other, and one out. Their rows have no padding.
struct TwoInputs {
  int width;

  std::size_t bytes() const { return std::size_t{rows} * static_cast<std::size_t>(width); }
  auto first(const Slot& slot) const { return slot.input<uchar>(rows, width); }
  auto second(const Slot& slot) const { return slot.input<uchar>(2 * rows, width).roi({0, rows, width, rows}); }
  auto result(const Slot& slot) const { return slot.output<uchar>(rows, width); }

  Workload workload(const char* id, const Call& ours, const Call& npp) const {
    return {id, Numbers::bytes, 2 * bytes(), Numbers::bytes, bytes(), ours, {{"NPP", npp}}};
  }
};

Workload oddXor() {
  const TwoInputs in{odd_cols};
  return in.workload(
      "xor_u8_odd", [=](const Slot& slot) { gridCopy(in.first(slot) ^ in.second(slot), in.result(slot), slot.stream); },
      [=](const Slot& slot) {
        checkNpp(nppiXor_8u_C1R_Ctx(in.first(slot).data, in.width, in.second(slot).data, in.width, in.result(slot).data,
                                    in.width, {in.width, rows}, nppContext(slot)));
      });
}

struct Squares {
  GPUPRIM_HD uchar operator()(int /*item*/, int y, int x) const { return (y / 32 + x / 32) % 2 == 0 ? 255 : 0; }
};

Workload maskedCopy(const char* id, TwoInputs in) {
  Workload workload = in.workload(
      id, [=](const Slot& slot) { gridCopy(in.second(slot), maskPtr(in.result(slot), in.first(slot)), slot.stream); },
      [=](const Slot& slot) {
        checkNpp(nppiCopy_8u_C1MR_Ctx(in.second(slot).data, in.width, in.result(slot).data, in.width, {in.width, rows},
                                      in.first(slot).data, in.width, nppContext(slot)));
      });
  workload.draw = [=](std::byte* input, int /*index*/, cudaStream_t stream) {
    gridCopy(gp::functionPtr(Squares{}, rows, in.width), gp::PtrStepSz(rows, in.width, reinterpret_cast<uchar*>(input)),
             stream);
  };
  return workload;
}

auto grayOf(const Slot& slot) { return brdReplicate(transformPtr(slot.input<uchar3>(), gp::BgrToGray{})); }

Workload ownReduction() {
  using own_kernel::Sharpness;
  constexpr int down = (rows + Sharpness::rows - 1) / Sharpness::rows;
  constexpr int across = cols / Sharpness::cols;
  const auto own = [](const Slot& slot) {
    own_kernel::sharpness<<<dim3(across, down), Sharpness::threads, 0, slot.stream>>>(grayOf(slot),
                                                                                      slot.output<float>(down, across));
  };
  const auto library = [](const Slot& slot) {
    gridTiles(grayOf(slot), slot.output<float>(down, across), Sharpness{}, slot.stream);
  };
  return {"own_kernel_sharpness",  Numbers::bytes, 3 * pixels, Numbers::floats, sizeof(float) * down * across, own,
          {{"gridTiles", library}}};
}

/// Sharpens tiles of 32 x 256 pixels.
template <class Src, class Dst>
__global__ void sharpen(Src src, Dst dst) {
  __shared__ gp::TileStorage<uchar, 32, 256, 1> storage;
  const auto block = gp::thisBlock<256>();
  const auto tile = gp::stageTile(block, storage, src);
  block.phase([&](int thread) {
    const int y = thread / 32 * 4;
    const int x = thread % 32 * 8;
    const auto lineAt = [&](int row) { return gp::readLine<uchar, 8, 1>(tile, y + row - 1, x); };
    gp::walkDown<3, 4>(tile.rows - y, lineAt, [&](int row, const auto& lines) {
      gp::Packet<int, 8> run{};
      for (int i = 0; i < 8; ++i)
        run.set(i, 5 * lines[1][i] - lines[0][i] - lines[2][i] - lines[1][i - 1] - lines[1][i + 1]);
      gp::writeRun(dst, tile.top + y + row, tile.left + x, run);
    });
  });
}

struct Sharpen {
  static constexpr int radius_y = 1, radius_x = 1;

  GPUPRIM_HD int operator()(const gp::Neighborhood<uchar, 1, 1>& at) const {
    return 5 * at(0, 0) - at(-1, 0) - at(1, 0) - at(0, -1) - at(0, 1);
  }
};

Workload ownStencil() {
  const auto own = [](const Slot& slot) {
    sharpen<<<dim3(cols / 256, (rows + 31) / 32), 256, 0, slot.stream>>>(grayOf(slot), slot.output<uchar>());
  };
  const auto library = [](const Slot& slot) {
    gridNeighborhood(grayOf(slot), slot.output<uchar>(), Sharpen{}, slot.stream);
  };
  return imageWorkload<uchar3, uchar>("own_kernel_sharpen", own, {{"gridNeighborhood", library}});
}

}  // namespace

std::vector<Workload> blockWorkloads() {
  return {oddXor(), maskedCopy("masked_copy_u8", {cols}), maskedCopy("masked_copy_u8_odd", {odd_cols}), ownReduction(),
          ownStencil()};
}

}  // namespace bench
