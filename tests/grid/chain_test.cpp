// Lazy stencils. Taps and values are small whole numbers, so every chain must give exactly what its steps give.
#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/threshold.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/neighborhood.hpp>
#include <gpuprim/grid/pyramid.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/ptr2d/broadcast.hpp>
#include <gpuprim/ptr2d/derivative.hpp>
#include <gpuprim/ptr2d/expression.hpp>
#include <gpuprim/ptr2d/flip.hpp>
#include <gpuprim/ptr2d/points.hpp>
#include <gpuprim/ptr2d/window.hpp>

#include "support/borders.hpp"
#include "support/image.hpp"

using namespace gpuprim;
using namespace test;

namespace {

using Bytes = BatchPtr<PtrStepSz<uchar>>;
using Floats = BatchPtr<PtrStepSz<float>>;

/// Random taps from -1 to 1, in the library's forms and the reference's.
template <int Rows, int Cols>
struct RandomTaps {
  std::array<float, Cols> across{};
  std::array<float, Rows> down{};
  std::array<std::array<float, Cols>, Rows> plane{};
  Kernel kernel{Values(Rows, Cols), Rows / 2, Cols / 2};

  explicit RandomTaps(Random& random) {
    // The outermost are never 0, so that they show the border.
    const auto draw = [&](auto& taps) {
      for (float& tap : taps) tap = static_cast<float>(random.between(-1, 1));
      taps.front() = 1;
      taps.back() = -1;
    };
    draw(across);
    draw(down);
    for (std::size_t y = 0; y < down.size(); ++y) {
      for (std::size_t x = 0; x < across.size(); ++x)
        kernel.taps.data[y * Cols + x] = plane[y][x] = down[y] * across[x];
    }
  }
};

Values combined(Values a, const Values& b, const std::function<double(double, double)>& op) {
  for (std::size_t i = 0; i < a.data.size(); ++i) a.data[i] = op(a.data[i], b.data[i]);
  return a;
}

/// Holds `call` against `expected` on batches of two, and gives the scratch that it takes.
std::size_t check(const std::function<void(const Bytes&, const Floats&, const Exec&)>& call,
                  const std::function<Values(const Values&)>& expected) {
  // From less than any window to several strips each way, with their sides between two lanes and not.
  const Rect sizes[] = {{0, 0, 1, 1},  {0, 0, 1, 7},    {0, 0, 9, 1},    {0, 0, 2, 2},   {0, 0, 3, 4},
                        {0, 0, 4, 30}, {0, 0, 8, 31},   {0, 0, 16, 29},  {0, 0, 121, 3}, {0, 0, 113, 33},
                        {0, 0, 98, 5}, {0, 0, 256, 37}, {0, 0, 243, 30}, {0, 0, 493, 13}};
  Random random(7);
  for (const Rect size : sizes) {
    const int rows = size.height;
    const int cols = size.width;
    CAPTURE(rows, cols);
    const Values values = random.values(2 * rows, cols, 1, 0, 63);
    const Layout aligned{0, (16 - cols % 16) % 16};
    const Image<uchar> src(values, rows % 2 == 1 ? aligned : random.layout(cols));
    const Image<float> dst(2 * rows, cols, rows > 20 ? aligned : random.layout(cols));
    Runner{cols % 2 == 0}([&](const Exec& exec) { call(splitRows(src.view(), 2), splitRows(dst.view(), 2), exec); });
    for (const int top : {0, rows}) {
      REQUIRE_VALUES(dst.read().crop(top, 0, rows, cols), expected(values.crop(top, 0, rows, cols)));
    }
  }
  const Image<uchar> src(8, 8);
  const Image<float> dst(8, 8);
  const auto tiny = allocate(Workspace::alignment);
  Exec starved = executor();
  starved.workspace = {tiny.get(), 0};
  const std::string message =
      refusal([&](const Exec&) { call(splitRows(src.view(), 2), splitRows(dst.view(), 2), starved); });
  const std::size_t needs = message.find("needs ");
  return needs == std::string::npos ? 0 : std::stoul(message.substr(needs + 6));
}

/// The left neighbour in one image and the lower one in another, with a weight for the position.
struct AcrossZip {
  static constexpr int radius_y = 1;
  static constexpr int radius_x = 1;

  GPUPRIM_HD float operator()(const Neighborhood<Zipped<uchar, float>, 1, 1>& window) const {
    return static_cast<float>(window(0, -1).get<0>() * window.y + 3 * window.x) + window(1, 0).get<1>();
  }
};

Kernel sobel() { return {{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}, 1, 1}; }

}  // namespace

TEST_CASE("each of four stages in registers has its own border") {
  Random random(1);
  const RandomTaps<3, 3> a(random);
  const RandomTaps<5, 2> b(random);
  const RandomTaps<3, 5> c(random);
  const RandomTaps<4, 5> d(random);
  const std::size_t scratch = check(
      [&](const Bytes& src, const Floats& dst, const Exec& exec) {
        const auto first = filter2DPtr(brdReplicate(src), a.plane);
        const auto second = separablePtr(brdReflect(first + src), b.across, b.down);
        const auto third = separablePtr(brdConstant(second, border_value), c.across, c.down);
        gridSeparableFilter<ChainPolicy<12, 4, 2>>(brdReflect101(third), dst, d.across, d.down, exec);
      },
      [&](const Values& src) {
        const Values first = combined(correlate(src, a.kernel, Border::replicate), src, std::plus{});
        const Values third = correlate(correlate(first, b.kernel, Border::reflect), c.kernel, Border::constant);
        return correlate(third, d.kernel, Border::reflect101);
      });
  CHECK(scratch == 0);
}

TEST_CASE("the widest stage in registers follows a wrapped one") {
  Random random(2);
  const RandomTaps<9, 9> wide(random);
  const std::size_t scratch = check(
      [&](const Bytes& src, const Floats& dst, const Exec& exec) {
        const auto gradient = brdReflect101(sobelXPtr(brdWrap(src)));
        gridCopy<ChainPolicy<20, 8, 2>>(separablePtr(gradient, wide.across, wide.down), dst, exec);
      },
      [&](const Values& src) {
        return correlate(correlate(src, sobel(), Border::wrap), wide.kernel, Border::reflect101);
      });
  CHECK(scratch == 0);
}

TEST_CASE("long taps take the rest of an expression along, and a second set goes through scratch") {
  Random random(3);
  const RandomTaps<13, 12> a(random);
  const RandomTaps<2, 11> b(random);
  const auto blurred = [](const Bytes& src, const auto& taps) {
    const std::vector across(taps.across.begin(), taps.across.end());
    return separablePtr(brdReflect(src), across, std::vector(taps.down.begin(), taps.down.end()));
  };
  const auto less = [&](const auto& taps, const Values& src, const Values& from) {
    return combined(from, correlate(src, taps.kernel, Border::reflect), std::minus{});
  };
  CHECK(
      check([&](const Bytes& src, const Floats& dst, const Exec& exec) { gridCopy(src - blurred(src, a), dst, exec); },
            [&](const Values& src) { return less(a, src, src); }) == 0);
  const std::size_t scratch =
      check([&](const Bytes& src, const Floats& dst,
                const Exec& exec) { gridCopy(blurred(src, b) - blurred(src, a), dst, exec); },
            [&](const Values& src) { return less(a, src, correlate(src, b.kernel, Border::reflect)); });
  CHECK(scratch == sizeof(float) * 8 * 8);
}

TEST_CASE("a part that a chain names twice is stored once") {
  Random random(6);
  const RandomTaps<3, 11> taps(random);
  const RandomTaps<5, 11> other(random);
  const auto sumOfBoth = [&](const auto& second) {
    const auto edged = [](const Bytes& src, const auto& with) {
      const std::vector across(with.across.begin(), with.across.end());
      return brdReplicate(separablePtr(brdReflect(src), across, std::vector(with.down.begin(), with.down.end())));
    };
    const auto gradient = [](const Values& src, const Kernel& kernel) {
      return correlate(correlate(src, kernel, Border::reflect), sobel(), Border::replicate);
    };
    return check(
        [&](const Bytes& src, const Floats& dst, const Exec& exec) {
          gridCopy<ChainPolicy<8, 4, 1>>(sobelXPtr(edged(src, taps)) + sobelXPtr(edged(src, second)), dst, exec);
        },
        [&](const Values& src) {
          return combined(gradient(src, taps.kernel), gradient(src, second.kernel), std::plus{});
        });
  };
  CHECK(2 * sumOfBoth(taps) == sumOfBoth(other));
}

TEST_CASE("a chain is split where a border or an adaptor reads far away") {
  Random random(4);
  const RandomTaps<5, 3> taps(random);
  const auto flipped = [](const Values& image) {
    Values result = image;
    for (int y = 0; y < image.rows; ++y) {
      for (int x = 0; x < image.cols; ++x) result.at(y, x) = image.at(image.rows - 1 - y, x);
    }
    return result;
  };
  check(
      [&](const Bytes& src, const Floats& dst, const Exec& exec) {
        const auto first = flipPtr<Flip::up_down>(broadcastPtr(filter2DPtr(brdReplicate(src), taps.plane), 1));
        gridCopy<ChainPolicy<8, 4, 1>>(sobelXPtr(brdWrap(first)), dst, exec);
      },
      [&](const Values& src) {
        return correlate(flipped(correlate(src, taps.kernel, Border::replicate)), sobel(), Border::wrap);
      });
}

TEST_CASE("a functor gets its position and the neighbourhood of a zip, in a chain and alone") {
  const auto expected = [](const Values& first, const Values& second) {
    Values result = first;
    for (int y = 0; y < first.rows; ++y) {
      for (int x = 0; x < first.cols; ++x) {
        result.at(y, x) = sampleWithBorder(first, y, x - 1, 0, Border::reflect101) * y + 3 * x +
                          sampleWithBorder(second, y + 1, x, 0, Border::reflect101);
      }
    }
    return result;
  };
  check(
      [&](const Bytes& src, const Floats& dst, const Exec& exec) {
        gridNeighborhood<ChainPolicy<8, 4, 2>>(brdReflect101(zipPtr(src, sobelXPtr(brdReflect(src)))), dst, AcrossZip{},
                                               exec);
      },
      [&](const Values& src) { return expected(src, correlate(src, sobel(), Border::reflect)); });
  check(
      [&](const Bytes& src, const Floats& dst, const Exec& exec) {
        gridNeighborhood<NeighborhoodPolicy<16, 4, 4, 1>>(brdReflect101(zipPtr(src, castPtr<float>(src))), dst,
                                                          AcrossZip{}, exec);
      },
      [&](const Values& src) { return expected(src, src); });
}

TEST_CASE("a pyramid gives a derivative the border that it gives a stored one") {
  const Image<uchar> ramp(Values{{0, 16, 32, 48, 64}});
  const Image<float> dst(1, 3);
  gridPyrDown(derivXPtr(brdReflect101(ramp.view())), dst.view(), executor());
  CHECK_VALUES(dst.read(), {{20, 28, 20}});
}

TEST_CASE("pointsPtr yields x and y") {
  const Image<int2> dst(2, 3);
  gridCopy(pointsPtr(2, 3), dst.view(), executor());
  CHECK(dst.read().data == std::vector<double>{0, 0, 1, 0, 2, 0, 0, 1, 1, 1, 2, 1});
}

TEST_CASE("reductions take lazy stencils") {
  Random random(5);
  const RandomTaps<5, 3> taps(random);
  const Values values = random.values(21, 70, 1, 0, 63);
  const Image<uchar> image(values);
  const Image<double> sum(1, 1);
  const auto squares = [&](const Kernel& kernel) {
    double total = 0;
    const Values filtered = correlate(values, kernel, Border::replicate);
    for (const double value : filtered.data) total += value * value;
    return Values{{total}};
  };
  const auto ofLaplacian = [&](auto exec) {
    gridSquaredNorm(laplacianPtr(brdReplicate(image.view())), sum.view(), exec);
  };
  ofLaplacian(executor());
  CHECK_VALUES(sum.read(), squares({{{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}, 1, 1}), {0, 1e-6});
  CHECK(scratchBytes(ofLaplacian) < values.data.size());

  const auto filtered = splitTiles(filter2DPtr(brdReplicate(image.view()), taps.plane), 1, 1);
  gridSquaredNorm(filtered, sum.view(), executor());
  CHECK_VALUES(sum.read(), squares(taps.kernel), {0, 1e-6});
}

TEST_CASE("a lazy filter has the depth that its call has") {
  const Image<uchar> src(Values{{0, 0, 200, 200, 0, 0}});
  const Image<uchar> dst(1, 6);
  const auto inRange = [&](std::array<float, 3> taps) {
    const auto filtered = separablePtr(brdReplicate(src.view()), taps, std::array{1.F});
    gridTransform<ChainPolicy<2, 4, 1>>(filtered, dst.view(), InRange{0, 300}, executor());
    return dst.read();
  };
  CHECK_VALUES(inRange({-2, 0, 2}), {{255, 0, 0, 0, 0, 255}});
  CHECK_VALUES(inRange({-2, 1, 2}), Values(1, 6, 1, 255));  // as bytes, these would be saturated

  const std::array faint{1.F / 255};
  const auto scaled = separablePtr(brdReplicate(PtrStepSz<uchar3>()), faint, std::array{1.F});
  CHECK_REFUSED("divide the source", transformPtr(scaled, BgrToLab{}));
}

TEST_CASE("a chain refuses overlap and bad taps, and takes an empty image") {
  const Image<uchar> image(8, 4);
  const auto blur = [&](Rect from, Rect to, const Exec& exec) {
    const auto filtered = separablePtr(brdReplicate(image.view().roi(from)), boxTaps<3>(), std::array{1.F});
    gridTransform<ChainPolicy<2, 4, 1>>(filtered, image.view().roi(to), InRange{0, 300}, exec);
  };
  CHECK_REFUSED("overlaps src", blur({0, 0, 4, 4}, {0, 0, 4, 4}, exec));
  CHECK_REFUSED("gridTransform: dst is 3x4", blur({0, 0, 4, 4}, {0, 4, 4, 3}, exec));
  CHECK_REFUSED("accepted", blur({}, {}, exec));
  CHECK_REFUSED("separablePtr: rowTaps has 0", separablePtr(brdWrap(image.view()), std::vector<float>(), boxTaps(3)));
}

#if !defined(__CUDACC__)
namespace {

/// Counts its calls, and traps on a window of zeros, which the image does not have.
struct Counting {
  static constexpr int radius_y = 2;
  static constexpr int radius_x = 2;
  int* calls;

  int operator()(const Neighborhood<int, 2, 2>& window) const {
    ThreadBlock<1>::atomicAdd(*calls, 1);
    return 2 * window(-2, -2) / window(2, 2);
  }
};

}  // namespace

TEST_CASE("four stages compute each value about once") {
  const Image<int> src(Values(64, 400, 1, 1));
  const Image<int> dst(64, 400);
  int calls = 0;
  const auto step = [&](const auto& input) { return neighborhoodPtr(brdReplicate(input), Counting{&calls}); };
  gridCopy(step(step(step(step(src.view())))), dst.view(), host);
  CHECK_VALUES(dst.read(), Values(64, 400, 1, 2));
  CHECK(calls < 2 * 4 * 64 * 400);
}
#endif
