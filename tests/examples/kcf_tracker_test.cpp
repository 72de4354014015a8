// The tracker on generated clips: on the host, and on the GPU for the tests tagged [gpu].
#include <algorithm>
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

/// Less than half of the default's work, for the checks that need no accuracy.
constexpr kcf::Settings quick{.cells = 16, .scales = 5, .angles = 1, .aspects = 1};

/// Small frames keep the sanitizers quick.
ClipOptions small(ClipOptions options) {
  options.rows = 180;
  options.cols = 240;
  options.width = 36;
  options.height = 28;
  return options;
}

/// Copies a part of another picture over a frame.
void cover(examples::Image& frame, const examples::Image& picture, gpuprim::Rect part) {
  for (int y = part.y; y < part.y + part.height; ++y) {
    std::copy_n(picture.pixel(y, part.x), 3 * part.width, frame.pixel(y, part.x));
  }
}

template <class Exec>
constexpr bool has_plans = false;
#if defined(KCF_WITH_CUFFT)
template <gpuprim::DeviceExecutor Exec>
constexpr bool has_plans<Exec> = true;
#endif
#if defined(KCF_WITH_FFTW)
template <gpuprim::HostExecutor Exec>
constexpr bool has_plans<Exec> = true;
#endif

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

  static kcf::Target step(Tracker& tracker, const examples::Image& frame) {
    show(tracker, frame);
    tracker.track();
    return tracker.target(0);
  }

  /// A tracker with the default settings, after the first five frames.
  static Tracker settledOn(const GeneratedClip& clip) {
    Tracker tracker = startOn(clip.frame(0), 1, {});
    tracker.add(clip.truth(0).box);
    for (int i = 1; i < 5; ++i) CHECK(!step(tracker, clip.frame(i)).lost);
    return tracker;
  }

  /// Shows a frame until the target is found, at most `patience` times.
  static void checkFound(Tracker& tracker, const GeneratedClip& clip, int index, int patience) {
    kcf::Target target = step(tracker, clip.frame(index));
    for (int i = 1; i < patience && target.lost; ++i) target = step(tracker, clip.frame(index));
    CHECK(!target.lost);
    CHECK(kcf::cli::overlap(target.box, clip.truth(index).box) > 0.75);
  }

  static void followsMotionAndSize() {
    CHECK(aucOf(small({.frames = 25}), {}) > 0.85);
    CHECK(aucOf({.frames = 20, .seed = 2, .grey = true}, quick) > 0.75);
    kcf::Settings other = quick;
    other.kernel = kcf::Kernel::gaussian;
    other.features = kcf::Features::hog;
    CHECK(aucOf({.frames = 20, .seed = 3}, other) > 0.75);
  }

  static void takesOtherSizesThroughPlans() {
    kcf::Settings settings = quick;
    settings.cells = 17;
    if constexpr (has_plans<Exec>) {
      CHECK(aucOf({.frames = 15, .seed = 3}, settings) > 0.75);
    } else {
      CHECK_THROWS_WITH(Tracker(90, 120, 1, settings, Exec{}), ContainsSubstring("8, 16, 32 or 64 without"));
    }
  }

  static void followsRotationAndAspect() {
    const GeneratedClip clip(small({.frames = 25, .zoom = 1, .turn = 45, .stretch = 1.25F}));
    const kcf::Target last = follow(clip, {}).back();
    const kcf::Target truth = clip.truth(24);
    CHECK(std::abs(last.angle - truth.angle) < 5);
    CHECK(kcf::cli::centreError(last.box, truth.box) < 2);
    CHECK(kcf::cli::overlap(last.box, truth.box) > 0.85);
  }

  static void followsLongSteps() {
    const GeneratedClip clip(small({.speed = 36, .zoom = 1, .leaves = true}));
    Tracker tracker = startOn(clip.frame(0), 1, {});
    tracker.add(clip.truth(0).box);
    for (const int index : {1, 2, 1, 0, -1}) checkFound(tracker, clip, index, 1);
    checkFound(tracker, clip, 1, 2);  // twice its width, which is out of its window
  }

  static void waitsWhileHidden() {
    const GeneratedClip clip(small({.speed = 3, .zoom = 1, .leaves = true}));
    // Another target's texture, over all of this one's way.
    const examples::Image occluder =
        GeneratedClip({.rows = 180, .cols = 240, .seed = 7, .width = 200, .height = 90}).frame(0);
    Tracker tracker = settledOn(clip);
    const Box seen = tracker.target(0).box;
    std::vector<float> confidences;
    for (int i = 5; i < 11; ++i) {
      examples::Image frame = clip.frame(i);
      cover(frame, occluder, {100, 60, 90, 60});
      const kcf::Target target = step(tracker, frame);
      CHECK(target.lost);
      CHECK(kcf::cli::overlap(target.box, seen) > 0.999);
      confidences.push_back(target.confidence);
    }
    CHECK(confidences[1] == confidences[2]);  // Had it learnt the occluder, that would have grown.
    checkFound(tracker, clip, 30, 4);
  }

  static void survivesACut() {
    const GeneratedClip clip(small({.speed = 3, .zoom = 1, .leaves = true}));
    const GeneratedClip other(small({.seed = 5, .targets = 9}));
    Tracker tracker = settledOn(clip);
    for (int i = 0; i < 7; ++i) CHECK(step(tracker, other.frame(i)).lost);
    checkFound(tracker, clip, -30, 6);  // on the far side of the frame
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

  /// Creeping is steady, so on the host a part of the 1,000 frames gets its part of the half pixel.
  static void holdsStill() {
    constexpr int frames = gpuprim::DeviceExecutor<Exec> ? 1000 : 20;
    const examples::Image frame = GeneratedClip(small({.grey = true})).frame(0);
    const Box box{64.68F, 41.68F, 32.64F, 32.64F};
    Tracker tracker = startOn(frame, 1, {});
    const int id = tracker.add(box);
    for (int i = 0; i < frames; ++i) tracker.track();
    const Box last = tracker.target(id).uprightBox();
    for (const float error : {last.x - box.x, last.y - box.y, last.width - box.width, last.height - box.height}) {
      CHECK(std::abs(error) < 0.5 * frames / 1000);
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
      Tracker tracker = startOn(frame, 4, {.cells = 8, .scales = 3, .angles = 3, .aspects = 3});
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
    CHECK_NOTHROW(Tracker(90, 120, 1, {.cells = 8, .changePenalty = 0.05F, .regularization = 1e-6F}, Exec{}));
    CHECK_THROWS_WITH(Tracker(90, 120, 0, {}, Exec{}), ContainsSubstring("capacity is 0"));
  }

  static void all() {
    SECTION("it follows motion and size") { followsMotionAndSize(); }
    SECTION("other counts of cells go through plans") { takesOtherSizesThroughPlans(); }
    SECTION("it follows rotation and aspect") { followsRotationAndAspect(); }
    SECTION("it follows steps as long as the target") { followsLongSteps(); }
    SECTION("a hidden target is lost, learns nothing, and is found where it comes out") { waitsWhileHidden(); }
    SECTION("a target is lost in another scene, and found when its own returns") { survivesACut(); }
    SECTION("targets come and go without disturbing each other") { keepsTargetsApart(); }
    SECTION("a still target with a fractional box stays put") { holdsStill(); }
    SECTION("tiny, thin, huge and leaving targets, and flat frames, give finite boxes") { staysFinite(); }
    SECTION("bad input is refused") { refusesBadInput(); }
  }
};

}  // namespace

TEST_CASE("the tracker on the host", "[tracker]") { Checks<gpuprim::Host>::all(); }

TEST_CASE("the tracker's steps lack no barrier: the order of the threads changes nothing", "[tracker]") {
  using OnHost = Checks<gpuprim::Host>;
  const GeneratedClip clip(small({.turn = 45}));
  const auto lastWith = [&](gpuprim::ThreadOrder order) {
    OnHost::Tracker tracker(clip.options().rows, clip.options().cols, 1, {}, {.order = order});
    OnHost::show(tracker, clip.frame(0));
    tracker.add(clip.truth(0).box);
    OnHost::step(tracker, clip.frame(1));
    const kcf::Target last = OnHost::step(tracker, clip.frame(2));
    return std::vector{last.box.x, last.box.y, last.box.width, last.box.height, last.angle, last.confidence};
  };
  CHECK(lastWith(gpuprim::ThreadOrder::descending) == lastWith(gpuprim::ThreadOrder::ascending));
}

#if defined(KCF_WITH_CUDA)
// Tagged as a program, like all that must not run without a GPU.
TEST_CASE("the tracker on the GPU", "[tracker][program][gpu]") { Checks<gpuprim::Device>::all(); }
#endif
