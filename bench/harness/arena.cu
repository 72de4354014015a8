#include "harness/arena.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <gpuprim/core/graph.hpp>
#include <gpuprim/tune/timer.hpp>

using gpuprim::checkCuda;

namespace bench {
namespace {

constexpr int arena_bytes = 1 << 30;
constexpr unsigned threads = 256;
constexpr unsigned words_per_thread = 4;

__global__ void fillWithNoise(unsigned* words, Numbers numbers) {
  const unsigned index = blockIdx.x * threads + threadIdx.x;
  unsigned bits = index;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 15) * 0x2C9277B5U + 1;
  bits ^= bits >> 16;
  words[index] = numbers == Numbers::bytes ? bits : __float_as_uint(static_cast<float>(bits >> 8) * 0x1p-24F);
}

/// Triangle waves across and down the rows of a 4K frame, which rise by about one level from pixel to pixel.
__global__ void fillWithRamps(unsigned char* bytes, unsigned channels) {
  const unsigned index = blockIdx.x * threads + threadIdx.x;
  const auto wave = [](unsigned phase) { return min(phase % 200, 200 - phase % 200); };
  bytes[index] =
      static_cast<unsigned char>(wave(index / channels % cols) + wave(index / channels / cols) + index % channels * 20);
}

__global__ void moveWords(const uint4* __restrict__ in, std::size_t inWords, uint4* __restrict__ out,
                          std::size_t outWords) {
  const std::size_t first = std::size_t{blockIdx.x} * threads * words_per_thread + threadIdx.x;
  uint4 held[words_per_thread] = {};
  for (unsigned i = 0; i < words_per_thread; ++i) {
    if (first + i * threads < inWords) held[i] = in[first + i * threads];
  }
  __syncwarp();  // keeps the compiler from using one word before it has asked for the last
  for (unsigned i = 0; i < words_per_thread; ++i) {
    // A word that has no place in the output must still seem to matter, or its load would be dropped.
    const bool unlikely = (held[i].x ^ held[i].y ^ held[i].z ^ held[i].w) == 0x9E3779B9U;
    if (first + i * threads < outWords || unlikely) out[first + i * threads] = held[i];
  }
}

std::size_t slotBytes(const Workload& workload) {
  constexpr std::size_t page = 4096;
  return (std::max(workload.inBytes + workload.peerBytes, workload.outBytes) / page + 1) * page;
}

}  // namespace

const float* keepOnDevice(const std::vector<float>& values) {
  void* copy = nullptr;
  checkCuda(cudaMalloc(&copy, values.size() * sizeof(float)), "keepOnDevice");
  checkCuda(cudaMemcpy(copy, values.data(), values.size() * sizeof(float), cudaMemcpyDefault), "keepOnDevice");
  return static_cast<const float*>(copy);
}

Arena::Arena() : in_(1, arena_bytes), out_(1, arena_bytes), scratch_(1, Slot::scratch_bytes) {
  checkCuda(cudaStreamCreate(&stream_), "Arena");
}

Arena::~Arena() { cudaStreamDestroy(stream_); }

Slot Arena::slot(const Workload& workload, std::size_t index) {
  if (content_ != workload.inputs) {
    fillWithNoise<<<arena_bytes / 4 / threads, threads, 0, stream_>>>(reinterpret_cast<unsigned*>(in_.data()),
                                                                      workload.inputs);
    content_ = workload.inputs;
  }
  const std::size_t offset = index % (arena_bytes / slotBytes(workload)) * slotBytes(workload);
  return {in_.data() + offset, out_.data() + offset, scratch_.data(), stream_};
}

double Arena::time(const Workload& workload, const Call& call, std::size_t replays) {
  const std::size_t slots = std::min<std::size_t>(arena_bytes / slotBytes(workload), 128);
  for (std::size_t i = 0; workload.draw && i < slots; ++i) {
    workload.draw(in_.data() + (slot(workload, i).in - in_.data()), static_cast<int>(i), stream_);
  }
  call(slot(workload, 0));  // loads the kernels, and lets libraries set themselves up outside the capture
  checkCuda(cudaStreamSynchronize(stream_), "warm-up");
  if (workload.waitsForEach) return wallTime(workload, call);
  // A call that takes milliseconds needs no help to be timed.
  const bool slow = gpuprim::microsecondsOf(stream_, [&] { call(slot(workload, 0)); }) > 5000;
  const std::size_t calls = slow ? 1 : std::max<std::size_t>(slots, 8);

  const auto callAll = [&] {
    for (std::size_t i = 0; i < calls; ++i) call(slot(workload, i));
  };
  const gpuprim::Graph graph(stream_, callAll, cudaStreamCaptureModeRelaxed);
  std::vector<double> microseconds(replays);
  for (double& elapsed : microseconds) elapsed = gpuprim::microsecondsOf(stream_, [&] { graph.replay(stream_); });
  if (workload.draw) content_.reset();
  std::sort(microseconds.begin(), microseconds.end());
  return microseconds[replays / 2] / 1e6 / static_cast<double>(calls);
}

double Arena::wallTime(const Workload& workload, const Call& call) {
  std::vector<double> seconds(501);
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    const Slot next = slot(workload, i);
    const auto start = std::chrono::steady_clock::now();
    call(next);
    checkCuda(cudaStreamSynchronize(stream_), "timing");
    seconds[i] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

std::vector<float> Arena::resultOf(const Workload& workload, const Call& call) {
  const Slot first = slot(workload, 0);
  checkCuda(cudaMemsetAsync(first.out, 0xFF, workload.outBytes, stream_), "comparison");
  call(first);
  std::vector<unsigned char> bytes(workload.outBytes);
  checkCuda(cudaMemcpy(bytes.data(), first.out, bytes.size(), cudaMemcpyDefault), "comparison");
  if (workload.outputs == Numbers::bytes) return {bytes.begin(), bytes.end()};
  if (workload.outputs == Numbers::halves) {
    const auto* halves = reinterpret_cast<const __half*>(bytes.data());
    return {halves, halves + bytes.size() / sizeof(__half)};
  }
  if (workload.outputs == Numbers::shorts) {
    const auto* shorts = reinterpret_cast<const unsigned short*>(bytes.data());
    return {shorts, shorts + bytes.size() / sizeof(short)};
  }
  std::vector<float> floats(bytes.size() / sizeof(float));
  std::memcpy(floats.data(), bytes.data(), bytes.size());
  return floats;
}

std::optional<std::string> Arena::disagreement(const Workload& workload, const Peer& peer) {
  slot(workload, 0);  // brings the noise back first, or that would overwrite the ramps
  if (peer.needsSmoothInput) {
    const unsigned channels = workload.inBytes == pixels ? 1 : 3;
    fillWithRamps<<<3 * pixels / threads, threads, 0, stream_>>>(reinterpret_cast<unsigned char*>(in_.data()),
                                                                 channels);
  }
  if (workload.draw) workload.draw(in_.data(), 0, stream_);
  const std::vector<float> ours = resultOf(workload, workload.call);
  const std::vector<float> theirs = resultOf(workload, [&](const Slot& first) {
    peer.call(first);
    if (peer.toOurForm) peer.toOurForm(first);
  });
  if (peer.needsSmoothInput || workload.draw) content_.reset();
  std::size_t outliers = 0;
  std::size_t last = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (std::abs(ours[i] - theirs[i]) <= peer.tolerance) continue;
    ++outliers;
    last = i;
  }
  if (static_cast<double>(outliers) <= peer.outlierShare * static_cast<double>(ours.size())) return std::nullopt;
  return std::to_string(outliers) + " results differ, such as number " + std::to_string(last) + ": " +
         std::to_string(theirs[last]) + " against our " + std::to_string(ours[last]);
}

Call Arena::floorOf(const Workload& workload) {
  return [inWords = workload.inBytes / sizeof(uint4), outWords = workload.outBytes / sizeof(uint4)](const Slot& slot) {
    const auto blocks = static_cast<unsigned>((std::max(inWords, outWords) - 1) / (threads * words_per_thread) + 1);
    moveWords<<<blocks, threads, 0, slot.stream>>>(reinterpret_cast<const uint4*>(slot.in), inWords,
                                                   reinterpret_cast<uint4*>(slot.out), outWords);
    checkCuda(cudaGetLastError(), "floor");
  };
}

}  // namespace bench
