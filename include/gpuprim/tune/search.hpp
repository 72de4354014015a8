// Finds the fastest policy for a call of your own, on your own images and GPU.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <functional>
#include <gpuprim/tune/detail/cold_call.hpp>
#include <gpuprim/tune/detail/result_check.hpp>
#include <gpuprim/tune/policies.hpp>
#include <gpuprim/tune/ranking.hpp>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace gpuprim {

namespace detail {

struct Candidate {
  Trial trial;
  std::function<void()> call;
};

template <class Policy, class Call, Executor Exec>
Candidate candidateOf(const Call& call, const Exec& executor) {
  Candidate candidate{{}, [&call, &executor] { call(Policy{}, executor); }};
  candidate.trial.name = typeName<Policy>();
  candidate.trial.constants = constantsOf<Policy>();
  return candidate;
}

/// Statuses that leave the context usable.
inline bool isRefusedLaunch(cudaError_t status) {
  return status == cudaErrorLaunchOutOfResources || status == cudaErrorInvalidConfiguration ||
         status == cudaErrorInvalidValue;
}

/// Records the verdict in `trial`, if `difference` finds one or cannot launch.
inline void checkTrial(Trial& trial, const std::function<std::string()>& difference) {
  try {
    trial.problem = difference();
    if (!trial.problem.empty()) trial.verdict = Verdict::wrong;
  } catch (const InvalidArgument& error) {
    trial.verdict = Verdict::skipped;
    trial.problem = error.what();
  } catch (const CudaError& error) {
    if (!isRefusedLaunch(error.status())) throw;
    trial.verdict = Verdict::skipped;
    trial.problem = error.what();
  }
}

GPUPRIM_PER_BUILD_BEGIN

/// Policies take turns, and another starts each round, so that a drifting clock rate favours none.
template <Executor Exec>
void timeInTurns(std::vector<Candidate>& candidates, int rounds, const Exec& executor,
                 const std::function<void()>& afterRound) {
  ColdCalls<Exec> cold(executor);
  std::vector<std::vector<double>> samples(candidates.size());
  for (std::size_t round = 0; std::cmp_less(round, rounds); ++round) {
    for (std::size_t turn = 0; turn < candidates.size(); ++turn) {
      const std::size_t i = (round + turn) % candidates.size();
      if (!hasFailed(candidates[i].trial)) samples[i].push_back(cold.microseconds(candidates[i].call));
    }
    afterRound();
  }
  for (std::size_t i = 0; i < candidates.size(); ++i) candidates[i].trial.timing = summarize(std::move(samples[i]));
}

/// The first candidate is the default. `before` is what the user's `result` held.
template <Element T, Executor Exec>
void checkAndTime(std::vector<Candidate>& candidates, PtrStepSz<T> result, const HostMat<T>& before,
                  const Exec& executor, const TuneOptions& options) {
  const int steps = static_cast<int>(candidates.size()) - 1 + options.rounds;
  int done = 0;
  const auto advance = [&] {
    if (options.progress) options.progress(++done, steps);
  };

  // From all ones, what a call leaves out shows. A call that works in place needs its own input.
  HostMat<T> ones(result.rows, result.cols);
  std::memset(static_cast<void*>(ones.data()), 0xFF, static_cast<std::size_t>(ones.rows) * ones.step());
  const HostMat<T> fromOnes = resultOf(candidates.front().call, result, ones, executor);
  const HostMat<T> fromBefore = resultOf(candidates.front().call, result, before, executor);
  const double slack = options.tolerance > 0 ? options.tolerance * largestFinite(fromBefore) : 0;
  for (std::size_t i = 1; i < candidates.size(); ++i) {
    const auto difference = [&](const HostMat<T>& start, const HostMat<T>& expected) {
      return firstDifference(resultOf(candidates[i].call, result, start, executor), expected, slack);
    };
    checkTrial(candidates[i].trial, [&] {
      const std::string problem = difference(ones, fromOnes);
      return problem.empty() ? difference(before, fromBefore) : problem;
    });
    advance();
  }
  if (options.rounds > 0) timeInTurns(candidates, options.rounds, executor, advance);
}

template <Element T, Executor Exec>
Ranking search(std::vector<Candidate> candidates, PtrStepSz<T> result, const Exec& executor,
               const TuneOptions& options) {
  static_assert(!std::is_const_v<T>, "gpuprim: pass the image that the call writes, as a view of non-const elements");
  checkArgument(tune_function, "result", result);
  if (result.rows == 0 || result.cols == 0) refuse(tune_function, "result is empty, so nothing can be compared");
  if (options.rounds < 0 || !(options.tolerance >= 0) || !(options.margin >= 0)) {
    refuse(tune_function, "rounds is ", options.rounds, ", tolerance ", options.tolerance, " and margin ",
           options.margin, ", but each must be at least 0");
  }
  candidates.front().trial.isDefault = true;
  HostMat<T> before(result.rows, result.cols);
  copyImage<T>(result, before, executor);
  try {
    checkAndTime(candidates, result, before, executor, options);
  } catch (...) {
    copyImage<T>(before, result, executor);
    throw;
  }
  copyImage<T>(before, result, executor);

  std::vector<Trial> trials;
  trials.reserve(candidates.size());
  for (Candidate& candidate : candidates) trials.push_back(std::move(candidate.trial));
  return rank(std::move(trials), options.margin);
}

GPUPRIM_PER_BUILD_END
}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Runs `call(Policy{}, executor)` with `Default` and each of the policies, compares what they write to `result`, and
/// times those that agree. `result` may be an input too, and is left as it was. A policy that cannot be
/// launched is skipped, but a failure of `Default` is thrown. Unlike a grid function, this allocates and synchronises.
template <std::default_initializable Default, class... Policies, class Call, InMemory Result, Executor Exec>
  requires(!std::same_as<Exec, ScratchQuery> && std::invocable<const Call&, Default, const Exec&>)
Ranking tunePolicies(PolicyList<Policies...> /*policies*/, const Call& call, Result&& result, const Exec& executor,
                     const TuneOptions& options = {}) {
  return detail::search(
      {detail::candidateOf<Default>(call, executor), detail::candidateOf<Policies>(call, executor)...},
      PtrStepSz(detail::viewOf(result)), std::conditional_t<DeviceExecutor<Exec>, Device, Host>{executor}, options);
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
