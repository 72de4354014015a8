// From the windows that a target is looked for in, to the peak of each.
#pragma once

#include "colors.hpp"
#include "pose.hpp"

namespace kcf::detail {

struct SearchTiles {
  Targets targets;
  Planes<float> features;

  GPUPRIM_HD TileJob operator()(int index) const {
    const int tiles = tilesAcross(features.rows) * tilesAcross(features.rows);
    const int window = index / tiles;
    if (!targets.searches(window)) return {};
    return windowTile(targets.tracks[window / windows_per_target], targets.guesses[window], features.rows,
                      index % tiles, features[window * channels].data);
  }
};

/// Colour helps to choose a response's peak. The filter alone places it between the cells.
struct FindPeak {
  static constexpr int threads = 512;
  using Shared = gp::CollectStorage<Ranked, threads>;

  Targets targets;
  Planes<float> responses;
  /// Null to do without.
  const ColorEvidence* colors;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int index, Shared& shared) const {
    const int window = Targets::windowOf(index);
    const float colorWeight = 0.8F * targets.tracks[index / responses_per_target].usualPeak;
    if (!targets.searches(window)) {
      block.phase([&](int thread) {
        if (thread == 0) targets.peaks[index] = {};
      });
      return;
    }
    const bool withColor = colors != nullptr && !Targets::isEcho(index);
    const gp::PtrStepSz<float> response = responses[index];
    const int cells = response.rows;
    gp::PerThread<Ranked, threads> best;
    block.phase([&](int thread) {
      best[thread] = {-1, 0};
      const auto merit = [&](int i) {
        return response.data[i] +
               (withColor ? colorWeight * colors[window].at(shiftOf(i / cells, 0), shiftOf(i % cells, 0)) : 0);
      };
      gp::forEachLoaded<2>(thread, threads, cells * cells, merit,
                           [&](int i, float value) { best[thread] = Higher{}(best[thread], {value, i}); });
    });
    gp::reduceBlock(block, shared, best, Higher{}, [&](int thread, Ranked top) {
      if (thread == 0) targets.peaks[index] = refined(response, top);
    });
  }

 private:
  /// In windows.
  GPUPRIM_HD float shiftOf(int cell, float offset) const {
    return (real(2 * cell >= responses.rows ? cell - responses.rows : cell) + offset) / real(responses.rows);
  }

  /// A peak is nearly a Gaussian, so its logarithm is fitted; from a floor, because its foot may lie below zero.
  GPUPRIM_HD Peak refined(gp::PtrStepSz<float> response, Ranked top) const {
    constexpr float floor = 0.2F;
    const int cells = response.rows;
    const int y = top.index / cells;
    const int x = top.index % cells;
    const float height = std::fmax(response(y, x), 1e-6F);
    const auto at = [&](int row, int col) {
      const float value = response(row < 0        ? cells - 1
                                   : row == cells ? 0
                                                  : row,
                                   col < 0        ? cells - 1
                                   : col == cells ? 0
                                                  : col);
      return std::log((clamped(value / height, 0.F, 2.F) + floor) / (1 + floor));
    };
    const Vertex across = Vertex::through(at(y, x - 1), 0, at(y, x + 1));
    const Vertex down = Vertex::through(at(y - 1, x), 0, at(y + 1, x));
    const float gain = height * (1 + floor) * (std::exp(across.gain + down.gain) - 1);
    return {shiftOf(x, across.offset), shiftOf(y, down.offset), height + gain, top.value + gain};
  }
};

}  // namespace kcf::detail
