// What a search is asked and what it finds, and the rule that tells a win from noise.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <gpuprim/tune/policies.hpp>
#include <string>
#include <utility>
#include <vector>

namespace gpuprim {

struct TuneOptions {
  /// How often each policy is timed. Fewer than 15 rounds give no win, and 0 only checks the results.
  int rounds = 41;
  /// How far a value may lie from the default's, as a share of the default's largest. Float sums need about 1e-5.
  double tolerance = 0;
  /// The share of the default's time that a win must save.
  double margin = 0.02;
  /// Called after each check and each round.
  std::function<void(int done, int total)> progress{};
};

/// In microseconds. Half of the samples lie between the quartiles.
struct Timing {
  double lowerQuartile = 0;
  double median = 0;
  double upperQuartile = 0;
  int samples = 0;
};

/// How a policy compares with the default. A `skipped` one could not be launched, and a `wrong` one changed the result.
enum class Verdict { faster, level, slower, skipped, wrong };

struct Trial {
  /// The type of the policy.
  std::string name;
  std::vector<PolicyConstant> constants;
  bool isDefault = false;
  Verdict verdict = Verdict::level;
  /// Why it is skipped or wrong; such a policy is not timed.
  std::string problem;
  Timing timing;
};

struct Ranking {
  /// By median time, followed by the skipped and the wrong.
  std::vector<Trial> trials;

  const Trial& baseline() const {
    return *std::find_if(trials.begin(), trials.end(), [](const Trial& trial) { return trial.isDefault; });
  }

  /// The fastest policy that beats the default by more than noise, or else the default.
  const Trial& best() const {
    const auto wins = [](const Trial& trial) { return trial.verdict == Verdict::faster; };
    const auto winner = std::find_if(trials.begin(), trials.end(), wins);
    return winner == trials.end() ? baseline() : *winner;
  }
};

namespace detail {

/// From this many samples on, chance parts the quartiles of two equal policies about once in a thousand searches.
inline constexpr int fewest_samples_to_win = 15;

inline bool hasFailed(const Trial& trial) { return trial.verdict >= Verdict::skipped; }

inline Timing summarize(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::sort(samples.begin(), samples.end());
  const std::size_t last = samples.size() - 1;
  return {samples[last / 4], (samples[last / 2] + samples[last - last / 2]) / 2, samples[last - last / 4],
          static_cast<int>(samples.size())};
}

/// The margin is for what repeats within one search but not in the next, such as where the buffers lie.
inline bool clearlyBeats(const Timing& a, const Timing& b, double margin) {
  return (std::min)(a.samples, b.samples) >= fewest_samples_to_win && a.upperQuartile < b.lowerQuartile &&
         a.median < b.median * (1 - margin);
}

/// The first trial is the default's.
inline Ranking rank(std::vector<Trial> trials, double margin) {
  const Timing baseline = trials.front().timing;
  for (Trial& trial : trials) {
    if (hasFailed(trial)) continue;
    trial.verdict = clearlyBeats(trial.timing, baseline, margin)   ? Verdict::faster
                    : clearlyBeats(baseline, trial.timing, margin) ? Verdict::slower
                                                                   : Verdict::level;
  }
  std::stable_sort(trials.begin(), trials.end(), [](const Trial& a, const Trial& b) {
    return std::pair(hasFailed(a), a.timing.median) < std::pair(hasFailed(b), b.timing.median);
  });
  return {std::move(trials)};
}

}  // namespace detail
}  // namespace gpuprim
