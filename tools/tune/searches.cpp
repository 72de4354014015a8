// The catalogue's entries as searches. This file is compiled once for each part, so that the build runs in parallel.
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/tune/search.hpp>
#include <random>
#include <string_view>

#include "cases.hpp"
#include "catalog/catalog.hpp"

namespace tuner {
namespace {

using namespace gpuprim;

#if defined(__CUDACC__)
using Exec = Device;
const Exec executor{cudaStreamPerThread};
#else
using Exec = Host;
const Exec executor{};
#endif

template <Pixel T>
using Image = MatFor<Exec, T>;

/// Any bytes, or floats from 0 to 1.
template <Pixel T>
Image<T> noise(catalog::Size size) {
  using Channel = ChannelOf<T>;
  HostMat<T> values(size.rows, size.cols);
  std::minstd_rand random;
  for (int y = 0; y < size.rows; ++y) {
    auto* channels = reinterpret_cast<Channel*>(&values(y, 0));
    for (int i = 0; i < size.cols * channel_count<T>; ++i) {
      const auto bits = static_cast<unsigned>(random() >> 7);
      channels[i] = std::integral<Channel> ? static_cast<Channel>(bits) : static_cast<Channel>(bits * 0x1p-24);
    }
  }
#if defined(__CUDACC__)
  Image<T> image(size.rows, size.cols);
  image.upload(values, executor.stream);
  checkCuda(cudaStreamSynchronize(executor.stream), "upload");
  return image;
#else
  return values;
#endif
}

/// Ranks the candidates against the present default, which is the trait itself.
template <class Entry>
Outcome search(Entry entry, const Job& job) {
  entry.taps = job.taps;
  const catalog::Sizes sizes = sizesOf(entry, {job.rows, job.cols});
  const auto src = noise<typename Entry::Source>(sizes.src);
  Image<typename Entry::Result> dst(sizes.dst.rows, sizes.dst.cols);
  const auto call = [&](auto policy, const Exec& exec) { entry.template call<decltype(policy)>(src, dst, exec); };
  TuneOptions options = job.options;
  options.tolerance = Entry::tolerance;
  const Ranking ranking =
      tunePolicies<typename Entry::Trait>(typename Entry::Candidates{}, call, dst, executor, options);
  return {ranking, tunedDefault<typename Entry::Trait>(ranking)};
}

template <class Entry>
constexpr bool isBuiltHere() {
  constexpr std::string_view wanted = GPUPRIM_TUNE_PRIMITIVE;
  constexpr std::string_view name = Entry::name;
  std::size_t hash = sizeof(typename Entry::Source) + 5 * static_cast<std::size_t>(Entry::compiled_taps - no_taps);
  for (const char letter : name) hash += static_cast<unsigned char>(letter);
  return (wanted == "all" || wanted == name) && hash % parts == GPUPRIM_TUNE_PART;
}

template <Pixel T>
void addCases(Cases& cases, const char* type) {
  catalog::forEachEntry<T, catalog::Purpose::tuning>([&]<class Entry>(const Entry& entry) {
    if constexpr (!std::same_as<typename Entry::Candidates, PolicyList<>>) {
      cases.push_back({Entry::name, type, Entry::compiled_taps, entry.taps});
      if constexpr (isBuiltHere<Entry>()) cases.back().run = [entry](const Job& job) { return search(entry, job); };
    }
  });
}

}  // namespace

template <std::size_t Part>
Cases casesOfPart() {
  Cases cases;
  addCases<uchar>(cases, "u8");
  addCases<uchar3>(cases, "u8x3");
  addCases<float>(cases, "f32");
  return cases;
}

template Cases casesOfPart<GPUPRIM_TUNE_PART>();

}  // namespace tuner
