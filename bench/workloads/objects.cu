#include <nppi_filtering_functions.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <cub/device/device_select.cuh>
#include <gpuprim/grid/canny.hpp>
#include <gpuprim/grid/distance.hpp>
#include <gpuprim/grid/list.hpp>
#include <gpuprim/grid/regions.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <unordered_map>

#include "harness/npp.hpp"
#include "recipes/strongest_corners.hpp"

namespace bench {
namespace {

using namespace gpuprim;

enum class Scene { dust, photo, blobs, speckle, snake };

/// The times of these calls depend on the data, so each gets a scene in place of noise.
struct ScenePixel {
  Scene scene;
  unsigned seed;

  GPUPRIM_HD float noise(int y, int x, int layer) const {
    unsigned bits = (static_cast<unsigned>(y * cols + x) * 3 + static_cast<unsigned>(layer)) ^ seed << 25;
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 15) * 0x2C9277B5U + 1;
    return static_cast<float>((bits ^ bits >> 16) >> 8) * 0x1p-24F;
  }

  /// Noise at the corners of cells, blended smoothly.
  GPUPRIM_HD float valueNoise(int y, int x, int cell, int layer) const {
    const auto blend = [&](float from, float to, int at) {
      const float t = static_cast<float>(at % cell) / static_cast<float>(cell);
      return from + (to - from) * t * t * (3 - 2 * t);
    };
    const auto along = [&](int row) { return blend(noise(row, x / cell, layer), noise(row, x / cell + 1, layer), x); };
    return blend(along(y / cell), along(y / cell + 1), y);
  }

  GPUPRIM_HD float operator()(int /*item*/, int y, int x) const {
    const float smooth = 0.6F * valueNoise(y, x, 48, 1) + 0.4F * valueNoise(y, x, 12, 2);
    const float grain = noise(y, x, 0);
    if (scene == Scene::photo) return 247 * smooth + 8 * grain;
    if (scene == Scene::snake) return y % 2 == 0 || x == (y % 4 == 1 ? cols - 1 : 0) ? 255 : 0;
    return (scene == Scene::blobs ? smooth > 0.5F : grain > (scene == Scene::dust ? 0.999F : 0.5F)) ? 255 : 0;
  }
};

Workload ofScene(const char* id, Scene scene, Numbers outputs, std::size_t outBytes, Call call,
                 std::vector<Peer> peers) {
  const auto draw = [scene](std::byte* input, int index, cudaStream_t stream) {
    gridCopy(functionPtr(ScenePixel{scene, static_cast<unsigned>(index)}, rows, cols),
             PtrStepSz(rows, cols, reinterpret_cast<uchar*>(input)), stream);
  };
  return {id, Numbers::bytes, pixels, outputs, outBytes, std::move(call), std::move(peers), draw};
}

/// A place for a count, after a list or an image of T.
template <class T>
PtrStepSz<int> countAfter(PtrStepSz<T> result) {
  return {1, 1, reinterpret_cast<int*>(result.row(result.rows))};
}

/// NPP declares some of its sources without const.
Npp8u* nppInput(const Slot& slot) { return const_cast<Npp8u*>(slot.input<uchar>().data); }
Npp8u* nppScratch(const Slot& slot) { return reinterpret_cast<Npp8u*>(slot.scratch); }

struct PointOfIndex {
  GPUPRIM_HD Point operator()(int index) const { return {index % cols, index / cols}; }
};

Workload findNonZero() {
  static constexpr int capacity = 10'000;
  const auto ours = [](const Slot& slot) {
    const auto points = slot.output<Point>(1, capacity);
    gridFindNonZero(slot.input<uchar>(), points, countAfter(points), slot.executor());
  };
  const auto cub = [](const Slot& slot) {
    const auto points = slot.output<Point>(1, capacity);
    std::size_t bytes = Slot::scratch_bytes;
    checkCuda(
        cub::DeviceSelect::Flagged(slot.scratch, bytes, thrust::counting_iterator<int>(0), slot.input<uchar>().data,
                                   thrust::make_transform_output_iterator(points.data, PointOfIndex{}),
                                   countAfter(points).data, int{pixels}, slot.stream),
        "CUB");
  };
  return ofScene("find_nonzero_u8", Scene::dust, Numbers::bytes, capacity * sizeof(Point) + sizeof(int), ours,
                 {{"CUB", cub}});
}

Workload compact() {
  static constexpr int capacity = 10'000;
  const auto ours = [](const Slot& slot) {
    const auto values = slot.output<uchar>(1, capacity);
    gridCompact(maskPtr(slot.input<uchar>(), slot.input<uchar>()), values, countAfter(values), slot.executor());
  };
  return ofScene("compact_u8", Scene::dust, Numbers::bytes, capacity + sizeof(int), ours, {});
}

Workload corners() {
  static constexpr int wanted = 1000;
  const auto ours = [](const Slot& slot) {
    constexpr std::size_t peaks_bytes = pixels * sizeof(float);
    const PtrStepSz peaks(rows, cols, reinterpret_cast<float*>(slot.scratch));
    const Device executor{slot.stream, {slot.scratch + peaks_bytes, Slot::scratch_bytes - peaks_bytes}};
    const auto list = slot.output<Extremum<float>>(1, wanted);
    recipes::strongestCorners(slot.input<uchar>(), peaks, list, countAfter(list), recipes::Harris{}, executor);
  };
  return ofScene("corners_u8", Scene::photo, Numbers::bytes, wanted * sizeof(Extremum<float>) + sizeof(int), ours, {});
}

void ourLabels(const Slot& slot) {
  const auto labels = slot.output<int>();
  gridLabel(slot.input<uchar>(), labels, countAfter(labels), Connectivity::eight, slot.executor());
}

/// NPP labels the background too, leaves gaps between its numbers, and leaves some regions in pieces: even the snake.
/// So each of its regions takes our label of its first pixel.
void renumber(const Slot& slot) {
  const auto download = [&] {
    std::vector<int> labels(pixels);
    checkCuda(cudaMemcpy(labels.data(), slot.out, pixels * sizeof(int), cudaMemcpyDefault), "renumber");
    return labels;
  };
  const std::vector<int> theirs = download();
  ourLabels(slot);
  std::vector<int> labels = download();
  std::unordered_map<int, int> numbers;
  for (std::size_t i = 0; i < pixels; ++i) labels[i] = numbers.try_emplace(theirs[i], labels[i]).first->second;
  checkCuda(cudaMemcpy(slot.out, labels.data(), pixels * sizeof(int), cudaMemcpyDefault), "renumber");
}

Workload label(const char* id, Scene scene) {
  const auto npp = [](const Slot& slot) {
    checkNpp(nppiLabelMarkersUF_8u32u_C1R_Ctx(nppInput(slot), cols, slot.output<Npp32u>().data, cols * sizeof(Npp32u),
                                              npp_size, nppiNormInf, nppScratch(slot), nppContext(slot)));
  };
  return ofScene(id, scene, Numbers::bytes, (pixels + 1) * sizeof(int), ourLabels,
                 {{.name = "NPP", .call = npp, .toOurForm = renumber}});
}

constexpr int most_regions = 10'000;

void drawLabels(std::byte* input, int index, cudaStream_t stream) {
  const PtrStepSz labels(rows, cols, reinterpret_cast<int*>(input));
  gridLabel(functionPtr(ScenePixel{Scene::blobs, static_cast<unsigned>(index)}, rows, cols), labels, countAfter(labels),
            Connectivity::eight, stream);
}

/// A workload that reads the labels of the blobs, and writes a Result for each.
template <class Result, std::invocable<const Slot&> Call>
Workload ofRegions(const char* id, const Call& ours) {
  constexpr std::size_t written = most_regions * sizeof(Result);
  return {id, Numbers::bytes, (pixels + 1) * sizeof(int), Numbers::bytes, written, ours, {}, drawLabels};
}

Workload regionStats() {
  return ofRegions<Region>("region_stats_blobs", [](const Slot& slot) {
    gridRegionStats(slot.input<int>(), slot.output<Region>(1, most_regions), slot.executor());
  });
}

/// The labels serve as the values too.
Workload regionSums() {
  return ofRegions<double>("region_sums_blobs", [](const Slot& slot) {
    gridReduceRegions(slot.input<int>(), slot.input<int>(), slot.output<double>(1, most_regions), Sum{},
                      slot.executor());
  });
}

Workload distance() {
  const auto ours = [](const Slot& slot) {
    gridDistanceTransform(slot.input<uchar>(), slot.output<float>(), slot.executor());
  };
  const auto npp = [](const Slot& slot) {
    checkNpp(nppiDistanceTransformPBA_8u32f_C1R_Ctx(nppInput(slot), cols, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0,
                                                    slot.output<float>().data, cols * sizeof(float), npp_size,
                                                    nppScratch(slot), nppContext(slot)));
  };
  return ofScene("distance_blobs", Scene::blobs, Numbers::floats, pixels * sizeof(float), ours, {{"NPP", npp, 1e-4}});
}

Workload canny() {
  static constexpr Npp16s low = 35;
  static constexpr Npp16s high = 70;
  const auto ours = [](const Slot& slot) {
    gridCanny(slot.input<uchar>(), slot.output<uchar>(), low, high, GradientNorm::l2, slot.executor());
  };
  const auto npp = [](const Slot& slot) {
    checkNpp(nppiFilterCannyBorder_8u_C1R_Ctx(nppInput(slot), cols, npp_size, {0, 0}, slot.output<uchar>().data, cols,
                                              npp_size, NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, low, high, nppiNormL2,
                                              NPP_BORDER_REPLICATE, nppScratch(slot), nppContext(slot)));
  };
  // NPP's edges are not OpenCV's: on this scene it marks ours, and a tenth of the image besides.
  return ofScene("canny_u8", Scene::photo, Numbers::bytes, pixels, ours, {{"NPP", npp, 0, 0.11}});
}

}  // namespace

std::vector<Workload> objectWorkloads() {
  return {findNonZero(),
          compact(),
          corners(),
          label("label_blobs", Scene::blobs),
          label("label_speckle", Scene::speckle),
          label("label_snake", Scene::snake),
          regionStats(),
          regionSums(),
          distance(),
          canny()};
}

}  // namespace bench
