// Likely mistakes in a call, each with what the first compiler error must say.
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/histogram.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/broadcast.hpp>
#include <gpuprim/ptr2d/im2col.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/ragged.hpp>
#include <gpuprim/ptr2d/zip.hpp>

using namespace gpuprim;

void calls(PtrStepSz<const float> src, PtrStepSz<float> dst) {
  const std::array<float, 3> taps{};
#if defined(CASE_missing_border)  // expect: needs a border
  gridRowFilter(src, dst, taps, host);
#elif defined(CASE_const_destination)       // expect: destination is read-only
  gridCopy(src, src, host);
#elif defined(CASE_broadcast_destination)   // expect: destination is read-only
  gridCopy(src, broadcastPtr(dst, 1), host);
#elif defined(CASE_mismatched_channels)     // expect: differ in channels
  gridCopy(src, PtrStepSz<uchar3>(), host);
#elif defined(CASE_gpu_owner_on_host)       // expect: host executor cannot use a GpuMat
  gridRowFilter(brdWrap(GpuMat<float>().roi({})), dst, taps, host);
#elif defined(CASE_stream_without_nvcc)     // expect: compile this file with nvcc
  gridCopy(src, dst, cudaStream_t{});
#elif defined(CASE_too_many_threads)        // expect: lower block_dim_y
  gridTranspose<TransposePolicy<64, 32>>(src, dst, host);
#elif defined(CASE_transpose_tile_too_big)  // expect: choose a smaller tile_dim
  gridTranspose<TransposePolicy<256, 1>>(src, dst, host);
#elif defined(CASE_foreign_policy)          // expect: the constants tile_dim and block_dim_y
  gridTranspose<CopyPolicy<32, 1>>(src, dst, host);
#elif defined(CASE_filter_tile_too_big)     // expect: lower tile_cols or tile_rows
  gridSeparableFilter<FilterPolicy<256, 128, 8>>(brdWrap(src), dst, taps, taps, host);
#elif defined(CASE_too_many_taps)           // expect: deviceTaps
  gridRowFilter(brdWrap(src), dst, std::array<float, 300>{}, host);
#elif defined(CASE_ragged_batch)            // expect: needs images of one size
  zipPtr(raggedPtr(&src, 1, 4, 4), src);
#elif defined(CASE_color_histogram)         // expect: pick it with channelPtr
  gridHistogram(PtrStepSz<const uchar3>(), PtrStepSz<int>(), {0, 256}, host);
#elif defined(CASE_functor_arguments)       // expect: that takes the source's values
  gridTransform(src, dst, [](float a, float b) { return a + b; }, host);
#elif defined(CASE_chain_not_split)         // expect: split the chain
  gridCopy(im2colPtr(separablePtr(brdWrap(src), std::array<float, 5>{}, taps), Nchw{1}, {}), dst, host);
#elif defined(CASE_pointer_as_taps)         // expect: a pointer has no count
  gridRowFilter(brdWrap(src), dst, taps.data(), host);
#elif defined(CASE_integer_identity)        // expect: write it as 0.F
  gridReduce(src, dst, Reduction{0, [](auto a, auto b) { return a + b; }}, host);
#else
  gridRowFilter(brdWrap(src), dst, taps, host);
#endif
}
