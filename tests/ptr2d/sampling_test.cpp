// Samplers and crops against float64 definitions.
#include <algorithm>
#include <array>
#include <catch2/catch_template_test_macros.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/warp.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/crops.hpp>
#include <gpuprim/ptr2d/window.hpp>
#include <numbers>

#include "support/borders.hpp"
#include "support/image.hpp"
#include "support/resampling.hpp"

using namespace gpuprim;
using namespace test;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// Boxes in the executor's memory.
class Boxes {
 public:
  explicit Boxes(const std::vector<CropBox>& boxes) : memory_(allocate(boxes.size() * sizeof(CropBox))) {
    write(boxes);
  }

  void write(const std::vector<CropBox>& boxes) const {
    copyBytes(memory_.get(), boxes.data(), boxes.size() * sizeof(CropBox));
  }

  CropBox* data() const { return reinterpret_cast<CropBox*>(memory_.get()); }

 private:
  std::shared_ptr<std::byte> memory_;
};

template <Method M, Bordered Src>
auto samplerOf(const Src& src) {
  if constexpr (M == Method::nearest) {
    return interNearest(src);
  } else if constexpr (M == Method::linear) {
    return interLinear(src);
  } else if constexpr (M == Method::cubic) {
    return interCubic(src);
  } else {
    return interArea(src);
  }
}

/// The crops, one below the other.
template <Pixel Out = float, Sampler S>
Values cropped(const Runner& run, const S& sampler, const std::vector<CropBox>& list, int rows, int cols) {
  const auto count = static_cast<int>(list.size());
  const Boxes boxes(list);
  const Image<Out> dst(count * rows, cols, {1, 2});
  run([&](const Exec& exec) {
    gridCopy<CopyPolicy<256, 2>>(cropsPtr(sampler, boxes.data(), count, rows, cols), splitRows(dst.view(), count),
                                 exec);
  });
  return dst.read();
}

Values reference(const Values& image, Border border, Method method, const std::vector<CropBox>& boxes, int rows,
                 int cols) {
  Values result(static_cast<int>(boxes.size()) * rows, cols, image.channels);
  for (int row = 0; row < result.rows; ++row) {
    const CropBox& box = boxes[static_cast<std::size_t>(row / rows)];
    const double cosine = std::cos(box.angle * std::numbers::pi / 180);
    const double sine = std::sin(box.angle * std::numbers::pi / 180);
    const double stepX = 1.0 * box.width / cols;
    const double stepY = 1.0 * box.height / rows;
    for (int col = 0; col < cols; ++col) {
      const double u = (col + 0.5) * stepX - box.width / 2.0;
      const double v = (row % rows + 0.5) * stepY - box.height / 2.0;
      const auto down = tapsOf(method, box.centerY + u * sine + v * cosine, std::hypot(stepX * sine, stepY * cosine));
      const auto across = tapsOf(method, box.centerX + u * cosine - v * sine, std::hypot(stepX * cosine, stepY * sine));
      for (int c = 0; c < image.channels; ++c) {
        for (const Tap& y : down) {
          for (const Tap& x : across) {
            result.at(row, col, c) += y.weight * x.weight * sampleWithBorder(image, y.index, x.index, c, border);
          }
        }
      }
    }
  }
  return result;
}

template <Pixel T, Border Kind, Method M>
void compareWithReference(const Runner& run) {
  Random random(5);
  for (int trial = 0; trial < 16; ++trial) {
    const Values values = randomValues<T>(random, random.side(60), random.side(60));
    const Image<T> src(values, random.layout(values.cols));
    const int rows = random.between(1, 9);
    const int cols = random.between(1, 9);
    // In eighths. Nearest jumps at a pixel's edge, so it gets upright boxes, whose positions are then exact.
    const auto eighths = [&](int low, int high) { return static_cast<float>(random.between(low, high)) / 8; };
    std::vector<CropBox> boxes;
    for (const int longestStep : {8, 8, 16, 16, 24, 24, 60, 60}) {
      const bool rotated = M != Method::nearest && boxes.size() % 2 == 1;
      boxes.push_back({eighths(-20, 8 * values.cols + 20), eighths(-20, 8 * values.rows + 20),
                       static_cast<float>(cols) * eighths(1, longestStep),
                       static_cast<float>(rows) * eighths(1, longestStep), rotated ? eighths(-4000, 4000) : 0});
    }
    CAPTURE(trial, values.rows, values.cols, rows, cols);
    const double tolerance = M == Method::nearest ? 0 : 1e-4 * std::max(values.largestMagnitude(), border_value);
    CHECK_VALUES(
        cropped<MakeVec<float, channel_count<T>>>(run, samplerOf<M>(withBorder<Kind>(src.view())), boxes, rows, cols),
        reference(values, Kind, M, boxes, rows, cols), Tolerance{tolerance});
  }
}

struct Stripes {
  int rows, cols;
  GPUPRIM_HD float operator()(int /*y*/, int x) const { return x % 2 == 0 ? 0 : 256; }
};

struct Twice {
  GPUPRIM_HD float operator()(float value) const { return 2 * value; }
};

/// Uses a sampler without a CropBox, at coordinates that nothing has checked.
template <Sampler S>
struct SampleAt {
  S sampler;
  GPUPRIM_HD float operator()(float position) const { return sampler.sample(position, position, position, position); }
};

}  // namespace

TEST_CASE("Crops match their definition", "[sampling]") {
  const Runner run = EACH_RUNNER();
  compareWithReference<uchar3, Border::wrap, Method::nearest>(run);
  compareWithReference<float, Border::constant, Method::linear>(run);
  compareWithReference<short2, Border::reflect, Method::linear>(run);
  compareWithReference<short2, Border::constant, Method::cubic>(run);
  compareWithReference<uchar3, Border::replicate, Method::area>(run);
  compareWithReference<float, Border::constant, Method::area>(run);
  compareWithReference<double, Border::reflect101, Method::area>(run);
  compareWithReference<__half, Border::wrap, Method::area>(run);
}

TEST_CASE("Samplers yield the source's value, or unrounded channels", "[sampling]") {
  const auto bytes = brdWrap(PtrStepSz<uchar3>());
  STATIC_CHECK(std::same_as<decltype(interNearest(bytes).sample(0, 0)), uchar3>);
  STATIC_CHECK(std::same_as<decltype(interLinear(bytes).sample(0, 0)), float3>);
  STATIC_CHECK(std::same_as<decltype(interArea(brdWrap(PtrStepSz<int>())).sample(0, 0)), double>);
  STATIC_CHECK(!Bordered<decltype(cropsPtr(interArea(bytes), nullptr, 0, 0, 0))>);
}

TEST_CASE("Pixel centres lie at halves", "[sampling]") {
  const Runner run = EACH_RUNNER();
  const Image<float> src(Values{{0, 100}});
  const Values expected{{0, 25, 75, 100}};
  CHECK_VALUES(cropped(run, interLinear(brdReplicate(src.view())), {{1, 0.5F, 2, 1}}, 1, 4), expected);
  CHECK_VALUES(cropped(run, interArea(brdReplicate(src.view())), {{1, 0.5F, 2, 1}}, 1, 4), expected);
  CHECK_VALUES(cropped(run, interNearest(brdReplicate(src.view())), {{1, 0.5F, 2, 1}}, 1, 4), Values{{0, 0, 100, 100}});
}

TEST_CASE("A crop of the same size is a copy, and spreads no NaN", "[sampling]") {
  const Runner run = EACH_RUNNER();
  Values values = Random(6).values(5, 6, 1, -99, 99, 8);
  values.at(2, 3) = not_a_number;
  values.at(4, 0) = HUGE_VAL;
  const Image<float> src(values, {1, 1});
  const auto bordered = brdConstant(src.view(), not_a_number);
  const std::vector<CropBox> whole{{3, 2.5F, 6, 5}};
  CHECK_VALUES(cropped(run, interNearest(bordered), whole, 5, 6), values);
  CHECK_VALUES(cropped(run, interLinear(bordered), whole, 5, 6), values);
  CHECK_VALUES(cropped(run, interCubic(bordered), whole, 5, 6), values);
  CHECK_VALUES(cropped(run, interArea(bordered), whole, 5, 6), values);
}

TEST_CASE("Shrinking by a whole factor keeps a NaN in its own block", "[sampling]") {
  const Runner run = EACH_RUNNER();
  for (const int factor : {2, 3, 4, 5}) {
    Values values(3 * factor, 3 * factor, 1, 1);
    values.at(factor, factor) = not_a_number;
    const Image<float> src(values);
    const auto side = static_cast<float>(3 * factor);
    CHECK_VALUES(
        cropped(run, interArea(brdConstant(src.view(), not_a_number)), {{side / 2, side / 2, side, side}}, 3, 3),
        Values{{1, 1, 1}, {1, not_a_number, 1}, {1, 1, 1}}, Tolerance{1e-6});
  }
}

TEST_CASE("A box turns clockwise, and right angles only move pixels", "[sampling]") {
  const Runner run = EACH_RUNNER();
  const Image<float> src(Values{{1, 2, 3}, {4, 5, 6}});
  const auto sampler = interArea(brdConstant(src.view(), not_a_number));
  // Turned clockwise, the box has its top edge along the image's right edge.
  CHECK_VALUES(cropped(run, sampler, {{1.5F, 1, 2, 3, 90}}, 3, 2), Values{{3, 6}, {2, 5}, {1, 4}});
  CHECK_VALUES(cropped(run, sampler, {{1.5F, 1, 3, 2, -540}}, 2, 3), Values{{6, 5, 4}, {3, 2, 1}});
}

TEST_CASE("An invalid box gives the border's value", "[sampling]") {
  const Runner run = EACH_RUNNER();
  const Image<float> src(Values{{1, 2}, {3, 4}});
  std::vector<CropBox> boxes{{1, 1, 0, 2}, {1, 1, 2, -2}, {1, 1, 2, 2, not_a_number}, {1, 1, 2, 2, infinity}};
  for (const float bad : {not_a_number, infinity, -infinity, 1e10F, -1e10F}) {
    boxes.insert(boxes.end(), {{bad, 1, 2, 2}, {1, bad, 2, 2}, {1, 1, bad, 2}, {1, 1, 2, bad}});
  }
  const int rows = 2 * static_cast<int>(boxes.size());
  const auto bordered = brdConstant(src.view(), 7.F);
  CHECK_VALUES(cropped(run, interNearest(bordered), boxes, 2, 3), Values(rows, 3, 1, 7));
  CHECK_VALUES(cropped(run, interLinear(bordered), boxes, 2, 3), Values(rows, 3, 1, 7));
  CHECK_VALUES(cropped(run, interArea(bordered), boxes, 2, 3), Values(rows, 3, 1, 7));
  CHECK_VALUES(cropped(run, interArea(brdReplicate(src.view())), boxes, 2, 3), Values(rows, 3, 1, 1));
}

TEST_CASE("A box may overlap the image by half a pixel, or not at all", "[sampling]") {
  const Runner run = EACH_RUNNER();
  const Image<float> src(Values{{1, 3}});
  const auto bordered = brdConstant(src.view(), 7.F);
  const std::vector<CropBox> boxes{{-0.5, 0.5, 2, 1}, {-1, 0.5, 2, 1}, {2.5, 0.5, 2, 1}, {3, 0.5, 2, 1}};
  const Values expected{{7, 4}, {7, 7}, {5, 7}, {7, 7}};
  CHECK_VALUES(cropped(run, interLinear(bordered), boxes, 1, 2), expected);
  CHECK_VALUES(cropped(run, interArea(bordered), boxes, 1, 2), expected);
}

TEST_CASE("Extreme boxes and coordinates take bounded work", "[sampling]") {
  const Runner run = EACH_RUNNER();
  const Image<float> flat(Values(3, 3, 1, 5));
  const auto sampler = interArea(brdReplicate(flat.view()));
  constexpr auto most = static_cast<float>(max_crop_coordinate);
  CHECK_VALUES(cropped(run, sampler, {{most, -most, most, most, 45}, {1, 1, 1e-30F, 1e-30F, 1e30F}}, 2, 2),
               Values(4, 2, 1, 5), Tolerance{1e-4});

  const Image<float> positions(Values{{not_a_number, HUGE_VAL, -HUGE_VAL, 1e10, -1e10, 0.49999997}});
  const Image<float> dst(1, 6);
  run([&](const Exec& exec) {
    gridTransform(positions.view(), dst.view(), SampleAt<std::remove_const_t<decltype(sampler)>>{sampler}, exec);
  });
  CHECK_VALUES(dst.read(), Values(1, 6, 1, 5), Tolerance{1e-4});

  // The nine pixels are all that is not zero in the box.
  CHECK_VALUES(cropped(run, interArea(brdConstant(flat.view())), {{1, 1, 1e6F, 1e6F}}, 1, 1), Values{{45e-12}},
               Tolerance{0, 1e-6});
}

TEST_CASE("A box of any size is averaged whole", "[sampling]") {
  const Runner run{false};
  Values square(400, 400);
  for (int i = 0; i < 200 * 200; ++i) square.at(100 + i / 200, 100 + i % 200) = 200;
  const Image<float> large(square);
  CHECK_VALUES(cropped(run, interArea(brdReplicate(large.view())), {{200, 200, 400, 400}}, 1, 1), Values{{50}});

  // Far outside the image, one period of the border stands for the rest.
  const Values values = Random(8).values(5, 7, 1, 0, 99);
  const Image<float> src(values);
  const std::vector<CropBox> boxes{{3.25F, -40.5F, 301.5F, 260.25F}, {-90, 2, 140.75F, 3}, {200, 300, 9.5F, 150}};
  const auto compare = [&](const auto& bordered, Border border) {
    CHECK_VALUES(cropped(run, interArea(bordered), boxes, 1, 1), reference(values, border, Method::area, boxes, 1, 1),
                 Tolerance{1e-4});
  };
  compare(withBorder<Border::constant>(src.view()), Border::constant);
  compare(brdReplicate(src.view()), Border::replicate);
  compare(brdReflect101(src.view()), Border::reflect101);
}

TEST_CASE("Wide images keep the fractions of their coordinates", "[sampling]") {
  constexpr int cols = 9'000'000;
  const auto sampler = interLinear(brdReplicate(Stripes{1, cols}));
  const Image<float> dst(1, 4);
  const auto lastOf = [&](const auto& warped) {
    gridCopy(windowPtr(warped, {warped.cols - 6, 0, 4, 1}), dst.view(), executor());
    return dst.read();
  };
  const Values quarter{{64, 192, 64, 192}};
  CHECK_VALUES(lastOf(warpAffinePtr(sampler, Affine{}, 1, cols)), Values{{0, 256, 0, 256}});
  CHECK_VALUES(lastOf(warpAffinePtr(sampler, Affine{{{1, 0, 0.25}, {0, 1, 0}}}, 1, cols)), quarter);
  CHECK_VALUES(lastOf(warpPerspectivePtr(sampler, Homography{{{2, 0, 0.5}, {0, 2, 0}, {0, 0, 2}}}, 1, cols)), quarter);
  CHECK_VALUES(lastOf(remapPtr(sampler, constantPtr(double2{cols - 5.75, 0}, 1, 6))), Values(1, 4, 1, 64));
  CHECK_VALUES(cropped(Runner{false}, sampler, {{cols - 4, 0.5F, 1, 1}}, 1, 2), Values{{192, 64}});
  gridWarpAffine(sampler, dst.view(), Affine{{{1, 0, cols - 5.75}, {0, 1, 0}}}, executor());
  CHECK_VALUES(dst.read(), quarter);
  CHECK_REFUSED("sides end at", warpAffinePtr(interLinear(brdReplicate(Stripes{1, 1 << 27})), Affine{}, 1, 1));
}

TEST_CASE("interArea averages under every kind of map", "[sampling]") {
  const auto sampler = interArea(brdReplicate(Stripes{3, 64}));
  const Image<float> dst(2, 4);
  gridCopy(warpPerspectivePtr(sampler, Homography{{{12, 0, 18}, {0, 2, 0}, {0, 0, 2}}}, 2, 4), dst.view(), executor());
  CHECK_VALUES(dst.read(), Values(2, 4, 1, 128), Tolerance{1e-3});
  const Image<float> x(Values{{9, 15, 45, 51}, {9, 15, 45, 51}});  // with a seam in the middle
  gridCopy(remapPtr(sampler, mergePtr(x.view(), constantPtr(1.F, 2, 4))), dst.view(), executor());
  CHECK_VALUES(dst.read(), Values(2, 4, 1, 128), Tolerance{1e-3});
}

TEST_CASE("Over a batch, item i samples image i", "[sampling]") {
  const Image<float> src(Values{{1, 3}, {10, 30}, {100, 300}});
  const auto sampler = interLinear(brdReplicate(splitRows(src.view(), 3)));
  CHECK_VALUES(cropped(EACH_RUNNER(), sampler, {{0.5F, 0.5F, 1, 1}, {1, 0.5F, 1, 1}, {1.5F, 0.5F, 1, 1}}, 1, 1),
               Values{{1}, {20}, {300}});
}

TEST_CASE("Boxes are read when the kernel runs", "[sampling]") {
  const Image<float> src(Values{{1, 2}});
  const Image<float> dst(1, 1);
  const Boxes boxes({{0.5F, 0.5F, 1, 1}});
  const auto crops = cropsPtr(interNearest(brdWrap(src.view())), boxes.data(), 1, 1, 1);
  EACH_RUNNER()([&](const Exec& exec) {
    gridFill(PtrStepSz<float>(1, 1, &boxes.data()->centerX), 1.5F, exec);
    gridCopy(crops, dst.view(), exec);
  });
  CHECK_VALUES(dst.read(), Values{{2}});
}

TEST_CASE("Crops fuse with functors, windows and filters", "[sampling]") {
  const Runner run = EACH_RUNNER();
  const Values values = Random(7).values(20, 24, 1, -9, 9);
  const Image<float> src(values);
  const std::vector<CropBox> list{{11, 9, 15, 9, 20}, {2, 18, 12, 12}};
  const Boxes boxes(list);
  const Values plain = reference(values, Border::constant, Method::area, list, 6, 7);
  const auto times = [&](double factor) {
    Values result = plain;
    for (double& value : result.data) value *= factor;
    return result;
  };
  const Tolerance tolerance{1e-3};
  const auto bordered = withBorder<Border::constant>(src.view());
  const Image<float> dst(12, 7);

  const auto doubled = cropsPtr(interArea(transformPtr(bordered, Twice{})), boxes.data(), 2, 6, 7);
  run([&](const Exec& exec) { gridTransform(doubled, splitRows(dst.view(), 2), Twice{}, exec); });
  CHECK_VALUES(dst.read(), times(4), tolerance);

  const auto inner = interArea(brdConstant(transformPtr(src.view(), Twice{}), 2 * border_value));
  CHECK_VALUES(cropped(run, inner, list, 6, 7), times(2), tolerance);

  // A window takes what lies outside it from its parent.
  const auto window = interArea(windowPtr(bordered, {3, 2, 8, 8}));
  CHECK_VALUES(cropped(run, window, {{8, 7, 15, 9, 20}, {-1, 16, 12, 12}}, 6, 7), plain, tolerance);

  const auto crops = cropsPtr(interArea(bordered), boxes.data(), 2, 6, 7);
  const std::array<float, 3> taps{0.25F, 0.5F, 0.25F};
  run([&](const Exec& exec) { gridRowFilter(brdReplicate(crops), splitRows(dst.view(), 2), taps, exec); });
  CHECK_VALUES(dst.read(), correlate(plain, rowKernel({taps.begin(), taps.end()}, 1), Border::replicate), tolerance);
}

TEST_CASE("Crops refuse wrong arguments and overlap", "[sampling]") {
  const Values values(8, 5, 1, 1);
  const Image<float> image(values);
  const auto top = image.view().roi({0, 0, 5, 4});
  const auto bottom = image.view().roi({0, 4, 5, 4});
  const Boxes boxes({{2.5F, 2, 5, 4}});
  const auto sampler = interLinear(brdReplicate(top));
  const auto outcome = [&](const auto& crops, PtrStepSz<float> dst) {
    return refusal([&](const Exec& exec) { gridCopy(crops, dst, exec); });
  };

  CHECK_REFUSED("negative count", cropsPtr(sampler, boxes.data(), -1, 4, 5));
  CHECK_REFUSED("is -4x5", cropsPtr(sampler, boxes.data(), 1, -4, 5));
  CHECK_REFUSED("boxes is null", cropsPtr(sampler, nullptr, 1, 4, 5));
  CHECK_REFUSED("1 boxes for 2 images", cropsPtr(interArea(brdWrap(splitRows(top, 2))), boxes.data(), 1, 4, 5));
  CHECK_REFUSED("nothing to sample", cropsPtr(interArea(brdWrap(top.roi({}))), boxes.data(), 1, 4, 5));
  CHECK_REFUSED("overlaps src", gridCopy(cropsPtr(sampler, boxes.data(), 1, 4, 5), top, exec));
  // However small the crop, its box may lie anywhere.
  CHECK_REFUSED("overlaps src", gridCopy(cropsPtr(sampler, boxes.data(), 1, 1, 1), top.roi({4, 3, 1, 1}), exec));
  CHECK_REFUSED("overlaps src",
                gridCopy(cropsPtr(sampler, boxes.data(), 1, 1, 1), PtrStepSz<float>(1, 1, &boxes.data()->angle), exec));
  CHECK(outcome(cropsPtr(sampler, boxes.data(), 1, 4, 5), bottom) == "accepted");
  CHECK(outcome(cropsPtr(sampler, boxes.data(), 1, 0, 0), bottom.roi({})) == "accepted");
  CHECK_VALUES(image.read(), values);
}
