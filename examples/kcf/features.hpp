// From a resampled window to its feature planes, in three per-element steps: gradients, cell histograms, and features.
#pragma once

#include <cmath>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <numbers>

namespace kcf::detail {

namespace gp = gpuprim;

template <class T>
using Planes = gp::BatchPtr<gp::PtrStepSz<T>>;

inline constexpr int cell_size = 4;
/// Over half a turn. Each also has an opposite, for edges of the other polarity.
inline constexpr int orientations = 9;
inline constexpr int hog_channels = 3 * orientations + 4;
inline constexpr int color_channels = 7;
/// A cell's histogram takes pixels up to the centres of its neighbours, so the gradients reach half a cell further.
inline constexpr int gradient_margin = cell_size / 2;

GPUPRIM_HD int clampIndex(int index, int size) { return index < 0 ? 0 : index >= size ? size - 1 : index; }

/// Keeps a window's grey values unrounded, for the sake of dark targets, and its colours compact.
struct StoreWindow {
  Planes<float> grey;
  Planes<uchar4> color;

  GPUPRIM_HD void operator()(int item, int y, int x, float3 bgr) const {
    grey[item](y, x) = gp::BgrToGray{}(bgr) / 255;
    color[item](y, x) = gp::saturate_cast<uchar4>(float4{bgr.x, bgr.y, bgr.z, 0});
  }
};

struct alignas(8) Gradient {
  float magnitude;
  /// In bins, from 0 to 2 * orientations.
  float orientation;
};

struct GradientOf {
  Planes<float> grey;

  GPUPRIM_HD Gradient operator()(int item, int y, int x) const {
    const auto image = grey[item];
    const auto at = [&](int dy, int dx) {
      return image(clampIndex(y - gradient_margin + dy, image.rows), clampIndex(x - gradient_margin + dx, image.cols));
    };
    const float dx = (at(0, 1) - at(0, -1)) / 2;
    const float dy = (at(1, 0) - at(-1, 0)) / 2;
    return {std::sqrt(dx * dx + dy * dy), (std::atan2(dy, dx) / std::numbers::pi_v<float> + 1) * orientations};
  }
};

/// Column x is orientation `x % orientations` of cell `x / orientations`, and holds that bin and its opposite. A
/// gradient is shared between its four nearest cells and its two nearest bins, so features change smoothly with motion.
struct HistogramOf {
  Planes<Gradient> gradients;

  GPUPRIM_HD float2 operator()(int item, int y, int x) const {
    const auto image = gradients[item];
    const auto bin = static_cast<float>(x % orientations);
    const auto share = [](int offset) {
      return 1 - std::fabs(static_cast<float>(offset) - (cell_size - 0.5F)) / cell_size;
    };
    float2 sums{0, 0};
    GPUPRIM_UNROLL
    for (int i = 0; i < 2 * cell_size; ++i) {
      const auto row = image.loadPacket<2 * cell_size>(y * cell_size + i, x / orientations * cell_size);
      GPUPRIM_UNROLL
      for (int j = 0; j < 2 * cell_size; ++j) {
        // Around the circle, the distances to a bin and to its opposite add up to half a turn.
        const float toOpposite = std::fabs(std::fabs(row[j].orientation - bin) - orientations);
        const float weight = row[j].magnitude * (share(i) * share(j));
        sums.x += weight * std::fmax(toOpposite - (orientations - 1), 0.F);
        sums.y += weight * std::fmax(1 - toOpposite, 0.F);
      }
    }
    return sums;
  }
};

struct CellFeatures {
  float hog[hog_channels];
  float color[color_channels];
};

/// Felzenszwalb's HOG, and the cell's mean colour.
struct FeaturesOf {
  Planes<float2> histograms;
  Planes<uchar4> colors;

  GPUPRIM_HD CellFeatures operator()(int item, int y, int x) const {
    CellFeatures features{};
    describeEdges(histograms[item], y, x, features.hog);
    describeColor(colors[item], y, x, features.color);
    return features;
  }

 private:
  GPUPRIM_HD static void describeEdges(gp::PtrStepSz<float2> cells, int y, int x, float (&hog)[hog_channels]) {
    float energy[3][3] = {};
    GPUPRIM_UNROLL
    for (int i = 0; i < 9; ++i) {
      const float2* bins =
          &cells(clampIndex(y + i / 3 - 1, cells.rows), clampIndex(x + i % 3 - 1, cells.rows) * orientations);
      GPUPRIM_UNROLL
      for (int bin = 0; bin < orientations; ++bin)
        energy[i / 3][i % 3] += (bins[bin].x + bins[bin].y) * (bins[bin].x + bins[bin].y);
    }
    // Each of the four 2x2 blocks around the cell normalises it once.
    GPUPRIM_UNROLL
    for (int block = 0; block < 4; ++block) {
      const int top = block / 2;
      const int left = block % 2;
      const float norm = 1 / std::sqrt(energy[top][left] + energy[top][left + 1] + energy[top + 1][left] +
                                       energy[top + 1][left + 1] + 1e-4F);
      const auto capped = [norm](float value) { return std::fmin(value * norm, 0.2F); };
      GPUPRIM_UNROLL
      for (int bin = 0; bin < orientations; ++bin) {
        const float2 pair = cells(y, x * orientations + bin);
        hog[bin] += capped(pair.x) / 2;
        hog[orientations + bin] += capped(pair.y) / 2;
        hog[2 * orientations + bin] += capped(pair.x + pair.y) / 2;
        hog[3 * orientations + block] += 0.2357F * (capped(pair.x) + capped(pair.y));  // 1 / sqrt(18)
      }
    }
  }

  /// How strongly the cell leans to blue, yellow, green, magenta, red and cyan, whatever its brightness; and then that
  /// brightness. On a grey frame the first six are zero, and so do no harm.
  GPUPRIM_HD static void describeColor(gp::PtrStepSz<uchar4> image, int y, int x, float (&color)[color_channels]) {
    int sums[3] = {};
    GPUPRIM_UNROLL
    for (int i = 0; i < cell_size; ++i) {
      const auto row = image.loadPacket<cell_size>(y * cell_size + i, x * cell_size);
      GPUPRIM_UNROLL
      for (int j = 0; j < cell_size; ++j) {
        sums[0] += row[j].x;
        sums[1] += row[j].y;
        sums[2] += row[j].z;
      }
    }
    constexpr float full = 255 * cell_size * cell_size;
    const int total = sums[0] + sums[1] + sums[2];
    const float brightness = static_cast<float>(total) / (3 * full);
    GPUPRIM_UNROLL
    for (int i = 0; i < 3; ++i) {
      // Levels off for vivid colours, and the offset keeps noise in the dark from counting as one.
      const float excess = static_cast<float>(3 * sums[i] - total) / (2 * full);
      const float lean = excess / (std::fabs(excess) + 0.3F * brightness + 0.03F);
      color[2 * i] = std::fmax(lean, 0.F);
      color[2 * i + 1] = std::fmax(-lean, 0.F);
    }
    color[6] = brightness - 0.5F;
  }
};

/// Writes a cell into `channels` planes, tapered by a Hann window because the filter sees the planes as periodic.
struct StoreFeatures {
  Planes<float> planes;
  int channels;

  GPUPRIM_HD void operator()(int item, int y, int x, const CellFeatures& features) const {
    const auto hann = [this](int index) {
      const float sine =
          std::sin(std::numbers::pi_v<float> * (static_cast<float>(index) + 0.5F) / static_cast<float>(planes.rows));
      return sine * sine;
    };
    const float taper = hann(y) * hann(x);
    GPUPRIM_UNROLL
    for (int i = 0; i < hog_channels; ++i) planes[item * channels + i](y, x) = taper * features.hog[i];
    if (channels == hog_channels) return;
    GPUPRIM_UNROLL
    for (int i = 0; i < color_channels; ++i)
      planes[item * channels + hog_channels + i](y, x) = taper * features.color[i];
  }
};

}  // namespace kcf::detail
