// Host-only code in a kernel, with gpuprim among the system headers, in which nvcc keeps its diagnostics to itself.
#include <algorithm>
#include <gpuprim/grid/copy.hpp>

using namespace gpuprim;

inline float helper(float value) { return value; }

struct Functor {
#if defined(CASE_clamp)  // expect: calling a constexpr __host__ function
  GPUPRIM_HD float operator()(float value) const { return std::clamp(value, 0.F, 1.F); }
#elif defined(CASE_helper)   // expect: calling a __host__ function
  GPUPRIM_HD float operator()(float value) const { return helper(value); }
#elif defined(CASE_functor)  // expect: calling a __host__ function
  float operator()(float value) const { return value; }
#else
  GPUPRIM_HD float operator()(float value) const { return value; }
#endif
};

struct Ramp {
  int rows, cols;
#if defined(CASE_source)  // expect: calling a __host__ function
  float operator()(int y, int /*x*/) const { return static_cast<float>(y); }
#else
  GPUPRIM_HD float operator()(int y, int /*x*/) const { return static_cast<float>(y); }
#endif
};

void calls(PtrStepSz<float> dst, cudaStream_t stream) { gridTransform(Ramp{}, dst, Functor{}, stream); }
