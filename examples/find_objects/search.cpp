// The gpuprim part of find_objects. Nothing in it waits for the host, so on a GPU it is one graph.
#include "search.hpp"

#include <gpuprim/core/graph.hpp>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/grid/label.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/expression.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <iostream>

#include "common/timing.hpp"
#include "recipes/opening.hpp"
#include "recipes/otsu.hpp"

namespace gp = gpuprim;

namespace {

constexpr int opening_size = 3;

struct IsObject {
  const int* threshold;
  bool dark;

  GPUPRIM_HD gp::uchar operator()(gp::Masked<gp::uchar> gray) const {
    return gray.selected && (int{gray.value} > *threshold) != dark ? 1 : 0;
  }
};

/// Each object holds a square of the opening, so this many is enough for any image.
int mostObjects(int rows, int cols) {
  return (rows + opening_size) / (opening_size + 1) * ((cols + opening_size) / (opening_size + 1));
}

template <gp::Executor Exec>
struct Search {
  template <class T>
  using Mat = gp::MatFor<Exec, T>;

  int rows;
  int cols;
  Mat<int> histogram{1, 256};
  Mat<int> threshold{1, 1};
  Mat<gp::uchar> mask{rows, cols, gp::Padding::none};
  Mat<gp::uchar> opened{rows, cols, gp::Padding::none};
  Mat<int> labels{rows, cols, gp::Padding::none};
  Mat<int> count{1, 1};
  Mat<gp::Region> regions{1, mostObjects(rows, cols)};

  void operator()(gp::PtrStepSz<const uchar4> bgra, bool dark, Exec executor) {
    const auto gray = gp::maskPtr(gp::transformPtr(bgra, gp::BgrToGray{}), gp::channelPtr<3>(bgra) > 127);
    recipes::otsuThreshold(gray, histogram, threshold, executor);
    gp::gridTransform(gray, mask, IsObject{threshold.data(), dark}, executor);
    recipes::opening<opening_size>(mask, opened, executor);
    gp::gridLabel(opened, labels, count, gp::Connectivity::eight, executor);
    gp::gridRegionStats(labels, regions, executor);
  }
};

void printTime(double seconds) { std::cout << "search: " << seconds * 1e3 << " ms\n"; }

Objects findOn(gp::PtrStepSz<const uchar4> bgra, bool dark, gp::Host host) {
  Search<gp::Host> search{bgra.rows, bgra.cols};
  printTime(examples::secondsPerCall(host, [&] { search(bgra, dark, host); }));
  return {search.threshold(0, 0), {search.regions.data(), search.regions.data() + search.count(0, 0)}};
}

#ifdef __CUDACC__
template <class T>
std::vector<T> firstOf(const gp::GpuMat<T>& row, int count, const gp::Stream& stream) {
  std::vector<T> values(static_cast<std::size_t>(count));
  gp::checkCuda(cudaMemcpyAsync(values.data(), row.data(), values.size() * sizeof(T), cudaMemcpyDefault, stream),
                "download");
  stream.finish();
  return values;
}

Objects findOn(gp::PtrStepSz<const uchar4> bgra, bool dark, const gp::Stream& stream) {
  gp::GpuMat<uchar4> frame(bgra.rows, bgra.cols, gp::Padding::none);
  Search<cudaStream_t> search{bgra.rows, bgra.cols};
  const gp::Graph graph(stream, [&] { search(frame, dark, stream); });
  // For a video, repeat these two lines with each frame.
  frame.upload(bgra, stream);
  printTime(examples::secondsPerCall(stream, [&] { graph.replay(stream); }));
  return {firstOf(search.threshold, 1, stream)[0],
          firstOf(search.regions, firstOf(search.count, 1, stream)[0], stream)};
}
#endif

}  // namespace

Objects findObjects(const examples::Image& image, bool dark, [[maybe_unused]] examples::Device device) {
  const gp::PtrStepSz bgra(image.rows, image.cols, reinterpret_cast<const uchar4*>(image.bytes.data()));
#ifdef __CUDACC__
  if (device == examples::Device::cuda) return findOn(bgra, dark, gp::Stream());
#endif
  return findOn(bgra, dark, gp::host);
}
