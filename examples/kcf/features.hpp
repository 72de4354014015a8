// From a box in the frame to its feature planes, a tile of cells at a time, in shared memory.
#pragma once

#include "pyramid.hpp"

namespace kcf::detail {

inline constexpr int cell_size = 4;
/// Over half a turn. Each also has an opposite, for edges of the other polarity.
inline constexpr int orientations = 9;
inline constexpr int hog_channels = 3 * orientations;
/// The others are brightness, and how far a cell leans to red, green, yellow and blue.
inline constexpr int channels = hog_channels + 5;
inline constexpr int tile_cells = 8;
/// For each orientation of each cell of a tile; and so for the steps that share its launch.
inline constexpr int tile_threads = tile_cells * tile_cells * orientations;

/// The cells from (`top`, `left`) on of a box that is resampled to `cells` x `cells` of them.
struct TileJob {
  Lattice pixels;
  int level;
  int cells;
  int top;
  int left;
  /// Packed planes, one for each channel. Null if there is nothing to do.
  float* planes;
  /// A window has colour, and fades towards its edges, because a filter sees it as periodic. A patch does neither.
  bool isWindow;
};

/// Felzenszwalb's HOG without its four sums, and colour. `jobs(index)` gives a TileJob.
template <class Jobs>
struct Describe {
  static constexpr int threads = tile_threads;
  // A cell is normalised by its neighbours, whose histograms reach half a cell further, and a gradient one pixel more.
  static constexpr int ring = tile_cells + 2;
  static constexpr int gradient_side = (ring + 1) * cell_size;
  static constexpr int grey_side = gradient_side + 2;
  static constexpr int margin = (grey_side - tile_cells * cell_size) / 2;
  static constexpr int bins = 2 * orientations;

  struct Gradient {
    float magnitude;
    /// In bins.
    float orientation;
  };

  /// Each step reads one union and writes the other.
  struct Shared {
    union {
      float grey[grey_side][grey_side];
      /// For each column of cells, each row of pixels; padded, so that a thread's bins lie in one bank.
      alignas(16) float strips[bins][ring * gradient_side + 8];
      float energies[ring][ring];
    };
    union {
      alignas(8) Gradient gradients[gradient_side][gradient_side + 1];
      float histograms[bins][ring][ring];
    };
    TileJob job;
  };

  Pyramid pyramid;
  Jobs jobs;
  bool withColor;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int index, Shared& shared) const {
    block.phase([&](int thread) {
      if (thread == 0) shared.job = jobs(index);
    });
    if (shared.job.planes == nullptr) return;
    block.phase([&](int thread) {
      const int cell = threads - 1 - thread;
      const bool hasCell = cell < tile_cells * tile_cells;
      const float3 color = hasCell ? colorOf(cell / tile_cells, cell % tile_cells, shared.job) : float3{};
      sample(thread, shared);
      if (hasCell) storeColor(cellAt(cell / tile_cells, cell % tile_cells, shared.job), color, shared.job.isWindow);
    });
    block.phase([&](int thread) { differentiate(thread, shared); });
    block.phase([&](int thread) { sumAcross(thread, shared); });
    block.phase([&](int thread) { sumDown(thread, shared); });
    block.phase([&](int thread) {
      if (thread < ring * ring) measureEnergy(thread / ring, thread % ring, shared);
    });
    block.phase([&](int thread) {
      storeEdges(thread / (tile_cells * tile_cells), thread / tile_cells % tile_cells, thread % tile_cells, shared);
    });
  }

 private:
  /// How much of the pixel at `offset` of its eight goes to a cell. The rest goes to a neighbour.
  GPUPRIM_HD static float share(int offset) { return 1 - std::fabs(real(offset) - (cell_size - 0.5F)) / cell_size; }

  GPUPRIM_HD void sample(int thread, Shared& shared) const {
    constexpr int count = grey_side * grey_side;
    const TileJob job = shared.job;
    const Level level = pyramid[job.level];
    const auto grey = [&](int i) {
      const float2 at = job.pixels(real(job.top * cell_size - margin + i / grey_side),
                                   real(job.left * cell_size - margin + i % grey_side));
      return level.interpolate(at, [](const Texel& texel) { return texel.grey; });
    };
    gp::forEachLoaded<(count - 1) / threads + 1>(
        thread, threads, count, grey, [&](int i, float value) { shared.grey[i / grey_side][i % grey_side] = value; });
  }

  GPUPRIM_HD static void differentiate(int thread, Shared& shared) {
    for (int i = thread; i < gradient_side * gradient_side; i += threads) {
      const int y = i / gradient_side;
      const int x = i % gradient_side;
      const float dx = (shared.grey[y + 1][x + 2] - shared.grey[y + 1][x]) / 2;
      const float dy = (shared.grey[y + 2][x + 1] - shared.grey[y][x + 1]) / 2;
      shared.gradients[y][x] = {std::sqrt(dx * dx + dy * dy), orientationOf(dx, dy)};
    }
  }

  /// In bins, to within a quarter of a degree.
  GPUPRIM_HD static float orientationOf(float dx, float dy) {
    const bool steep = std::fabs(dy) > std::fabs(dx);
    const float slope = std::fabs(steep ? dx : dy) / (std::fabs(steep ? dy : dx) + 1e-20F);
    float angle = slope * (orientations / 4.F + 0.78F * (1 - slope));
    if (steep) angle = orientations / 2.F - angle;
    if (dx < 0) angle = orientations - angle;
    return dy < 0 ? bins - angle : angle;
  }

  /// A gradient is shared between its two nearest bins too, so features change smoothly with motion.
  GPUPRIM_HD static void sumAcross(int thread, Shared& shared) {
    if (thread >= ring * gradient_side) return;
    const Gradient* run = &shared.gradients[thread % gradient_side][thread / gradient_side * cell_size];
    for (auto& strip : shared.strips) strip[thread] = 0;
    GPUPRIM_UNROLL
    for (int i = 0; i < 2 * cell_size; ++i) {
      const Gradient gradient = run[i];
      const int bin = clamped(static_cast<int>(gradient.orientation), 0, bins - 1);
      const float weight = gradient.magnitude * share(i);
      const float forNext = weight * (gradient.orientation - real(bin));
      shared.strips[bin][thread] += weight - forNext;
      shared.strips[bin + 1 < bins ? bin + 1 : 0][thread] += forNext;
    }
  }

  GPUPRIM_HD static void sumDown(int thread, Shared& shared) {
    constexpr int cells = ring * ring;
    const int y = thread % ring;
    const int x = thread % cells / ring;
    for (int bin = thread / cells; bin < bins && thread < threads / cells * cells; bin += threads / cells) {
      const float* run = &shared.strips[bin][x * gradient_side + y * cell_size];
      float sum = 0;
      GPUPRIM_UNROLL
      for (int i = 0; i < 2 * cell_size; ++i) sum += run[i] * share(i);
      shared.histograms[bin][y][x] = sum;
    }
  }

  GPUPRIM_HD static void measureEnergy(int y, int x, Shared& shared) {
    float energy = 0;
    GPUPRIM_UNROLL
    for (int bin = 0; bin < orientations; ++bin) {
      const float both = shared.histograms[bin][y][x] + shared.histograms[orientations + bin][y][x];
      energy += both * both;
    }
    shared.energies[y][x] = energy;
  }

  /// Writes the channels of one cell.
  struct Cell {
    float* first;
    int planeLength;
    float taper;

    GPUPRIM_HD void store(int channel, float value) const {
      if (first != nullptr) first[channel * planeLength] = taper * value;
    }
  };

  GPUPRIM_HD static Cell cellAt(int y, int x, const TileJob& job) {
    constexpr float fading = 0.7F;  // of the way from an edge to the middle
    const auto fade = [&](int index) {
      const float fromEdge = 1 - std::fabs(real(2 * index + 1) / real(job.cells) - 1);
      const float rise = job.isWindow ? clamped(fromEdge * (1 / fading), 0.F, 1.F) : 1;
      return rise * rise * (3 - 2 * rise);
    };
    const int row = job.top + y;
    const int col = job.left + x;
    return {row < job.cells && col < job.cells ? job.planes + row * job.cells + col : nullptr, job.cells * job.cells,
            fade(row) * fade(col)};
  }

  GPUPRIM_HD static void storeEdges(int bin, int y, int x, const Shared& shared) {
    constexpr float noise = 3e-3F;  // keeps flat areas from being amplified
    const float one = shared.histograms[bin][y + 1][x + 1];
    const float other = shared.histograms[orientations + bin][y + 1][x + 1];
    float3 sums{};
    // Each of the four 2x2 blocks around the cell normalises it once.
    GPUPRIM_UNROLL
    for (int i = 0; i < 4; ++i) {
      const auto energy = [&](int dy, int dx) { return shared.energies[y + i / 2 + dy][x + i % 2 + dx]; };
      const float norm = inverseRoot(energy(0, 0) + energy(0, 1) + energy(1, 0) + energy(1, 1) + noise);
      const auto capped = [norm](float value) { return clamped(value * norm, 0.F, 0.2F) / 2; };
      sums = {sums.x + capped(one), sums.y + capped(other), sums.z + capped(one + other)};
    }
    const Cell cell = cellAt(y, x, shared.job);
    cell.store(bin, sums.x);
    cell.store(orientations + bin, sums.y);
    cell.store(2 * orientations + bin, sums.z);
  }

  GPUPRIM_HD float3 colorOf(int y, int x, const TileJob& job) const {
    const auto middle = [](int cell) { return real(cell * cell_size) + real(cell_size - 1) / 2; };
    return pyramid[job.level + 2].interpolate(
        job.pixels(middle(job.top + y), middle(job.left + x)),
        [](const Texel& texel) { return float3{real(texel.color.x), real(texel.color.y), real(texel.color.z)}; });
  }

  /// The four hues do not depend on brightness. On a grey frame they are zero, and so do no harm.
  GPUPRIM_HD void storeColor(const Cell& cell, float3 bgr, bool isWindow) const {
    const float weight = withColor && isWindow ? 0.7F : 0;
    const float brightness = (bgr.x + bgr.y + bgr.z) / 3;
    const float red = bgr.z - bgr.y;
    const float yellow = (bgr.z + bgr.y) / 2 - bgr.x;
    // Levels off for vivid colours, and the offset keeps noise in the dark from counting as one.
    const float gain = weight / (std::sqrt(red * red + yellow * yellow) + 0.3F * brightness + 8);
    cell.store(hog_channels, weight * (brightness / 255 - 0.5F));
    cell.store(hog_channels + 1, std::fmax(red * gain, 0.F));
    cell.store(hog_channels + 2, std::fmax(-red * gain, 0.F));
    cell.store(hog_channels + 3, std::fmax(yellow * gain, 0.F));
    cell.store(hog_channels + 4, std::fmax(-yellow * gain, 0.F));
  }
};

}  // namespace kcf::detail
