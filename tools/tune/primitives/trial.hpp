// What the cases share: the executor, their inputs, and the search.
#pragma once

#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/tune/search.hpp>
#include <random>

#include "catalog.hpp"

namespace tuner {

using namespace gpuprim;

/// The pixel type that this file is being compiled for.
using BuiltPixel = GPUPRIM_TUNE_PIXEL;

/// The build that only shows that the tool compiles has one type, one count of taps, and the default as its candidate.
#if defined(GPUPRIM_TUNE_SAMPLE)
inline constexpr bool is_sample = true;
#else
inline constexpr bool is_sample = false;
#endif

#if defined(__CUDACC__)
using Exec = Device;
inline const Exec executor{cudaStreamPerThread};
#else
using Exec = Host;
inline const Exec executor{};
#endif

template <Pixel T>
using Image = MatFor<Exec, T>;

/// Any bytes, or floats from 0 to 1.
template <Pixel T>
Image<T> noise(int rows, int cols) {
  using Channel = ChannelOf<T>;
  HostMat<T> values(rows, cols);
  std::minstd_rand random;
  for (int y = 0; y < rows; ++y) {
    auto* channels = reinterpret_cast<Channel*>(&values(y, 0));
    for (int i = 0; i < cols * channel_count<T>; ++i) {
      const auto bits = static_cast<unsigned>(random() >> 7);
      channels[i] = std::integral<Channel> ? static_cast<Channel>(bits) : static_cast<Channel>(bits * 0x1p-24);
    }
  }
#if defined(__CUDACC__)
  Image<T> image(rows, cols);
  image.upload(values, executor.stream);
  checkCuda(cudaStreamSynchronize(executor.stream), "upload");
  return image;
#else
  return values;
#endif
}

/// Ranks the candidates against the present default, which is `Trait` itself.
template <class Trait, class Candidates, InMemory Dst, std::invocable<Trait, Exec> Call>
Outcome search(const Job& job, Dst& dst, const Call& call, double tolerance = 0) {
  TuneOptions options = job.options;
  options.tolerance = tolerance;
  using Tried = std::conditional_t<is_sample, PolicyList<Trait>, Candidates>;
  const Ranking ranking = tunePolicies<Trait>(Tried{}, call, dst, executor, options);
  return {ranking, tunedDefault<Trait>(ranking)};
}

}  // namespace tuner
