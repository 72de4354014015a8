// The generated clip, and how boxes are scored and drawn.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>

#include "kcf/cli/draw.hpp"
#include "kcf/cli/generated_clip.hpp"
#include "kcf/cli/score.hpp"

namespace kcf::cli {
namespace {

using examples::Image;

constexpr ClipOptions small{.rows = 60, .cols = 80, .width = 20, .height = 12};

Box changedArea(const Image& a, const Image& b) {
  int left = a.cols;
  int top = a.rows;
  int right = 0;
  int bottom = 0;
  for (int y = 0; y < a.rows; ++y) {
    for (int x = 0; x < a.cols; ++x) {
      if (!std::equal(a.pixel(y, x), a.pixel(y, x) + 3, b.pixel(y, x))) {
        left = std::min(left, x);
        top = std::min(top, y);
        right = std::max(right, x + 1);
        bottom = std::max(bottom, y + 1);
      }
    }
  }
  return {static_cast<float>(left), static_cast<float>(top), static_cast<float>(right - left),
          static_cast<float>(bottom - top)};
}

TEST_CASE("a generated target is where its truth says") {
  ClipOptions options = small;
  options.hiddenFrom = 100;
  options.hiddenUntil = 102;
  const GeneratedClip clip(options);
  const Image background = clip.frame(100);
  for (const int index : {0, 7, 30, 90, 102}) {
    const Box seen = changedArea(clip.frame(index), background);
    CHECK(centreError(seen, clip.truth(index).box) < 1);
    CHECK(overlap(seen, clip.truth(index).box) > 0.75);
    CHECK(!clip.truth(index).lost);
  }
  CHECK(clip.truth(30).box.width == 25);
  CHECK(clip.truth(101).lost);
  CHECK(centreError(clip.truth(99).box, clip.truth(101).box) == 0);

  options.turn = 90;
  const Box turned = changedArea(GeneratedClip(options).frame(30), background);
  CHECK(turned.height > 1.4F * turned.width);
}

TEST_CASE("a generated clip follows its seed and options") {
  ClipOptions options = small;
  const Image first = GeneratedClip(options).frame(3);
  CHECK(GeneratedClip(options).frame(3) == first);
  options.seed = 2;
  CHECK(GeneratedClip(options).frame(3) != first);

  options.grey = options.leaves = true;
  const GeneratedClip clip(options);
  const Image grey = clip.frame(0);
  CHECK(std::count(grey.pixel(30, 40), grey.pixel(30, 41), *grey.pixel(30, 40)) == 3);
  CHECK(clip.truth(30).lost);
  CHECK(clip.frame(30) == clip.frame(31));
}

TEST_CASE("scores follow the OTB benchmark") {
  const Box truth{0, 0, 30, 10};
  CHECK(overlap({10, 0, 30, 10}, truth) == 0.5);
  CHECK(overlap({std::numeric_limits<float>::quiet_NaN(), 0, 30, 10}, truth) == 0);

  Score score;
  CHECK(score.auc() == 0);
  score.add(truth, truth);            // Passes 20 thresholds.
  score.add({10, 0, 30, 10}, truth);  // 10 of them.
  score.add({0, 20, 30, 10}, truth);  // None, and is just near enough.
  score.add({0, 20.5, 30, 10}, truth);
  CHECK(score.precision() == 0.75);
  CHECK(std::abs(score.auc() - 30.0 / 21 / 4) < 1e-12);
}

TEST_CASE("a box is drawn turned clockwise, and clipped") {
  Image image(40, 40, 3);
  drawBox(image, {5, 19, 30, 2}, 45, tracked_colour);
  CHECK(image.pixel(28, 28)[1] == 255);
  CHECK(image.pixel(11, 28)[1] == 0);

  const Image before = image;
  drawBox(image, {-1e7F, -1e7F, 3e7F, 3e7F}, 0, lost_colour);
  drawBox(image, {std::numeric_limits<float>::quiet_NaN(), 0, 5, 5}, 0, lost_colour);
  CHECK(image == before);
}

}  // namespace
}  // namespace kcf::cli
