// What the manual's snippets take for granted. "PAGE.N" is the Nth cpp block of PAGE, which CompileSnippets.cmake cuts
// out. Each template of a snippet is instantiated here, and so is each kernel. Nothing here runs.

// A snippet may end with a result that its reader goes on to use.
#pragma nv_diag_suppress declared_but_not_referenced, set_but_not_used

#define GPUPRIM_TUNING_HEADER "docs/policies.md.2"

// These come first, because they are whole files.
#include "README.md.1"
#include "docs/getting-started.md.1"
#include "docs/getting-started.md.2"

template gp::GpuMat<float> horizontalGradient(const gp::GpuMat<gp::uchar>&, cudaStream_t);
template gp::HostMat<float> horizontalGradient(const gp::HostMat<gp::uchar>&, gp::Host);

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <gpuprim/grid/fft.hpp>
#include <gpuprim/interop/opencv.hpp>
#include <gpuprim/interop/thrust.hpp>
#include <gpuprim/tune/report.hpp>
#include <gpuprim/tune/search.hpp>
#include <iostream>
#include <vector>

#include "icf/fused.hpp"
#include "kcf/tracker.hpp"

#if defined(GPUPRIM_TEST_CUFFT)
#include <gpuprim/fft/cufft.hpp>
#endif
#if defined(GPUPRIM_TEST_OPENCV)
#include <opencv2/core/cuda.hpp>
#endif

using Bgr = gp::PtrStepSz<const uchar3>;
using Bytes = gp::PtrStepSz<gp::uchar>;
using Floats = gp::PtrStepSz<float>;
using FiveTaps = std::array<float, 5>;

void chains(Bytes gray, Bytes mask, Bytes sharpened, Bytes opened, Floats detail, FiveTaps taps,
            gp::PtrStepSz<gp::MeanAndDeviation<1>> focus, cudaStream_t stream) {
#include "docs/chains.md.1"
#include "docs/chains.md.2"
}

void workspace(Floats src, Floats dst, const std::vector<float>& taps, void* memory, cudaStream_t stream) {
#include "docs/contracts.md.1"
}

#include "docs/contracts.md.2"

#include "docs/objects.md.1"

void objects(Floats heat, Bgr frame, gp::GpuMat<gp::CropBox>& boxes, gp::GpuMat<int>& count,
             gp::PtrStepSz<uchar3> patches, Bytes gray, gp::PtrStepSz<int> labels, cudaStream_t stream) {
#include "docs/objects.md.2"
#include "docs/objects.md.3"
}

struct PhasedBody {
  struct Shared {};

  GPUPRIM_HD void loadTile(int /*thread*/, Shared& /*shared*/) const {}
  GPUPRIM_HD void storeTile(int /*thread*/, Shared& /*shared*/) const {}

  GPUPRIM_HD void operator()(const gp::ThreadBlock<32>& block, Shared& shared) const {
#include "docs/contributing.md.1"
  }
};

#include "docs/extending.md.1"

void neighborhood(Floats response, Bytes peaks, cudaStream_t stream) {
#include "docs/extending.md.2"
}

#include "docs/extending.md.3"

void tiles(Bytes before, Bytes after, gp::PtrStepSz<int> changes, cudaStream_t stream) {
#include "docs/extending.md.4"
  gp::gridTiles(gp::zipPtr(before, after), changes, TileDifferences{}, gp::Host{.order = gp::ThreadOrder::descending});
}

#include "docs/extending.md.5"

void ownKernel(Bgr frame, Bytes edges, cudaStream_t stream) {
#include "docs/extending.md.6"
}

using Spectrum = gp::PtrStepSz<cuda::std::complex<float>>;

void smallFft(gp::BatchPtr<Floats> patches, Floats window, gp::BatchPtr<Spectrum> spectra, Spectrum pattern,
              gp::BatchPtr<Floats> responses, cudaStream_t stream) {
#include "docs/fft.md.1"
}

#if defined(GPUPRIM_TEST_CUFFT)
void fft(int rows, int cols, int count, cudaStream_t stream) {
#include "docs/fft.md.2"
}
#endif

void channelFeatures(Bgr frame, cudaStream_t stream) {
#include "docs/icf.md.1"
}

void darknet(const float* im, int channels, int height, int width, int ksize, int stride, int pad, float* dataCol,
             cudaStream_t executor) {
#include "docs/im2col.md.1"
}

#if defined(GPUPRIM_TEST_OPENCV)
void openCv(const cv::cuda::GpuMat& frame, cv::cuda::GpuMat& gray, cv::Rect rect, cudaStream_t stream) {
#include "docs/interop.md.1"
}
#endif

void thrustRange(Floats image, cudaStream_t stream) {
#include "docs/interop.md.2"
}

void tracking(int rows, int cols, Bgr first, const std::vector<Bgr>& frames, kcf::Box box, cudaStream_t stream) {
  const auto [x, y, width, height] = box;
#include "docs/kcf.md.1"
}

void migrating(Bytes a, Bytes b, Bytes dst, Bytes mask, cudaStream_t s) {
#include "docs/migrating.md.1"
}

void policies(Floats src, Floats dst, cudaStream_t stream) {
#include "docs/policies.md.1"
  gp::gridTranspose(src, dst, stream);  // with the tuning header's policy
}

static_assert(gp::TransposeTuning<float>::tile_dim == 32, "the tuning header has no effect");

void tuning(Bgr frame, gp::GpuMat<gp::uchar>& dst, FiveTaps taps, cudaStream_t stream) {
#include "docs/policies.md.3"
}

void extremes(Floats depth, Bytes valid, cudaStream_t stream) {
#include "docs/primitives.md.1"
}

void cropping(Bgr frame, const gp::CropBox* boxes, int count, Floats patches, cudaStream_t stream) {
#include "docs/sampling.md.1"
}

void resizing(Bgr frame, gp::PtrStepSz<uchar3> small, cudaStream_t stream) {
#include "docs/sampling.md.2"
  gp::gridCopy(half, small, stream);
}

#include "docs/adaptors.md.1"

void sourceAndSink(Bytes target, cudaStream_t stream) {
  gp::gridCopy(Checkerboard{target.rows, target.cols}, Mirrored{target.rows, target.cols, target}, stream);
}

void mpiStrip(Floats strip, gp::Rect ownRows, Floats result, const std::vector<float>& taps, cudaStream_t executor) {
#include "examples/mpi_filter/README.md.1"
}
