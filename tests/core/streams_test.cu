// The contracts about streams and graphs, which only a GPU can show.
#include <atomic>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/crops.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/ragged.hpp>

#include "support/image.hpp"
#include "support/primitives.hpp"

using namespace gpuprim;

namespace {

constexpr int side = 48;

std::vector<float> identityTaps(std::size_t count) {
  std::vector<float> taps(count);
  taps[count / 2] = 1;
  return taps;
}

/// Spins until the host sets the flag, or for about two seconds.
__global__ void waitForFlag(const volatile int* flag) {
  const long long start = clock64();
  while (*flag == 0 && clock64() - start < 4'000'000'000) {
  }
}

/// Keeps a stream busy until `open` is called.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) : stream_(stream) {
    flag_(0, 0) = 0;
    waitForFlag<<<1, 1, 0, stream>>>(flag_.data());
  }

  bool isHolding() const { return cudaStreamQuery(stream_) == cudaErrorNotReady; }

  void open() {
    std::atomic_ref(flag_(0, 0)) = 1;
    checkCuda(cudaStreamSynchronize(stream_), "Gate");
  }

 private:
  cudaStream_t stream_;
  MappedMat<int> flag_{1, 1};
};

}  // namespace

TEST_CASE("calls follow their stream, and wait for no other", "[stress]") {
  const test::Stream stream;
  const test::Stream other;
  const test::AnyImage src(test::Format::of<float>(), {side, side});
  for (const test::Primitive& primitive : test::floatPrimitives()) {
    CAPTURE(primitive.name);
    const test::AnyImage dst(primitive.to, primitive.resultSize({side, side}));
    const auto callOn = [&](float value) {
      gridFill(src.planes().as<float>()[0], value, stream);
      primitive.call(src.planes(), dst.planes(), {stream});
    };
    // CUDA loads a kernel at its first launch, and may wait for the GPU then.
    callOn(7);
    stream.finish();
    const test::Values expected = dst.read();
    if (primitive.name == "copy" || primitive.name == "resize-linear") {
      CHECK_VALUES(expected, test::Values(expected.rows, expected.cols, 1, 7));
    }
    callOn(0);
    stream.finish();

    Gate own(stream);
    Gate foreign(other);
    callOn(7);
    CHECK(own.isHolding());
    own.open();
    CHECK(foreign.isHolding());
    foreign.open();
    CHECK_VALUES(dst.read(), expected);
  }
}

TEST_CASE("each kernel of a long chain sees all that the one before wrote", "[stress]") {
  constexpr int large = 1500;
  const test::Image<float> a(test::Values(large, large));
  const test::Image<float> b(large, large);
  const auto addOne = [] __host__ __device__(float value) { return value + 1; };
  EACH_RUNNER()([&](const Device& exec) {
    for (int i = 0; i < 200; ++i) {
      gridTranspose(a.view(), b.view(), exec);
      gridTransform(b.view(), a.view(), addOne, exec);
    }
  });
  CHECK_VALUES(a.read(), test::Values(large, large, 1, 200));
}

TEST_CASE("a fused filter of 63 taps is one graph node, and with a workspace a longer one is two") {
  const test::Image<float> src(test::Values(side, side));
  const test::Image<float> dst(side, side);
  const auto blur = [&](std::size_t taps, const auto& exec) {
    gridSeparableFilter(brdReplicate(src.view()), dst.view(), identityTaps(taps), identityTaps(taps), exec);
  };
  const cudaStream_t stream = test::executor().stream;
  CHECK(test::Graph(stream, [&] { blur(63, stream); }).nodeCount() == 1);
  const std::size_t bytes = scratchBytes([&](auto query) { blur(64, query); });
  const auto workspace = test::allocate(bytes);
  CHECK(test::Graph(stream, [&] { blur(64, Device{stream, {workspace.get(), bytes}}); }).nodeCount() == 2);
}

TEST_CASE("lambdas work as functors") {
  const test::Image<float> image(test::Values{{1, 2}});
  const float factor = 3;
  const auto both = [=] __host__ __device__(float value) { return value * factor; };
  const auto deviceOnly = [] __device__(float value) -> float { return value + 1; };
  gridTransform(image.view(), onStore(image.view(), deviceOnly), both, test::executor());
  CHECK_VALUES(image.read(), {{4, 7}});

  HostMat<float> onHost(1, 1);
  onHost(0, 0) = 2;
  gridTransform(onHost, onHost, both, host);
  CHECK(onHost(0, 0) == 6);
}

TEST_CASE("images go up and down, and kernels reach mapped memory") {
  const cudaStream_t stream = test::executor().stream;
  HostMat<int> source(3, 5, Padding::none);
  for (int i = 0; i < 15; ++i) source.data()[i] = i;
  GpuMat<int> onGpu(3, 5);
  MappedMat<int> turned(5, 3);
  HostMat<int> back(3, 5);
  onGpu.upload(source, stream);
  gridTranspose(onGpu, turned, stream);
  onGpu.download(back, stream);
  test::finish();
  CHECK(turned(4, 1) == 9);
  CHECK(back(2, 3) == 13);
  CHECK_REFUSED("GpuMat::upload: src is 5x3, but dst is 3x5", onGpu.upload(turned, stream));
}

TEST_CASE("a CUDA failure becomes a CudaError, and does not linger", "[large]") {
  CHECK_THROWS_AS(GpuMat<double>(1'000'000, 1'000'000), CudaError);
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("ordinary host memory is refused before a launch, in a capture too") {
  if (detail::gpuAttribute("test", cudaDevAttrPageableMemoryAccess) != 0) SKIP("this GPU reaches all host memory");
  constexpr const char* words = "uses ordinary host memory";
  HostMat<float> memory(16 * side, 16 * side);
  const PtrStepSz<float> onHost = memory;
  const test::Image<float> src(test::Values(side, side));
  const test::AnyImage from(test::Format::of<float>(), {side, side});
  const auto refuseAll = [&] {
    for (const test::Primitive& primitive : test::floatPrimitives()) {
      CAPTURE(primitive.name);
      const test::Size size = primitive.resultSize({side, side});
      const test::Planes to{reinterpret_cast<std::byte*>(memory.data()), size, primitive.to.bytes(size.cols)};
      CHECK_REFUSED(words, primitive.call(from.planes(), to, exec));
    }
  };
  refuseAll();
  CHECK(test::Graph(test::executor().stream, refuseAll, cudaStreamCaptureModeGlobal).nodeCount() == 0);

  const test::Image<float> dst(side, side);
  const auto edged = brdReplicate(src.view());
  const auto plane = splitRows(dst.view(), 1);
  const std::vector<CropBox> boxes{{8, 8, 4, 4}};
  const std::vector<PtrStepSz<float>> views{src.view()};
  const Device cramped{test::executor().stream, {memory.data(), memory.step() * 16 * side}};
  CHECK_REFUSED(words, gridCopy(onHost.roi({0, 0, side, side}), dst.view(), exec));
  CHECK_REFUSED(words, gridCopy(src.view(), maskPtr(dst.view(), onHost.roi({0, 0, side, side})), exec));
  CHECK_REFUSED(words, gridCopy(cropsPtr(interNearest(edged), boxes.data(), 1, side, side), plane, exec));
  CHECK_REFUSED(words, gridCopy(raggedPtr(views.data(), 1, side, side), plane, exec));
  CHECK_REFUSED(words, gridRowFilter(edged, dst.view(), deviceTaps(memory.data(), 3), exec));
  CHECK_REFUSED(words, gridSeparableFilter(edged, dst.view(), identityTaps(64), identityTaps(64), cramped));
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE("what a graph allocates is not taken for host memory") {
  const cudaStream_t stream = test::executor().stream;
  const test::Image<float> dst(side, side);
  const test::Graph graph(stream, [&] {
    float* data = nullptr;
    checkCuda(cudaMallocAsync(&data, side * side * sizeof(float), stream), "cudaMallocAsync");
    gridFill(PtrStepSz(side, side, data), 7.F, stream);
    gridCopy(PtrStepSz(side, side, data), dst.view(), stream);
    checkCuda(cudaFreeAsync(data, stream), "cudaFreeAsync");
  });
  graph.replay(stream);
  CHECK_VALUES(dst.read(), test::Values(side, side, 1, 7));
}

TEST_CASE("scratch on a bare stream outlasts a synchronise, and leaves the application's pool and captures alone") {
  const test::Image<float> src(test::Values(side, side, 1, 7));
  const test::Image<float> dst(side, side);
  const test::Stream other;
  const auto blur = [&] {
    gridSeparableFilter(brdReplicate(src.view()), dst.view(), identityTaps(64), identityTaps(64), test::executor());
  };
  const auto attribute = [](cudaMemPool_t pool, cudaMemPoolAttr which) {
    std::uint64_t value = 0;
    checkCuda(cudaMemPoolGetAttribute(pool, which, &value), "cudaMemPoolGetAttribute");
    return value;
  };
  cudaMemPool_t applications = nullptr;
  checkCuda(cudaDeviceGetMemPool(&applications, detail::currentGpu("test")), "cudaDeviceGetMemPool");
  const std::uint64_t usedBefore = attribute(applications, cudaMemPoolAttrUsedMemHigh);

  blur();
  CHECK(test::Graph(other, blur, cudaStreamCaptureModeGlobal).nodeCount() == 0);
  CHECK_VALUES(dst.read(), test::Values(side, side, 1, 7));
  CHECK(attribute(detail::scratchPool("test", 0), cudaMemPoolAttrReservedMemCurrent) > 0);
  CHECK(attribute(applications, cudaMemPoolAttrUsedMemHigh) == usedBefore);
  CHECK(attribute(applications, cudaMemPoolAttrReleaseThreshold) == 0);
}
