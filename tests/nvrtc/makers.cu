#include "makers.cuh"

static_assert(gpuprim::channel_count<float3> == 3 && gpuprim::channel_count<__half2> == 2);

extern "C" __global__ void useAll(const unsigned char* pixels, float* out) { makers::useAll(pixels, out); }
