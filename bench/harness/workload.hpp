// One row of the benchmark: a public call, the memory that it must move, and the peers that do the same job.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <gpuprim/core/executor.hpp>
#include <gpuprim/ptr2d/glob.hpp>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// 4K
inline constexpr int rows = 2160;
inline constexpr int cols = 3840;
inline constexpr std::size_t pixels = std::size_t{rows} * cols;

/// What one timed call gets. Successive calls get different inputs and outputs, so that none finds them in the cache.
struct Slot {
  const std::byte* in;
  std::byte* out;
  /// For intermediate images and workspaces. It is the same for all calls, as it would be in a program.
  std::byte* scratch;
  cudaStream_t stream;

  static constexpr std::size_t scratch_bytes = std::size_t{512} << 20;

  template <class T>
  gpuprim::PtrStepSz<const T> input(int rowCount = rows, int colCount = cols) const {
    return {rowCount, colCount, reinterpret_cast<const T*>(in)};
  }

  template <class T>
  gpuprim::PtrStepSz<T> output(int rowCount = rows, int colCount = cols) const {
    return {rowCount, colCount, reinterpret_cast<T*>(out)};
  }

  gpuprim::Device executor() const { return {stream, {scratch, scratch_bytes}}; }
};

using Call = std::function<void(const Slot&)>;

/// Inputs are uniform noise: bytes, or floats in [0, 1). Outputs may be halves or unsigned shorts too.
enum class Numbers { bytes, floats, halves, shorts };

template <gpuprim::Pixel T>
inline constexpr Numbers numbers_of = std::same_as<gpuprim::ChannelOf<T>, float> ? Numbers::floats : Numbers::bytes;

struct Peer {
  std::string name;
  Call call;
  /// How far its result may be from ours.
  double tolerance = 0;
  /// The share of results that may be further off, as they are where a threshold follows a different rounding.
  double outlierShare = 0;
  /// Compares on gentle ramps of bytes, for a peer that samples up to a pixel away from us. It is timed on noise.
  bool needsSmoothInput = false;
  /// Optional: rewrites its result before the comparison. It is not timed.
  Call toOurForm{};
};

struct Workload {
  std::string id;
  Numbers inputs;
  std::size_t inBytes;
  Numbers outputs;
  std::size_t outBytes;
  Call call;
  std::vector<Peer> peers;
  /// Optional: makes each call's input, where noise will not do.
  std::function<void(std::byte* input, int index, cudaStream_t stream)> draw{};
  /// Optional: says what is wrong, if the timed calls did not do their job.
  std::function<std::optional<std::string>()> verify{};
  /// Times each call and a synchronise after it on the host's clock, where others are replayed from a graph.
  bool waitsForEach = false;
  /// Room after the input, for what a peer needs in another form.
  std::size_t peerBytes = 0;
};

/// A workload from one 4K image to another.
template <gpuprim::Pixel In, gpuprim::Pixel Out = In>
Workload imageWorkload(std::string id, Call call, std::vector<Peer> peers) {
  return {std::move(id),        numbers_of<In>,  pixels * sizeof(In), numbers_of<Out>,
          pixels * sizeof(Out), std::move(call), std::move(peers)};
}

/// A copy that lives in device memory until the program ends.
const float* keepOnDevice(const std::vector<float>& values);

std::vector<Workload> transposeWorkloads();
std::vector<Workload> blockWorkloads();
std::vector<Workload> filterWorkloads();
std::vector<Workload> neighborhoodWorkloads();
std::vector<Workload> windowWorkloads();
std::vector<Workload> chainWorkloads();
std::vector<Workload> recipeWorkloads();
std::vector<Workload> reduceWorkloads();
std::vector<Workload> integralWorkloads();
std::vector<Workload> resizeWorkloads();
std::vector<Workload> icfWorkloads();
std::vector<Workload> im2colWorkloads();
std::vector<Workload> warpWorkloads();
std::vector<Workload> videoWorkloads();
std::vector<Workload> histogramWorkloads();
std::vector<Workload> preprocessWorkloads();
std::vector<Workload> fftWorkloads();
std::vector<Workload> objectWorkloads();
std::vector<Workload> kcfWorkloads();

}  // namespace bench
