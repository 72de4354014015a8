// What every call of NPP needs.
#pragma once

#include <nppdefs.h>

#include <gpuprim/core/error.hpp>
#include <stdexcept>
#include <string>

#include "harness/workload.hpp"

namespace bench {

inline constexpr NppiSize npp_size{cols, rows};

inline void checkNpp(NppStatus status) {
  if (status != NPP_SUCCESS) throw std::runtime_error("NPP failed with status " + std::to_string(status));
}

inline NppStreamContext nppContext(const Slot& slot) {
  static const NppStreamContext device = [] {
    cudaDeviceProp properties{};
    gpuprim::checkCuda(cudaGetDeviceProperties(&properties, 0), "nppContext");
    NppStreamContext context{};
    context.nMultiProcessorCount = properties.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = properties.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = properties.maxThreadsPerBlock;
    context.nSharedMemPerBlock = properties.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = properties.major;
    context.nCudaDevAttrComputeCapabilityMinor = properties.minor;
    return context;
  }();
  NppStreamContext context = device;
  context.hStream = slot.stream;
  return context;
}

/// Calls an NPP function of the form (source, step, size, offset, destination, step, size, arguments..., border), on
/// 4K images of T with a replicated border.
template <gpuprim::Pixel T, class Function, class... Arguments>
void nppBordered(Function function, const Slot& slot, const std::byte* from, std::byte* to, Arguments... arguments) {
  using Channel = gpuprim::ChannelOf<T>;
  constexpr int step = cols * sizeof(T);
  checkNpp(function(reinterpret_cast<const Channel*>(from), step, npp_size, NppiPoint{0, 0},
                    reinterpret_cast<Channel*>(to), step, npp_size, arguments..., NPP_BORDER_REPLICATE,
                    nppContext(slot)));
}

}  // namespace bench
