// The last test checks that this header is what tuningHeader writes, and that it changes the defaults.
#define GPUPRIM_TUNING_HEADER "tune/emitted.hpp"

#include <filesystem>
#include <fstream>
#include <gpuprim/grid/resize.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/tune/report.hpp>
#include <gpuprim/tune/search.hpp>
#include <iterator>

#include "support/image.hpp"

using namespace gpuprim;

namespace {

/// Samples from `fastest` to `fastest + range`.
Trial timed(const char* name, double fastest, double range, int count = 21) {
  std::vector<double> samples;
  for (int i = count - 1; i >= 0; --i) samples.push_back(fastest + range * i / (count - 1));
  Trial trial;
  trial.name = name;
  trial.isDefault = trial.name == "default";
  trial.timing = detail::summarize(samples);
  return trial;
}

template <class Policy>
Ranking wonBy() {
  Trial winner = timed("winner", 50, 1);
  winner.constants = detail::constantsOf<Policy>();
  return detail::rank({timed("default", 100, 1), winner}, 0.02);
}

enum Act { exact, near, far, idle, refused, too_large, broken };

template <int Chosen>
struct Acting {
  static constexpr int threads = Chosen;
};

struct Times {
  int factor;
  GPUPRIM_HD float operator()(float value) const { return value * static_cast<float>(factor); }
};

/// Fills an image, or fails to, as the policy says.
Ranking tuneActs(auto policies, const TuneOptions& options) {
  const test::Image<float> dst(3, 5);
  const auto call = [&](auto policy, const test::Exec& exec) {
    const int act = decltype(policy)::threads;
    if (act == refused) throw InvalidArgument("too much shared memory");
    if (act == too_large) throw CudaError(cudaErrorLaunchOutOfResources, "launch");
    if (act == broken) throw CudaError(cudaErrorIllegalAddress, "launch");
    if (act != idle)
      gridFill<CopyPolicy<256, 2>>(dst.view(), act == exact ? 1e3F : act == near ? 1000.001F : 1001.F, exec);
  };
  return tunePolicies<Acting<exact>>(policies, call, dst.view(), test::executor(), options);
}

}  // namespace

TEST_CASE("a grid holds every combination") {
  using Grid = PolicyGrid<TransposePolicy, Choices<16, 32>, Choices<2, 4>>;
  STATIC_REQUIRE(std::same_as<Grid, PolicyList<TransposePolicy<16, 2>, TransposePolicy<16, 4>, TransposePolicy<32, 2>,
                                               TransposePolicy<32, 4>>>);
}

TEST_CASE("an outlier moves neither the median nor the quartiles") {
  const Timing timing = detail::summarize({4, 1, 1000, 3, 2});
  CHECK(timing.lowerQuartile == 2);
  CHECK(timing.median == 3);
  CHECK(timing.upperQuartile == 4);
  CHECK(detail::summarize({1, 2}).median == 1.5);
}

TEST_CASE("noise never counts as a win") {
  const auto bestOf = [](const Trial& rival) {
    return detail::rank({timed("default", 100, 1), rival}, 0.02).best().name;
  };
  CHECK(bestOf(timed("clear", 90, 1)) == "clear");
  CHECK(bestOf(timed("wide spread", 60, 60)) == "default");
  CHECK(bestOf(timed("within the margin", 99, 0.1)) == "default");
  CHECK(bestOf(timed("too few samples", 90, 1, 14)) == "default");

  const Ranking ranking = detail::rank(
      {timed("default", 100, 1), timed("slow", 120, 1), timed("steady", 95, 1), timed("noisy", 60, 60)}, 0.02);
  CHECK(ranking.best().name == "steady");
  CHECK(rankingTable(ranking) ==
        "   time us  spread us  speed-up  verdict  policy\n"
        "     90.00      30.00     1.117  level    noisy\n"
        "     95.50       0.50     1.052  faster   steady\n"
        "    100.50       0.50     1.000  default  default\n"
        "    120.50       0.50     0.834  slower   slow\n");
}

TEST_CASE("a search times only the policies that launch and agree with the default") {
  const double tolerance = GENERATE(0.0, 1e-5);
  int stepsLeft = -1;
  const Ranking ranking = tuneActs(
      PolicyGrid<Acting, Choices<idle, refused, too_large, far, near, exact>>{},
      {.rounds = 3, .tolerance = tolerance, .progress = [&](int done, int total) { stepsLeft = total - done; }});
  const Verdict expected[] = {Verdict::level,   tolerance > 0 ? Verdict::level : Verdict::wrong,
                              Verdict::wrong,   Verdict::wrong,
                              Verdict::skipped, Verdict::skipped};
  REQUIRE(ranking.trials.size() == 7);
  for (const Trial& trial : ranking.trials) {
    CAPTURE(trial.name, trial.problem);
    CHECK(trial.verdict == expected[trial.constants.at(0).value]);
    CHECK(trial.timing.samples == (trial.problem.empty() ? 3 : 0));
  }
  CHECK(ranking.trials.front().timing.median > 0);
  CHECK(ranking.best().isDefault);
  CHECK(stepsLeft == 0);
}

TEST_CASE("a search checks a call that works in place on its own input, and leaves that as it was") {
  const test::Values values{{1, 2, 3}};
  const test::Image<float> image(values);
  const auto call = [&](auto policy, const test::Exec& exec) {
    // Both keep NaN, so only the real input tells them apart.
    gridTransform<CopyPolicy<256, 2>>(image.view(), image.view(), Times{decltype(policy)::threads}, exec);
  };
  const Ranking ranking =
      tunePolicies<Acting<2>>(PolicyList<Acting<3>>{}, call, image.view(), test::executor(), {.rounds = 1});
  CHECK(ranking.trials.back().verdict == Verdict::wrong);
  CHECK_VALUES(image.read(), values);
}

TEST_CASE("a search throws what is no fault of a policy") {
  CHECK_THROWS_AS(tuneActs(PolicyList<Acting<broken>>{}, {}), CudaError);
  CHECK_REFUSED("rounds is -1", tuneActs(PolicyList<Acting<broken>>{}, {.rounds = -1}));
}

TEST_CASE("an emitted header changes the defaults") {
  using Transpose = TransposePolicy<16, 4>;
  using Resize = ResizePolicy<64, 5>;
  std::ifstream file(std::filesystem::path(__FILE__).replace_filename("emitted.hpp"));
  CHECK(std::string(std::istreambuf_iterator<char>(file), {}) ==
        tuningHeader({tunedDefault<TransposeTuning<float>>(wonBy<Transpose>()),
                      tunedDefault<ResizeTuning<uchar3, Area>>(wonBy<Resize>()),
                      tunedDefault<CopyTuning<float>>(wonBy<DefaultCopyPolicy>())},
                     "Written by\nsearch_test.cpp"));
  STATIC_REQUIRE(
      std::same_as<detail::ResolvedPolicy<TransposePolicy, DefaultTransposePolicy, TransposeTuning<float>>, Transpose>);
  STATIC_REQUIRE(
      std::same_as<detail::ResolvedPolicy<ResizePolicy, DefaultResizePolicy, ResizeTuning<uchar3, Area>>, Resize>);
}
