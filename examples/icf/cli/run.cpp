#include "run.hpp"

#include <gpuprim/ptr2d/mat.hpp>

#include "common/timing.hpp"
#include "icf/fused.hpp"

namespace gp = gpuprim;

namespace icf::cli {
namespace {

/// `stacked` is the tables, one below the other.
template <gp::Executor Exec>
void runFused(const Layout& layout, gp::PtrStepSz<const uchar3> frame, gp::PtrStepSz<int> stacked, Exec executor) {
  Fused<Exec> fused(layout);
  const auto call = [&] { fused(gp::splitRows(frame, 1), gp::splitRows(stacked, layout.channels()), executor); };
  // A copy of this size reads and writes as much in all as the call does.
  const std::size_t bytes = (static_cast<std::size_t>(frame.rows * frame.cols) * sizeof(uchar3) +
                             static_cast<std::size_t>(stacked.rows * stacked.cols) * sizeof(int)) /
                            2;
  if constexpr (gp::DeviceExecutor<Exec>) {
    examples::runTimed("channels", bytes, executor.stream, call);
  } else {
    examples::runTimed("channels", bytes, executor, call);
  }
}

}  // namespace

Integrals computeIntegrals(const examples::Image& image, [[maybe_unused]] examples::Device device) {
  const Layout layout{.rows = image.rows, .cols = image.cols};
  Integrals integrals(layout);
  const gp::PtrStepSz frame(image.rows, image.cols, reinterpret_cast<const uchar3*>(image.bytes.data()));
  const gp::PtrStepSz<int> stacked(layout.channels() * integrals.rows, integrals.cols, integrals.sums.data());
#ifdef ICF_WITH_CUDA
  if (device == examples::Device::cuda) {
    const gp::Device executor{cudaStreamPerThread};
    gp::GpuMat<uchar3> deviceFrame(frame.rows, frame.cols);
    gp::GpuMat<int> deviceStacked(stacked.rows, stacked.cols);
    deviceFrame.upload(frame, executor.stream);
    runFused(layout, deviceFrame, deviceStacked, executor);
    deviceStacked.download(stacked, executor.stream);
    gp::checkCuda(cudaStreamSynchronize(executor.stream), "cudaStreamSynchronize");
    return integrals;
  }
#endif
  runFused(layout, frame, stacked, gp::host);
  return integrals;
}

}  // namespace icf::cli
