// Scratch and the checks of memory on machines that few of us have, against a stand-in for the CUDA runtime.
#include <array>
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <gpuprim/grid/detail/scratch.hpp>
#include <thread>
#include <vector>

using namespace gpuprim;
using Catch::Matchers::ContainsSubstring;

struct CUmemPoolHandle_st {  // NOLINT(readability-identifier-naming): CUDA's name
  int gpu = 0;
};

namespace {

struct Gpu {
  bool hasPools = true;
  bool reachesHost = false;
  int peer = -1;
  std::atomic<int> pools{0};
  std::atomic<int> allocations{0};
  alignas(Workspace::alignment) float memory[16]{};
};

std::array<Gpu, 4> gpus{{{}, {.peer = 0}, {.hasPools = false}, {.reachesHost = true}}};
thread_local int current = 0;

Gpu& gpu(int index) { return gpus.at(static_cast<std::size_t>(index)); }

/// The scratch that a call gets on the current GPU.
const void* scratchOn(const Device& device) {
  const auto executor = detail::canonical(device);
  const void* scratch = nullptr;
  detail::withScratch("call", {}, executor,
                      [&] { scratch = detail::scratchImages<float>("call", {1, 16, 1}, executor).first.data; });
  return scratch;
}

void checkSource(int gpuIndex, const float* data) {
  current = gpuIndex;
  detail::checkMemory<Device>("call", {{"src", PtrStepSz(1, 1, data)}});
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
const char* cudaGetErrorName(cudaError_t) { return ""; }
const char* cudaGetErrorString(cudaError_t) { return ""; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaFree(void*) { return cudaSuccess; }
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) { return cudaSuccess; }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(gpus.size());
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* index) {
  *index = current;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int index) {
  *value =
      static_cast<int>(attribute == cudaDevAttrMemoryPoolsSupported ? gpu(index).hasPools : gpu(index).reachesHost);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* found, const void* address) {
  *found = {};
  for (int index = 0; index < std::ssize(gpus); ++index) {
    if (address != gpu(index).memory) continue;
    found->type = cudaMemoryTypeDevice;
    found->device = index;
    if (index == current || index == gpu(current).peer) found->devicePointer = gpu(index).memory;
  }
  return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (!gpu(properties->location.id).hasPools) return cudaErrorNotSupported;
  std::this_thread::sleep_for(std::chrono::milliseconds(5));  // so that threads meet here
  *pool = new CUmemPoolHandle_st{properties->location.id};
  ++gpu((*pool)->gpu).pools;
  return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  --gpu(pool->gpu).pools;
  delete pool;
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t, cudaMemPool_t pool, cudaStream_t) {
  *data = gpu(pool->gpu).memory;
  ++gpu(pool->gpu).allocations;
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void*, cudaStream_t) {
  --gpu(current).allocations;
  return cudaSuccess;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)

TEST_CASE("each GPU gets one pool, however many threads ask at once") {
  std::array<const void*, 8> scratch{};
  std::vector<std::thread> threads;
  threads.reserve(scratch.size());
  for (std::size_t i = 0; i < scratch.size(); ++i) {
    threads.emplace_back([&scratch, i] {
      current = static_cast<int>(i % 2);
      scratch.at(i) = scratchOn({});
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (std::size_t i = 0; i < scratch.size(); ++i) {
    CHECK(scratch.at(i) == gpus.at(i % 2).memory);
    CHECK(gpus.at(i % 2).pools == 1);
    CHECK(gpus.at(i % 2).allocations == 0);
  }
}

TEST_CASE("a GPU without pools asks for a workspace, and works with one") {
  current = 2;
  CHECK_THROWS_WITH(scratchOn({}), ContainsSubstring("needs a workspace of 64 bytes"));
  CHECK(scratchOn({nullptr, {gpu(2).memory, 64}}) == gpu(2).memory);
  CHECK_THROWS_WITH(scratchOn({nullptr, {gpu(0).memory, 64}}), ContainsSubstring("the workspace uses memory of GPU 0"));
}

TEST_CASE("memory is refused unless the current GPU reaches it") {
  const std::vector<float> ordinary(1);
  CHECK_NOTHROW(checkSource(0, gpu(0).memory));
  CHECK_NOTHROW(checkSource(1, gpu(0).memory));
  CHECK_NOTHROW(checkSource(3, ordinary.data()));
  CHECK_THROWS_WITH(checkSource(0, gpu(1).memory), ContainsSubstring("GPU 1, but the current one is GPU 0"));
  CHECK_THROWS_WITH(checkSource(0, ordinary.data()), ContainsSubstring("src uses ordinary host memory"));
}
