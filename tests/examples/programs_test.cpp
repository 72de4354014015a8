// Runs the example programs as a user does.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <cstdlib>

#include "common/image_file.hpp"
#include "examples/files.hpp"
#include "examples/program.hpp"

namespace examples::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

/// The weight of each of `size` positions in the blur at `centre`, with a reflect-101 border.
std::vector<double> blurWeights(int centre, int size, double sigma) {
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  const int period = std::max(2 * size - 2, 1);
  std::vector<double> weights(static_cast<std::size_t>(size));
  double total = 0;
  for (int offset = -radius; offset <= radius; ++offset) {
    const int phase = std::abs(centre + offset) % period;
    const double weight = std::exp(-0.5 * (offset / sigma) * (offset / sigma));
    weights[static_cast<std::size_t>(std::min(phase, period - phase))] += weight;
    total += weight;
  }
  for (double& weight : weights) {
    weight /= total;
  }
  return weights;
}

/// Colours are weighted by alpha.
Image referenceBlur(const Image& src, double sigma) {
  Image dst(src.rows, src.cols, src.channels, src.bits);
  const std::vector<int> samples = samplesOf(src);
  const auto channels = static_cast<std::size_t>(src.channels);
  for (int y = 0; y < src.rows; ++y) {
    const std::vector<double> down = blurWeights(y, src.rows, sigma);
    for (int x = 0; x < src.cols; ++x) {
      const std::vector<double> across = blurWeights(x, src.cols, sigma);
      for (std::size_t channel = 0; channel < channels; ++channel) {
        const bool weighted = src.hasAlpha() && channel + 1 < channels;
        double sum = 0;
        double total = 0;
        const int* pixel = samples.data();
        for (const double rowWeight : down) {
          for (const double columnWeight : across) {
            const double weight = rowWeight * columnWeight * (weighted ? pixel[channels - 1] : 1);
            sum += weight * pixel[channel];
            total += weight;
            pixel += channels;
          }
        }
        dst.setSample(y, x, static_cast<int>(channel), static_cast<int>(std::lround(sum / total)));
      }
    }
  }
  return dst;
}

Image referenceTranspose(const Image& src) {
  Image dst(src.cols, src.rows, src.channels, src.bits);
  for (int y = 0; y < src.rows; ++y) {
    for (int x = 0; x < src.cols; ++x) {
      std::copy_n(src.pixel(y, x), src.pixelBytes(), dst.pixel(x, y));
    }
  }
  return dst;
}

void checkFiltering(const std::string& device) {
  const Folder folder;
  const auto filter = [&](const Image& input, const std::string& options) {
    CAPTURE(options, input.channels);
    writePng(folder / "in.png", input);
    const Outcome outcome = run(folder, "image_filter in.png out.png --device " + device + " " + options, Gpu::visible);
    CHECK(outcome.errors.empty());
    REQUIRE(outcome.status == 0);
    CHECK_THAT(outcome.output, ContainsSubstring("executor: " + device));
    return readImage(folder / "out.png");
  };

  for (int kind = 0; kind < 8; ++kind) {
    const Image input = noise(13, 37, kind % 4 + 1, kind < 4 ? 8 : 16);
    CHECK(filter(input, "--transpose") == referenceTranspose(input));
    CHECK(maxDifference(filter(input, "--blur 1.1 --transpose"), referenceTranspose(referenceBlur(input, 1.1))) <= 1);
  }
  // A white dot on transparent black fades, and stays white.
  Image logo(1, 3, 4);
  std::fill_n(logo.pixel(0, 1), 4, 255);
  CHECK(samplesOf(filter(logo, "--blur 0.5")) == std::vector{255, 255, 255, 54, 255, 255, 255, 201, 255, 255, 255, 54});

  const Image input = noise(3, 60, 1);
  CHECK(filter(input, "") == input);
  CHECK(filter(input, "--blur 1e-300") == input);
  for (const double sigma : {20.0, 43.0}) {  // Taps by value, and from memory.
    CHECK(maxDifference(filter(input, "--blur " + std::to_string(sigma)), referenceBlur(input, sigma)) <= 1);
  }
}

TEST_CASE("image_filter blurs and transposes on the host", "[program]") { checkFiltering("host"); }

TEST_CASE("image_filter blurs and transposes on the GPU", "[program][gpu]") { checkFiltering("cuda"); }

TEST_CASE("image_filter carries a colour profile or gamma into its output", "[program]") {
  const Folder folder;
  const auto [channels, space] = GENERATE(table<int, std::string>({{1, "GRAY"}, {3, "RGB "}}));
  folder.write("in.jpg", jpegFile(noise(5, 8, channels), {.profile = iccProfile(space), .exif = exifData(6, true)}));
  REQUIRE(run(folder, "image_filter in.jpg out.png --blur 1").status == 0);
  REQUIRE(run(folder, "image_filter out.png out.png --transpose").status == 0);
  CHECK((profileInPng(folder / "out.png") == iccProfile(space)));

  folder.write("linear.png", pngFile(1, 1, {1, 2, 3, 4}, {.colorType = 6, .gamma = 1.0}));
  REQUIRE(run(folder, "image_filter linear.png out.png --blur 1").status == 0);
  CHECK_THAT(folder.read("out.png"), ContainsSubstring(std::string("gAMA\0\1\x86\xA0", 8)));
}

TEST_CASE("image_filter falls back to the host, and prints its times", "[program]") {
  const Folder folder;
  folder.write("in.jpg", jpegFile(noise(5, 8, 3)));
  const Outcome outcome = run(folder, "image_filter in.jpg out.png --blur 1 --transpose");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, Catch::Matchers::Matches("read in.jpg: 8 x 5 colour\nexecutor: host\nblur: [0-9.]+ ms\n"
                                                      "transpose: [0-9.]+ ms\nwrote out.png: 5 x 8 colour\n"));
}

TEST_CASE("image_filter prefers the GPU, and compares it with the floor", "[program][gpu]") {
  const Folder folder;
  folder.write("in.jpg", jpegFile(noise(5, 8, 3)));
  const Outcome outcome = run(folder, "image_filter in.jpg out.png --blur 1", Gpu::visible);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output,
             ContainsSubstring("executor: cuda, ") && ContainsSubstring("GB/s") && ContainsSubstring("% of the floor"));
}

TEST_CASE("image_filter refuses bad input with one line and no output file", "[program]") {
  const Folder folder;
  const std::string jpeg = jpegFile(noise(16, 16, 3));
  folder.write("in.jpg", jpeg);
  folder.write("cut.jpg", jpeg.substr(0, jpeg.size() - 50));
  folder.write("print.jpg", jpegFile(noise(8, 8, 4), {.profile = iccProfile("CMYK")}));
  folder.write("text.png", "text");
  folder.write("huge.png", pngHeader(50000, 50000));
  const std::vector<std::string> before = folder.names();

  const auto [arguments, status, reason] = GENERATE(table<std::string, int, std::string>({
      {"absent.png out.png", 1, "cannot read absent.png: No such file"},
      {"'two\nlines' out.png", 1, "cannot read two lines"},
      {"cut.jpg out.png", 1, "cannot read cut.jpg: the JPEG file is cut off"},
      {"text.png out.png", 1, "cannot read text.png: not a JPEG or PNG"},
      {"huge.png out.png", 1, "cannot read huge.png: 50000 x 50000 is past the limit"},
      {"in.jpg absent/out.png", 1, "cannot write absent/out.png"},
      {"in.jpg out.png --device cuda", 1, "no usable GPU"},
      {"in.jpg out.png --device gpu", 2, "must be auto, cuda or host"},
      {"in.jpg out.png --blur 0", 2, "SIGMA must be above 0 and at most 250"},
      {"in.jpg out.png --blur -1", 2, "SIGMA must be"},
      {"in.jpg out.png --blur nan", 2, "SIGMA must be"},
      {"in.jpg out.png --blur inf", 2, "SIGMA must be"},
      {"in.jpg out.png --blur 250.1", 2, "SIGMA must be"},
      {"in.jpg out.png --blur wide", 2, "--blur"},
      {"in.jpg out.png --blur 1,5", 2, "'1,5' is not a number; write decimals with a point"},
      {"in.jpg out.png --blur 1_5", 2, "'1_5' is not a number"},
      {"in.jpg out.png --blur 0x10", 2, "'0x10' is not a number"},
      {"in.jpg out.png --blur ''", 2, "--blur"},
      {"print.jpg out.png", 1, "CMYK with a colour profile"},
      {"in.jpg out.png --sharpen", 2, "--sharpen"},
      {"in.jpg out.jpg", 2, "does not end in .png"},
      {"in.jpg", 2, "OUTPUT is required"},
  }));
  const Outcome outcome = run(folder, "image_filter " + arguments);
  INFO(arguments);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.errors, StartsWith("image_filter: ") && ContainsSubstring(reason));
  CHECK(std::count(outcome.errors.begin(), outcome.errors.end(), '\n') == 1);
  CHECK(folder.names() == before);
}

TEST_CASE("image_filter's help states its limits", "[program]") {
  const Outcome outcome = run(Folder(), "image_filter --help");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, ContainsSubstring("268435456") && ContainsSubstring("250"));
}

TEST_CASE("draw_test_chart draws a 4K chart with a red bar", "[program]") {
  const Folder folder;
  REQUIRE(run(folder, "draw_test_chart chart.png").status == 0);
  const Image chart = readImage(folder / "chart.png");
  REQUIRE(describe(chart) == "3840 x 2160 colour");
  CHECK(std::vector<int>(chart.pixel(0, 2600), chart.pixel(0, 2601)) == std::vector{0, 0, 255});
}

}  // namespace
}  // namespace examples::test
