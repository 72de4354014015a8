#include <cublas_v2.h>
#include <nppi_data_exchange_and_initialization.h>

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/flip.hpp>

#include "harness/npp.hpp"

namespace bench {
namespace {

void checkCublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

Peer cublasTranspose(int height, int width) {
  return {"cuBLAS geam", [=](const Slot& slot) {
            static cublasHandle_t handle = nullptr;
            if (handle == nullptr) checkCublas(cublasCreate(&handle));
            checkCublas(cublasSetStream(handle, slot.stream));
            const float one = 1;
            const float zero = 0;
            float* out = slot.output<float>().data;
            checkCublas(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, height, width, &one, slot.input<float>().data,
                                    width, &zero, out, height, out, height));
          }};
}

template <class T, class NppFunction>
Workload transpose(const char* id, NppFunction npp, int height = rows, int width = cols) {
  using Channel = gpuprim::ChannelOf<T>;
  constexpr int size = sizeof(T);
  const auto ours = [=](const Slot& slot) {
    gpuprim::gridTranspose(slot.input<T>(height, width), slot.output<T>(width, height), slot.stream);
  };
  std::vector<Peer> peers{{"NPP", [=](const Slot& slot) {
                             checkNpp(npp(slot.input<Channel>().data, width * size, slot.output<Channel>().data,
                                          height * size, NppiSize{width, height}, nppContext(slot)));
                           }}};
  if (std::same_as<T, float>) peers.push_back(cublasTranspose(height, width));
  const std::size_t bytes = static_cast<std::size_t>(height) * static_cast<std::size_t>(width) * size;
  return {id, numbers_of<T>, bytes, numbers_of<T>, bytes, ours, peers};
}

Workload quarterTurn() {
  using gpuprim::uchar;
  const auto ours = [](const Slot& slot) {
    gridTranspose(gpuprim::flipPtr<gpuprim::Flip::up_down>(slot.input<uchar>()), slot.output<uchar>(cols, rows),
                  slot.stream);
  };
  const auto lazy = [](const Slot& slot) {
    gridCopy(gpuprim::rotatePtr<gpuprim::Turn::clockwise>(slot.input<uchar>()), slot.output<uchar>(cols, rows),
             slot.stream);
  };
  return imageWorkload<uchar>("quarter_turn_u8", ours, {{"gridCopy of rotatePtr", lazy}});
}

/// The pixels of a 4K image as images of 8x8.
Workload transposeOfTiny() {
  constexpr int count = rows * cols / 8 / 8;
  const auto ours = [](const Slot& slot) {
    gridTranspose(splitRows(slot.input<gpuprim::uchar>(count * 8, 8), count),
                  splitRows(slot.output<gpuprim::uchar>(count * 8, 8), count), slot.stream);
  };
  return imageWorkload<gpuprim::uchar>("transpose_u8_8x8", ours, {});
}

}  // namespace

std::vector<Workload> transposeWorkloads() {
  return {
      transpose<gpuprim::uchar>("transpose_u8", nppiTranspose_8u_C1R_Ctx),
      transpose<uchar3>("transpose_u8x3", nppiTranspose_8u_C3R_Ctx),
      transpose<gpuprim::ushort>("transpose_u16", nppiTranspose_16u_C1R_Ctx),
      transpose<float>("transpose_f32", nppiTranspose_32f_C1R_Ctx),
      transpose<float>("transpose_f32_large", nppiTranspose_32f_C1R_Ctx, 8192, 8192),
      transpose<float>("transpose_f32_odd", nppiTranspose_32f_C1R_Ctx, 2161, 3839),
      transposeOfTiny(),
      quarterTurn(),
  };
}

}  // namespace bench
