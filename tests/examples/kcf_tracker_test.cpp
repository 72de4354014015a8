// The tracker on generated clips: on the host if FFTW is installed, and on the GPU for the tests tagged [gpu].
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <functional>
#include <vector>

#include "kcf/cli/generated_clip.hpp"
#include "kcf/cli/score.hpp"
#include "kcf/tracker.hpp"

using Catch::Matchers::ContainsSubstring;
using kcf::Box;
using kcf::cli::ClipOptions;
using kcf::cli::GeneratedClip;

namespace {

/// A quarter of the default's work, for the checks that need no accuracy.
constexpr kcf::Settings quick{.cells = 16, .scales = 3};

template <class Exec>
struct Checks {
  using Tracker = kcf::Tracker<Exec>;

  static void show(Tracker& tracker, const examples::Image& frame) {
    tracker.setFrame({frame.rows, frame.cols, reinterpret_cast<const uchar3*>(frame.bytes.data()), frame.step()});
  }

  static Tracker startOn(const examples::Image& frame, int capacity, const kcf::Settings& settings) {
    Tracker tracker(frame.rows, frame.cols, capacity, settings, Exec{});
    show(tracker, frame);
    return tracker;
  }

  /// What the tracker reports for every frame.
  static std::vector<kcf::Target> follow(const GeneratedClip& clip, const kcf::Settings& settings) {
    Tracker tracker = startOn(clip.frame(0), 1, settings);
    const int id = tracker.add(clip.truth(0).box);
    std::vector<kcf::Target> path{tracker.target(id)};
    for (int i = 1; i < clip.options().frames; ++i) {
      show(tracker, clip.frame(i));
      tracker.track();
      path.push_back(tracker.target(id));
    }
    return path;
  }

  static double aucOf(const ClipOptions& options, const kcf::Settings& settings) {
    const GeneratedClip clip(options);
    kcf::cli::Score score;
    int index = 0;
    for (const kcf::Target& target : follow(clip, settings)) score.add(target.box, clip.truth(index++).box);
    return score.auc();
  }

  static void followsMotionAndSize() {
    CHECK(aucOf({.frames = 30}, {}) > 0.8);
    CHECK(aucOf({.frames = 30, .seed = 2, .grey = true}, quick) > 0.75);
    kcf::Settings other = quick;
    other.kernel = kcf::Kernel::linear;
    other.features = kcf::Features::hog;
    other.cells = 17;
    CHECK(aucOf({.frames = 30, .seed = 3}, other) > 0.75);
  }

  static void followsRotation() {
    const GeneratedClip clip({.frames = 30, .zoom = 1, .turn = 30});
    const kcf::Target last = follow(clip, {.cells = 24, .scales = 1, .angles = 3}).back();
    CHECK(std::abs(last.angle - clip.truth(29).angle) < 5);
    CHECK(kcf::cli::centreError(last.box, clip.truth(29).box) < 2);
  }

  static void waitsWhileLost() {
    const GeneratedClip clip({.frames = 30, .speed = 1, .zoom = 1, .hiddenFrom = 8, .hiddenUntil = 24});
    kcf::Settings settings = quick;
    settings.lostBelow = 0.4F;
    const auto path = follow(clip, settings);
    CHECK(!path[7].lost);
    CHECK(path[8].lost);
    // Had it learnt the background meanwhile, its confidence would have grown.
    CHECK(path[23].confidence == path[9].confidence);
    CHECK(!path[29].lost);
    CHECK(kcf::cli::overlap(path[29].box, clip.truth(29).box) > 0.8);
  }

  static void keepsTargetsApart() {
    const GeneratedClip clip({.frames = 12, .targets = 3, .width = 40, .height = 40});
    Tracker tracker = startOn(clip.frame(0), 2, quick);
    const int first = tracker.add(clip.truth(0, 0).box);
    int other = tracker.add(clip.truth(0, 1).box);
    CHECK_THROWS_WITH(tracker.add(clip.truth(0, 2).box), ContainsSubstring("capacity is 2"));
    for (int i = 1; i < 12; ++i) {
      show(tracker, clip.frame(i));
      tracker.track();
      if (i != 5) continue;
      CHECK(kcf::cli::overlap(tracker.target(other).box, clip.truth(i, 1).box) > 0.7);
      tracker.remove(other);
      CHECK_THROWS_WITH(tracker.target(other), ContainsSubstring("no target"));
      other = tracker.add(clip.truth(i, 2).box);
    }
    CHECK(kcf::cli::overlap(tracker.target(other).box, clip.truth(11, 2).box) > 0.7);
    CHECK(kcf::cli::centreError(tracker.target(first).box, follow(clip, quick).back().box) < 0.01);
  }

  static void holdsStill() {
    const examples::Image frame = GeneratedClip({.grey = true}).frame(0);
    const Box box{64.68F, 41.68F, 32.64F, 32.64F};
    Tracker tracker = startOn(frame, 1, {});
    const int id = tracker.add(box);
    for (int i = 0; i < 10; ++i) tracker.track();
    const Box last = tracker.target(id).box;
    for (const float error : {last.x - box.x, last.y - box.y, last.width - box.width, last.height - box.height}) {
      CHECK(std::abs(error) < 0.5);
    }
  }

  static void staysFinite() {
    const auto finite = [](const kcf::Target& t) {
      return std::isfinite(t.box.x + t.box.y + t.box.width + t.box.height + t.confidence);
    };
    const GeneratedClip clip(
        {.rows = 90, .cols = 120, .frames = 25, .width = 30, .height = 30, .speed = 5, .leaves = true});
    for (const kcf::Target& target : follow(clip, quick)) CHECK(finite(target));

    const std::vector<Box> awkward{{50, 40, 1, 1}, {10, 40, 100, 1.5F}, {-150, -100, 400, 300}, {119.5F, 10, 20, 20}};
    for (const examples::Image& frame : {clip.frame(0), examples::Image(90, 120, 3)}) {
      Tracker tracker = startOn(frame, 4, {.cells = 8, .scales = 3});
      for (const Box& box : awkward) tracker.add(box);
      for (int i = 0; i < 3; ++i) tracker.track();
      for (int id = 0; id < 4; ++id) CHECK(finite(tracker.target(id)));
    }
  }

  static void refusesBadInput() {
    Tracker tracker(90, 120, 1, quick, Exec{});
    CHECK_THROWS_WITH(tracker.add({1, 1, 9, 9}), ContainsSubstring("set a frame"));
    CHECK_THROWS_WITH(show(tracker, examples::Image(90, 121, 3)), ContainsSubstring("made for 120x90"));
    show(tracker, examples::Image(90, 120, 3));
    for (const Box& box : {Box{1e10F, 0, 9, 9}, Box{NAN, 0, 9, 9}, Box{120, 0, 9, 9}}) {
      CHECK_THROWS_WITH(tracker.add(box), ContainsSubstring("outside the frame"));
    }
    for (const Box& box : {Box{0, 0, 0.5F, 9}, Box{0, 0, 9, NAN}, Box{0, 0, 1e10F, 9}}) {
      CHECK_THROWS_WITH(tracker.add(box), ContainsSubstring("at least one pixel"));
    }
    CHECK_THROWS_WITH(Tracker(90, 120, 1, {.scales = 4}, Exec{}), ContainsSubstring("must be odd"));
    CHECK_THROWS_WITH(Tracker(90, 120, 0, {}, Exec{}), ContainsSubstring("capacity is 0"));
  }

  static void all() {
    SECTION("it follows motion and size") { followsMotionAndSize(); }
    SECTION("it follows rotation") { followsRotation(); }
    SECTION("a lost target learns nothing, and is found again") { waitsWhileLost(); }
    SECTION("targets come and go without disturbing each other") { keepsTargetsApart(); }
    SECTION("a still target with a fractional box stays put") { holdsStill(); }
    SECTION("tiny, thin, huge and leaving targets, and flat frames, give finite boxes") { staysFinite(); }
    SECTION("bad input is refused") { refusesBadInput(); }
  }
};

}  // namespace

TEST_CASE("the tracker on the host", "[tracker]") {
#if defined(KCF_WITH_FFTW)
  Checks<gpuprim::Host>::all();
#else
  SKIP("FFTW is not installed");
#endif
}

#if defined(KCF_WITH_CUDA)
// Tagged as a program, like all that must not run without a GPU.
TEST_CASE("the tracker on the GPU", "[tracker][program][gpu]") { Checks<gpuprim::Device>::all(); }
#endif
