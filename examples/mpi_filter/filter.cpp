// The gpuprim part of mpi_filter, written once for both executors: a cudaStream_t, or gp::host.
#include "filter.hpp"

#include <algorithm>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/transform.hpp>
#include <gpuprim/ptr2d/window.hpp>
#include <utility>
#include <vector>

namespace gp = gpuprim;

namespace {

template <gp::Element T>
void transfer(gp::PtrStepSz<const T> src, gp::PtrStepSz<T> dst, gp::Host /*host*/) {
  for (int y = 0; y < src.rows; ++y) std::copy_n(src.row(y), src.cols, dst.row(y));
}

/// Copies to or from the GPU, and waits, because MPI knows nothing of streams.
template <gp::Element T>
void transfer(gp::PtrStepSz<const T> src, gp::PtrStepSz<T> dst, cudaStream_t stream) {
  gp::checkCuda(
      cudaMemcpy2DAsync(dst.data, dst.step, src.data, src.step, static_cast<std::size_t>(src.cols) * sizeof(T),
                        static_cast<std::size_t>(src.rows), cudaMemcpyDefault, stream),
      "cudaMemcpy2DAsync");
  gp::checkCuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

/// One rank's rows and their halo, in the executor's memory. Rows are named by their place in the whole image.
template <gp::Executor Executor>
class Strip {
 public:
  Strip(Rows owned, Rows held, int cols, Executor executor)
      : owned_(owned), held_(held), executor_(executor), image_(held.count(), cols), spare_(held.count(), cols) {}

  void put(Rows rows, const float* pixels) {
    transfer<float>({rows.count(), image_.cols, pixels}, image_.roi(rectOf(rows)), executor_);
  }

  void get(Rows rows, float* pixels) const {
    transfer<float>(image_.roi(rectOf(rows)), {rows.count(), image_.cols, pixels}, executor_);
  }

  /// The window reads the halo where there is one, and the border only where the whole image ends. So each pixel
  /// is the same sum as in a single process.
  void blur(const std::vector<float>& taps) {
    const gp::Rect own = rectOf(owned_);
    gp::gridSeparableFilter(gp::windowPtr(gp::brdReflect101(image_), own), spare_.roi(own), taps, taps, executor_);
    std::swap(image_, spare_);
  }

  Summary summarise() const {
    const auto own = image_.roi(rectOf(owned_));
    const auto brightest = reduce<gp::Extremes<float>>(own, gp::MinMaxLoc{}).max;
    return {reduce<double>(gp::castPtr<double>(own), gp::Sum{}), brightest.value, owned_.begin + brightest.y,
            brightest.x};
  }

 private:
  gp::Rect rectOf(Rows rows) const { return {0, rows.begin - held_.begin, image_.cols, rows.count()}; }

  template <gp::Element Result, gp::Source Src>
  Result reduce(const Src& src, const gp::Reducer<gp::ValueOf<Src>> auto& reducer) const {
    gp::MatFor<Executor, Result> stored(1, 1);
    gp::gridReduce(src, stored, reducer, executor_);
    Result result{};
    transfer<Result>(stored, {1, 1, &result}, executor_);
    return result;
  }

  Rows owned_;
  Rows held_;
  Executor executor_;
  gp::MatFor<Executor, float> image_;
  gp::MatFor<Executor, float> spare_;
};

/// A message for each other rank with which `rowsFor(peer)` are shared.
std::vector<Message> messages(const Job& job, int cols, const std::invocable<int> auto& rowsFor) {
  std::vector<Message> all;
  for (int peer = 0; peer < job.size(); ++peer) {
    const Rows rows = rowsFor(peer);
    if (peer == job.rank() || rows.count() == 0) continue;
    all.push_back({peer, rows, std::vector<float>(static_cast<std::size_t>(std::int64_t{rows.count()} * cols))});
  }
  return all;
}

template <gp::Executor Executor>
Summary filterOn(const Job& job, const Options& options, const Split& split, float* pixels, Executor executor) {
  const Rows owned = split.owned(job.rank());
  const Rows held = split.held(job.rank());
  if (owned.count() == 0) return {};  // No rank expects a message from this one.

  auto outgoing = messages(job, options.cols, [&](int peer) { return intersection(owned, split.held(peer)); });
  auto incoming = messages(job, options.cols, [&](int peer) { return intersection(held, split.owned(peer)); });
  const std::vector<float> taps = gp::gaussianTaps(2 * options.radius + 1, options.radius / 3.0);

  Strip strip(owned, held, options.cols, executor);
  strip.put(owned, pixels);
  for (int pass = 0; pass < options.passes; ++pass) {
    for (Message& message : outgoing) strip.get(message.rows, message.pixels.data());
    Job::exchange(outgoing, incoming, options.cols);
    for (const Message& message : incoming) strip.put(message.rows, message.pixels.data());
    strip.blur(taps);
  }
  strip.get(owned, pixels);
  return strip.summarise();
}

}  // namespace

Summary filterStrip(const Job& job, const Options& options, const Split& split, std::span<float> pixels) {
  if (!options.cuda) return filterOn(job, options, split, pixels.data(), gp::host);
#ifdef __CUDACC__
  int gpus = 0;
  gp::checkCuda(cudaGetDeviceCount(&gpus), "--device cuda, but there is no usable GPU");
  gp::checkCuda(cudaSetDevice(job.localRank() % gpus), "cudaSetDevice");
  return filterOn(job, options, split, pixels.data(), cudaStreamPerThread);
#else
  throw std::runtime_error("--device cuda, but this program was built without nvcc");
#endif
}
