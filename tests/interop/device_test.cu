// Thrust's and CUB's algorithms, and CUDA's pitched allocations, on the GPU.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <cub/device/device_reduce.cuh>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/interop/mdspan.hpp>
#include <gpuprim/interop/pitched.hpp>
#include <gpuprim/interop/thrust.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <memory>
#include <numeric>
#include <vector>

#include "support/backend.hpp"

using namespace gpuprim;

namespace {

using DeviceMemory = std::unique_ptr<void, cudaError_t (*)(void*)>;

struct Twice {
  GPUPRIM_HD int operator()(int value) const { return 2 * value; }
};

__global__ void numberElements(StridedMdspan<int, 3> span) {
  const auto item = static_cast<int>(blockIdx.x);
  const auto y = static_cast<int>(threadIdx.y);
  const auto x = static_cast<int>(threadIdx.x);
  span(item, y, x) = static_cast<int>((item * span.extent(1) + y) * span.extent(2) + x);
}

std::vector<int> countingUpTo(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<int> download(const thrust::device_vector<int>& vector) {
  std::vector<int> numbers(vector.size());
  test::copyBytes(numbers.data(), vector.data().get(), numbers.size() * sizeof(int));
  return numbers;
}

// Thrust fills vectors on the default stream, which the tests' stream does not wait for.
void awaitThrust() { checkCuda(cudaStreamSynchronize(nullptr), "awaitThrust"); }

static_assert(!detail::DeviceVector<std::vector<int>>);

}  // namespace

TEST_CASE("a device_vector goes to pitched memory and back", "[interop]") {
  const auto run = EACH_RUNNER();
  const thrust::device_vector<int> src(countingUpTo(35));
  thrust::device_vector<int> dst(35);
  awaitThrust();
  void* data = nullptr;
  std::size_t pitch = 0;
  checkCuda(cudaMallocPitch(&data, &pitch, 7 * sizeof(int), 5), "cudaMallocPitch");
  const DeviceMemory owner(data, cudaFree);
  const auto pitched = fromPitched(static_cast<int*>(data), pitch, 5, 7);

  run([&](const test::Exec& exec) {
    gridCopy(fromThrust(src, 5, 7), pitched, exec);
    gridCopy(fromPitched<const int>({data, pitch, 7 * sizeof(int), 5}), fromThrust(dst, 5, 7), exec);
  });
  CHECK(download(dst) == countingUpTo(35));
  static_assert(std::same_as<decltype(fromThrust(src, 5, 7)), ResidentPtr<const int, Reach::gpu>>);
  CHECK_REFUSED("35 elements, too few for 6x6", fromThrust(dst, 6, 6));
}

TEST_CASE("Thrust and CUB read a lazy batch that a kernel wrote through an mdspan", "[interop]") {
  constexpr int count = 3 * 5 * 7;
  const cudaStream_t stream = test::executor().stream;
  cudaPitchedPtr memory{};
  checkCuda(cudaMalloc3D(&memory, {7 * sizeof(int), 5, 3}), "cudaMalloc3D");
  const DeviceMemory owner(memory.ptr, cudaFree);
  const auto batch = fromPitchedBatch<int>(memory, 3);
  numberElements<<<3, dim3(7, 5), 0, stream>>>(toMdspan(batch));
  test::finish();

  // With no policy, the iterators tell Thrust that their memory is the GPU's.
  const auto plain = toThrust(batch);
  const thrust::device_vector<int> copied(plain.begin(), plain.end());
  thrust::device_vector<int> total(1);
  awaitThrust();
  CHECK(download(copied) == countingUpTo(count));

  const auto doubled = toThrust(transformPtr(batch, Twice{}));
  CHECK(thrust::reduce(thrust::cuda::par.on(stream), doubled.begin(), doubled.end()) == count * (count - 1));

  const auto sum = [&](void* scratch, std::size_t& bytes) {
    checkCuda(cub::DeviceReduce::Sum(scratch, bytes, doubled.begin(), total.data().get(), doubled.size(), stream),
              "Sum");
  };
  std::size_t bytes = 0;
  sum(nullptr, bytes);
  const auto scratch = test::allocate(bytes);
  sum(scratch.get(), bytes);
  CHECK(download(total)[0] == count * (count - 1));
}

TEST_CASE("Thrust reads a HostMat on the host", "[interop]") {
  HostMat<int> image(2, 1);
  image(0, 0) = 3;
  image(1, 0) = 4;
  const auto range = toThrust(image);
  CHECK(thrust::reduce(range.begin(), range.end()) == 7);
}
