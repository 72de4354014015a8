#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <limits>
#include <numeric>
#include <random>

#include "examples/program.hpp"
#include "im2col/darknet.hpp"
#include "im2col/textbook.hpp"
#include "im2col/trial.hpp"

namespace examples::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using conv::Geometry;
using Floats = std::vector<float>;

constexpr std::size_t ample = std::size_t{1} << 20;

int between(std::mt19937& random, int low, int high) { return std::uniform_int_distribution(low, high)(random); }

Geometry randomGeometry(std::mt19937& random) {
  const auto pick = [&](int low, int high) { return between(random, low, high); };
  const auto axis = [&] { return gpuprim::PatchAxis{pick(1, 3), pick(1, 3), pick(0, 2), pick(0, 2), pick(1, 2)}; };
  const int groups = pick(1, 3);
  return {pick(1, 5), groups * pick(1, 2), groups * pick(1, 3), pick(5, 8), pick(5, 8), {axis(), axis()}, groups};
}

void checkRandomLayers(Device device) {
  std::mt19937 random(5);
  for (int i = 0; i < 40; ++i) {
    const Geometry geometry = randomGeometry(random);
    const gpuprim::ColumnShape shape = conv::Sizes(geometry).columns;
    const int images = between(random, 1, geometry.batch);
    const std::size_t workspace = static_cast<std::size_t>(images * shape.rows * shape.cols) * sizeof(float);
    CAPTURE(i, conv::describe(geometry), images);
    CHECK(conv::imagesPerPiece(geometry, workspace) == images);
    const conv::Inputs inputs = conv::randomInputs(geometry);
    const conv::Results results = conv::runTrial(geometry, inputs, workspace, device).results;
    CHECK(conv::compareWithDirect(geometry, inputs, results).worst() <= conv::tolerance);
  }
}

TEST_CASE("a convolution layer agrees with the direct one on the host", "[conv]") { checkRandomLayers(Device::host); }

TEST_CASE("a convolution layer agrees with the direct one on the GPU", "[conv][program][gpu]") {
  if (!conv::with_cublas) SKIP("built without cuBLAS");
  checkRandomLayers(Device::cuda);
}

TEST_CASE("a convolution layer gives results worked out by hand", "[conv]") {
  const Geometry geometry{.rows = 1, .cols = 3, .patches = {{}, {.kernel = 2}}};
  const conv::Inputs inputs{{1, 2, 8}, {3, -1}, {1}, {2, 10}};
  const conv::Results results = conv::runTrial(geometry, inputs, ample, Device::host).results;
  CHECK(results.output == Floats{2, -0.1F});
  CHECK(results.inputGradient == Floats{6, 1, -1});
  CHECK(results.weightGradient == Floats{4, 12});
  CHECK(results.biasGradient == Floats{3});
}

TEST_CASE("the direct convolution notices a wrong result", "[conv]") {
  using conv::Results;
  const Geometry geometry{2, 2, 2, 4, 4, {{3, 1, 1}}};
  const conv::Inputs inputs = conv::randomInputs(geometry);
  Results results = conv::runTrial(geometry, inputs, ample, Device::host).results;
  const auto tensor =
      GENERATE(&Results::output, &Results::inputGradient, &Results::weightGradient, &Results::biasGradient);
  (results.*tensor)[1] += GENERATE(1e-3F, std::numeric_limits<float>::quiet_NaN());
  CHECK(conv::compareWithDirect(geometry, inputs, results).worst() > conv::tolerance);
}

Floats counting(std::ptrdiff_t count) {
  Floats values(static_cast<std::size_t>(count));
  std::iota(values.begin(), values.end(), 1.F);
  return values;
}

TEST_CASE("one call replaces darknet's im2col", "[conv]") {
  const auto [ksize, stride, pad] = GENERATE(table<int, int, int>({{3, 1, 1}, {5, 2, 2}, {1, 1, 0}, {2, 3, 0}}));
  const conv::textbook::Shape shape{3, 7, 9, {{ksize, stride, pad}}};
  const Floats image = counting(shape.imageValues());
  Floats ours = counting(shape.columnValues());
  Floats expected(ours.size());
  conv::darknetIm2col(image.data(), 3, 7, 9, ksize, stride, pad, ours.data(), gpuprim::host);
  conv::textbook::im2col(image.data(), expected.data(), 1, shape, gpuprim::host);
  CHECK(ours == expected);
}

TEST_CASE("the textbook col2im is the adjoint of the textbook im2col", "[conv]") {
  std::mt19937 random(6);
  for (int i = 0; i < 40; ++i) {
    const Geometry geometry = randomGeometry(random);
    const conv::textbook::Shape shape{geometry.channels, geometry.rows, geometry.cols, geometry.patches};
    const Floats images = counting(geometry.batch * shape.imageValues());
    const Floats columns = counting(geometry.batch * shape.columnValues());
    Floats unfolded(columns.size());
    Floats folded(images.size());
    conv::textbook::im2col(images.data(), unfolded.data(), geometry.batch, shape, gpuprim::host);
    conv::textbook::col2im(columns.data(), folded.data(), geometry.batch, shape, gpuprim::host);
    // Whole numbers, whose products are exact in double.
    const auto dot = [](const Floats& a, const Floats& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                                [](double x, double y) { return x * y; });
    };
    CHECK(dot(unfolded, columns) == dot(images, folded));
  }
}

TEST_CASE("conv_im2col runs the network on the host", "[conv][program]") {
  const Outcome outcome = run(Folder(), "conv_im2col");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, StartsWith("executor: host") && ContainsSubstring("n2 c3 48x48 f2 k3 s1 p1 ") &&
                                 ContainsSubstring("textbook") && ContainsSubstring("tolerance: 5e-06"));
  CHECK((outcome.output.find("without cuBLAS") == std::string::npos) == conv::with_cublas);
}

TEST_CASE("conv_im2col prefers the GPU", "[conv][program][gpu]") {
  if (!conv::with_cublas) SKIP("built without cuBLAS");
  const Outcome outcome = run(Folder(), "conv_im2col --batch 5 --size 104 --groups 2 --workspace 16MiB", Gpu::visible);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, StartsWith("executor: cuda, "));
}

TEST_CASE("conv_im2col takes a layer from flags", "[conv][program]") {
  const Outcome outcome = run(Folder(),
                              "conv_im2col --batch 5 --channels 4 --filters 6 --size 010 --kernel 2 --stride 3 "
                              "--padding 1 --dilation 2 --groups 2 --workspace 2KiB --device host");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, Catch::Matchers::Matches("[^]*\nn5 c4 10x10 f6 k2 s3 p1 d2 g2 +3 [^]*"));
}

TEST_CASE("conv_im2col refuses what it cannot run with one line", "[conv][program]") {
  const auto [flags, status, complaint] = GENERATE(table<std::string, int, std::string>({
      {"--kernel 0", 2, "--kernel"},
      {"--padding -1", 2, "--padding"},
      {"--workspace lots", 2, "--workspace"},
      {"--size 1,6", 2, "'1,6' is not a whole number"},
      {"--batch 0x10", 2, "'0x10' is not a whole number"},
      {"--padding ''", 2, "--padding"},
      {"--workspace 1,5MiB", 2, "'1,5' is not a whole number"},
      {"--size 8 --workspace 010KiB", 1, "but it has 10240"},
      {"--size 8 --workspace 10kB", 1, "but it has 10000"},
      {"--workspace 5GiB", 2, "--workspace"},
      {"--groups 3", 1, "do not both split into 3 groups"},
      {"--size 4 --kernel 5 --padding 0", 1, "the padded size is 4"},
      {"--kernel 2000000000 --dilation 2000000000", 1, "exceeds"},
      {"--batch 2000000000", 1, "the input would have more than"},
      {"--size 8 --workspace 1000", 1, "needs a workspace of 36864 bytes, but it has 1000"},
      {"--size 2000 --kernel 9", 1, "but the limit is"},
      {"--device cuda", 1, "--device cuda, but"},
  }));
  CAPTURE(flags);
  const Outcome outcome = run(Folder(), "conv_im2col " + flags);
  CHECK(outcome.status == status);
  CHECK(outcome.output.empty());
  CHECK_THAT(outcome.errors, StartsWith("conv_im2col: ") && ContainsSubstring(complaint));
  CHECK(std::ranges::count(outcome.errors, '\n') == 1);
}

}  // namespace
}  // namespace examples::test
