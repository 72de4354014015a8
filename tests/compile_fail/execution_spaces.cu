// Code for one executor that is handed to the other. Unchecked, nvcc would only warn, and the call do nothing.
#include <array>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/mat.hpp>

using namespace gpuprim;

struct HostOnly {
  float operator()(float value) const { return value; }
};

struct HostOnlySource {
  int rows, cols;
  constexpr float operator()(int /*y*/, int /*x*/) const { return 0; }
};

struct HostOnlySink {
  int rows, cols;
  void store(int /*y*/, int /*x*/, float /*value*/) const {}
};

void calls(PtrStepSz<const float> src, PtrStepSz<float> dst, cudaStream_t stream) {
#if defined(CASE_host_functor)  // expect: calling a __host__ function
  gridTransform(src, dst, HostOnly{}, stream);
#elif defined(CASE_host_source)            // expect: calling a constexpr __host__ function
  gridTranspose(HostOnlySource{}, dst, stream);
#elif defined(CASE_host_sink)              // expect: calling a __host__ function
  gridCopy(src, HostOnlySink{}, stream);
#elif defined(CASE_device_lambda_on_host)  // expect: host executor cannot use
  const auto lambda = [] __device__(float value) -> float { return value; };
  gridTransform(src, dst, lambda, host);
#elif defined(CASE_host_owner_on_gpu)      // expect: cannot reach a HostMat
  gridCopy(HostMat<float>(), dst, stream);
#else
  gridCopy(src, dst, stream);
#endif
}
