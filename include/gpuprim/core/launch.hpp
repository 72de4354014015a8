// The one launcher: runs a tile body over a grid of tiles, on either executor.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <gpuprim/block/block.hpp>
#include <gpuprim/core/bound.hpp>
#include <gpuprim/core/buffer.hpp>
#include <gpuprim/core/error.hpp>
#include <gpuprim/util/integer.hpp>

#if defined(_OPENMP)
#include <omp.h>
#endif

namespace gpuprim::detail {

/// What one block does: `body(block, shared)`, written as phases.
template <class Body>
concept Launchable = requires {
  typename Body::Shared;
  requires Body::threads >= 1 && Body::threads <= max_block_threads;
};

struct TileGrid {
  int tilesX;
  int tilesY;
  int items;
};

/// Numbers the tiles in one dimension, the only one in which CUDA allows more than 65,535 blocks.
class TileOrder {
 public:
  TileOrder(const char* function, TileGrid grid) : tilesX_(grid.tilesX), tilesY_(grid.tilesY) {
    const std::int64_t perItem = std::int64_t{grid.tilesX} * grid.tilesY;
    if (perItem > highest<int> / grid.items) {
      refuse(function, grid.items, " images of ", perItem, " tiles each exceed the limit of ", highest<int>,
             " tiles in one call");
    }
    count_ = static_cast<int>(perItem) * grid.items;
  }

  int count() const { return count_; }

  GPUPRIM_HD TileIndex operator[](int index) const {
    const Division column = tilesX_.divide(index);
    const Division row = tilesY_.divide(column.quotient);
    return {column.remainder, row.remainder, row.quotient};
  }

 private:
  FastDivisor tilesX_;
  FastDivisor tilesY_;
  int count_ = 0;
};

template <Launchable Body>
std::size_t sharedBytesOf(const Body& body) {
  if constexpr (std::same_as<typename Body::Shared, SharedBytes>) {
    return static_cast<std::size_t>(body.sharedBytes());
  } else {
    return std::is_empty_v<typename Body::Shared> ? 0 : sizeof(typename Body::Shared);
  }
}

GPUPRIM_PER_BUILD_BEGIN

template <Launchable Body>
void runOn(const ScratchQuery& /*executor*/, const char* /*function*/, const Body& /*body*/, TileOrder /*tiles*/) {}

template <Launchable Body>
void runOn(const Host& executor, const char* function, const Body& body, TileOrder tiles) {
  const std::size_t sharedBytes = greater(sharedBytesOf(body), sizeof(SharedBytes));
  if (sharedBytes > std::size_t{max_shared_bytes}) {  // So that it shows without a GPU, too.
    refuse(function, "a block needs ", sharedBytes, " bytes of shared memory, but may have ", max_shared_bytes);
  }
#if defined(_OPENMP)
  const int workers = lesser(omp_get_max_threads(), tiles.count());
#else
  const int workers = 1;
#endif
  const std::size_t stride = alignUp(sharedBytes, Buffer<Reach::cpu>::alignment);
  const Buffer<Reach::cpu> sharedMemory(stride * static_cast<std::size_t>(workers));
  std::exception_ptr failure;  // an exception cannot leave a parallel loop
#if defined(_OPENMP)
#pragma omp parallel for num_threads(workers)
#endif
  for (int worker = 0; worker < workers; ++worker) {
    std::byte* shared = sharedMemory.data() + stride * static_cast<std::size_t>(worker);
    const auto firstTileOf = [&](std::int64_t w) { return static_cast<int>(w * tiles.count() / workers); };
    try {
      for (int tile = firstTileOf(worker), end = firstTileOf(worker + 1); tile < end; ++tile) {
        // All ones is NaN, so that a read of what no thread wrote shows in the result.
        std::memset(shared, 0xFF, sharedBytes);
        const bool reversed = executor.order == ThreadOrder::descending;
        body(ThreadBlock<Body::threads>{tiles[reversed ? tiles.count() - 1 - tile : tile], {0, reversed}},
             *reinterpret_cast<typename Body::Shared*>(shared));
      }
    } catch (...) {
#if defined(_OPENMP)
#pragma omp critical(gpuprim_failure)
#endif
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

#if defined(__CUDACC__)

template <Launchable Body>
__global__ void __launch_bounds__(Body::threads, residentBlocks<Body>())
    runTiles(const __grid_constant__ Body body, const TileOrder tiles) {
  extern __shared__ __align__(128) unsigned char gpuprimSharedMemory[];
  const ThreadBlock<Body::threads> block{tiles[static_cast<int>(blockIdx.x)], {static_cast<int>(threadIdx.x)}};
  if constexpr (!requires { requires Body::awaits_predecessor; }) awaitPredecessor<Body>();
  body(block, *reinterpret_cast<typename Body::Shared*>(gpuprimSharedMemory));
}

template <Launchable Body>
void runOn(const Device& executor, const char* function, const Body& body, TileOrder tiles) {
  constexpr int architectures[] = {__CUDA_ARCH_LIST__};  // of this file, from the oldest
  constexpr bool always_waits = architectures[0] >= 900;
  constexpr bool may_wait = architectures[sizeof(architectures) / sizeof(int) - 1] >= 900;
  const auto kernel = runTiles<Body>;
  cudaLaunchConfig_t config{};
  config.gridDim = static_cast<unsigned>(tiles.count());
  config.blockDim = unsigned{Body::threads};
  config.dynamicSmemBytes = sharedBytesOf(body);
  config.stream = executor.stream;

  // Asking about the kernel takes 0.4 us, so most calls do without. Static and dynamic memory share 48 KiB at first.
  constexpr std::size_t surely_allowed_bytes = 32 * 1024;
  bool waits = always_waits;
  if (may_wait != always_waits || config.dynamicSmemBytes > surely_allowed_bytes) {
    cudaFuncAttributes compiled{};
    checkCuda(cudaFuncGetAttributes(&compiled, kernel), function);
    waits = compiled.ptxVersion >= 90;
    if (config.dynamicSmemBytes > static_cast<std::size_t>(compiled.maxDynamicSharedSizeBytes)) {
      // Always the same value, so that threads cannot lower it under each other.
      const int most = max_shared_bytes - static_cast<int>(compiled.sharedSizeBytes);
      checkCuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most), function);
    }
  }

  // An early start hides the launch latency. It is safe only if the code that this GPU runs can wait. Blocks that
  // start early crowd the multiprocessors that are free by then, which a body with much arithmetic cannot afford.
  cudaLaunchAttribute earlyStart{};
  earlyStart.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  earlyStart.val.programmaticStreamSerializationAllowed = 1;
  config.attrs = &earlyStart;
  config.numAttrs = waits && !requires { requires Body::needs_idle_gpu; } ? 1 : 0;
  checkCuda(cudaLaunchKernelEx(&config, kernel, body, tiles), function);
}

#else

template <Launchable Body>
void runOn(const Device& /*executor*/, const char* /*function*/, const Body& /*body*/, TileOrder /*tiles*/) {
#if !defined(__clang_analyzer__)  // clang-tidy reads CUDA sources as C++
  static_assert(sizeof(Body) == 0, "gpuprim: compile this file with nvcc to run on a stream, or pass gpuprim::host");
#endif
}

#endif

template <Launchable Body, Executor Plain>
void launch(const char* function, const Body& body, TileGrid grid, const Bound<Plain>& executor) {
  const TileOrder tiles(function, grid);
  if (!executor.rehearses()) runOn(executor, function, body, tiles);
}

/// For a body that knows its own grid.
template <Launchable Body, Executor Plain>
void launch(const char* function, const Body& body, const Bound<Plain>& executor) {
  launch(function, body, body.grid(), executor);
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim::detail
