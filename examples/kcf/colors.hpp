// How likely each colour is to be the target's (as in Staple; Bertinetto et al., 2016). Unlike the filter, that does
// not depend on where in the target it lies, so it holds a target that bends or blurs.
#pragma once

#include "pose.hpp"

namespace kcf::detail {

inline constexpr int color_bins = 16 * 16 * 16;

/// A window's colours are read at `side` x `side` places.
struct ColorSamples {
  static constexpr int side = 64;

  Level level;
  Lattice places;

  GPUPRIM_HD ColorSamples(const Pyramid& pyramid, const gp::CropBox& window)
      : level(pyramid[Pyramid::levelFor(window, 2 * side)]), places(Lattice::over(window, side)) {}

  GPUPRIM_HD int binAt(int y, int x) const {
    const uchar4 color = level.nearestColor(places(real(y), real(x)));
    return color.x / 16 * 256 + color.y / 16 * 16 + color.z / 16;
  }
};

/// A colour's share of the target, and of a band around it.
struct alignas(8) ColorShares {
  float inside;
  float around;

  GPUPRIM_HD float likelihood() const { return inside / (inside + around + 1e-4F); }
};

struct LearnColors {
  static constexpr int threads = learning_threads;
  static constexpr int one_around = 1 << 16;
  struct Shared {
    /// Both counts of a bin in one word.
    int counts[color_bins];
  };

  Pyramid pyramid;
  const Track* tracks;
  ColorShares* shares;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int target, Shared& shared) const {
    constexpr int side = ColorSamples::side;
    constexpr float core = 0.85F;  // of the box; its rim is often background
    constexpr float band = 10;
    const Track track = tracks[target];
    if (track.learningRate == 0) return;
    const float2 sides = track.halfSides(side);
    const ColorSamples samples(pyramid, track.windowAround(track.box));
    block.phase([&](int thread) {
      for (int bin = thread; bin < color_bins; bin += threads) shared.counts[bin] = 0;
    });
    block.phase([&](int thread) {
      const auto binOf = [&](int i) { return samples.binAt(i / side, i % side); };
      gp::forEachLoaded<8>(thread, threads, side * side, binOf, [&](int i, int bin) {
        const float x = std::fabs(real(i % side) - real(side - 1) / 2);
        const float y = std::fabs(real(i / side) - real(side - 1) / 2);
        if (x < core * sides.x && y < core * sides.y) gp::ThreadBlock<threads>::atomicAdd(shared.counts[bin], 1);
        const float outside = std::fmax(x - sides.x, y - sides.y);
        if (outside > 0 && outside < band) gp::ThreadBlock<threads>::atomicAdd(shared.counts[bin], one_around);
      });
    });
    const float rate = track.learningRate;
    const float perInside = rate / (4 * core * core * sides.x * sides.y);
    const float perAround = rate / (4 * band * (sides.x + sides.y + band));
    ColorShares* own = shares + std::ptrdiff_t{target} * color_bins;
    block.phase([&](int thread) {
      gp::forEachLoaded<8>(
          thread, threads, color_bins, [&](int bin) { return own[bin]; },
          [&](int bin, ColorShares old) {
            own[bin] = {old.inside * (1 - rate) + real(shared.counts[bin] % one_around) * perInside,
                        old.around * (1 - rate) + real(shared.counts[bin] / one_around) * perAround};
          });
    });
  }
};

/// For each of `side` x `side` shifts of a target in its window, the mean likelihood inside its box.
struct ColorEvidence {
  static constexpr int side = ColorSamples::side / 2;

  float means[side][side];

  /// For a shift in windows. It fades towards the edges, as the filter's response does.
  GPUPRIM_HD float at(float y, float x) const {
    const auto index = [](float shift) {
      return clamped(static_cast<int>(std::rint((shift + 0.5F) * side)), 0, side - 1);
    };
    return means[index(y)][index(x)] * (1 - 4 * y * y) * (1 - 4 * x * x);
  }
};

struct WeighColors {
  static constexpr int threads = tile_threads;
  static constexpr int side = ColorEvidence::side;
  struct Shared {
    float cells[side][side];
    float rowMeans[side][side];
  };

  Pyramid pyramid;
  Targets targets;
  const ColorShares* shares;
  ColorEvidence* evidence;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int window, Shared& shared) const {
    const gp::CropBox guess = targets.guesses[window];
    const Track track = targets.tracks[window / windows_per_target];
    if (guess.width == 0) return;
    const ColorSamples samples(pyramid, track.windowAround(guess));
    const ColorShares* own = shares + std::ptrdiff_t{window / windows_per_target} * color_bins;
    const auto likelihood = [&](int cell) {
      const auto four =
          gp::loadAll<4>([&](int i) { return own[samples.binAt(cell / side * 2 + i / 2, cell % side * 2 + i % 2)]; });
      return (four[0].likelihood() + four[1].likelihood() + four[2].likelihood() + four[3].likelihood()) / 4;
    };
    const auto eachCell = [&](const auto& work) {
      block.phase([&](int thread) {
        for (int i = thread; i < side * side; i += threads) work(i / side, i % side);
      });
    };
    const float2 radius = track.halfSides(side);
    eachCell([&](int y, int x) { shared.cells[y][x] = likelihood(y * side + x); });
    eachCell([&](int y, int x) {
      shared.rowMeans[y][x] = meanAround(x, radius.x, [&](int i) { return shared.cells[y][i]; });
    });
    eachCell([&](int y, int x) {
      evidence[window].means[y][x] = meanAround(y, radius.y, [&](int i) { return shared.rowMeans[i][x]; });
    });
  }

 private:
  /// Value i covers from i to i + 1.
  template <class Values>
  GPUPRIM_HD static float meanAround(int edge, float radius, const Values& values) {
    const int reach = static_cast<int>(radius) + 1;
    float sum = 0;
    for (int i = clamped(edge - reach, 0, side); i < clamped(edge + reach, 0, side); ++i) {
      sum += values(i) * clamped(radius + 0.5F - std::fabs(real(i - edge) + 0.5F), 0.F, 1.F);
    }
    return sum / (2 * radius);
  }
};

}  // namespace kcf::detail
