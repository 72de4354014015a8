#include "run.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "common/atomic_file.hpp"
#include "common/device.hpp"

namespace tuner {
namespace {

using gpuprim::Verdict;

Job jobFor(const Case& one, int rows, int cols, int askedTaps) {
  return {rows, cols, one.taps == gpuprim::dynamic_taps && askedTaps > 0 ? askedTaps : one.usualTaps, {}};
}

std::string sizeOf(int rows, int cols) { return std::to_string(rows) + "x" + std::to_string(cols); }

std::string describe(const Case& one, const Job& job) {
  std::string name = one.primitive + " " + one.type;
  if (one.taps == no_taps) return name;
  return name + ", " + std::to_string(job.taps) + (one.taps == gpuprim::dynamic_taps ? " taps at run time" : " taps");
}

bool has(const gpuprim::Ranking& ranking, Verdict verdict) {
  return std::any_of(ranking.trials.begin(), ranking.trials.end(),
                     [&](const gpuprim::Trial& trial) { return trial.verdict == verdict; });
}

/// One line that is rewritten, and finally wiped.
void showProgress(int done, int total) {
  std::cerr << (done < total ? std::to_string(100 * done / total) + "%" : "    ") << '\r';
}

}  // namespace

void tune(const Cases& cases, const Request& request) {
  const std::string origin = examples::gpuName() + ", " + sizeOf(request.rows, request.cols);
  std::cout << origin << '\n';
  std::vector<gpuprim::TunedDefault> defaults;
  bool wrong = false;
  for (const Case& one : cases) {
    Job job = jobFor(one, request.rows, request.cols, request.taps);
    if (isatty(STDERR_FILENO) != 0) job.options.progress = showProgress;
    std::cout << "\n[" << defaults.size() + 1 << '/' << cases.size() << "] " << describe(one, job) << std::endl;
    const Outcome outcome = one.run(job);
    std::cout << rankingTable(outcome.ranking);
    if (outcome.ranking.best().isDefault) std::cout << "The default stays: nothing beats it by more than noise.\n";
    wrong = wrong || has(outcome.ranking, Verdict::wrong);
    defaults.push_back(outcome.tuned);
  }
  if (wrong) throw std::runtime_error("a policy changed a result, which is a bug in gpuprim; no header was written");
  if (request.header.empty()) return;
  examples::writeFileAtomically(request.header, tuningHeader(defaults, "Tuned on " + origin));
  std::cout << "\nwrote " << request.header << '\n';
}

void check(const Cases& cases, int taps) {
  // The last two span several of the largest tiles, one down and one across.
  constexpr int sizes[][2] = {{1, 1}, {37, 53}, {261, 131}, {35, 2083}};
  int failures = 0;
  for (const Case& one : cases) {
    std::cout << describe(one, jobFor(one, 0, 0, taps)) << std::endl;
    for (const auto& [rows, cols] : sizes) {
      Job job = jobFor(one, rows, cols, taps);
      job.options.rounds = 0;
      const gpuprim::Ranking ranking = one.run(job).ranking;
      if (!has(ranking, Verdict::wrong) && !has(ranking, Verdict::skipped)) continue;
      ++failures;
      std::cout << "FAILED at " << sizeOf(rows, cols) << '\n' << rankingTable(ranking);
    }
  }
  if (failures > 0) throw std::runtime_error(std::to_string(failures) + " checks failed");
  std::cout << "Every candidate agrees with its default.\n";
}

}  // namespace tuner
