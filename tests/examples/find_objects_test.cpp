#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "common/image_file.hpp"
#include "examples/files.hpp"
#include "examples/program.hpp"

namespace examples::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* header = "label,area,x,y,width,height,centroid_x,centroid_y\n";
constexpr const char* first_object = "1,12,2,1,4,3,3.500,2.000\n";
constexpr const char* second_object = "2,20,15,6,5,4,17.000,7.500\n";

/// Two rectangles and a speck. With alpha, the second rectangle is transparent.
Image scene(int channels, int bits, int ground, int object) {
  Image image(10, 20, channels, bits);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      const bool second = y >= 6 && x >= 15;
      const bool set = (y >= 1 && y < 4 && x >= 2 && x < 6) || second || (y == 7 && x == 9);
      for (int c = 0; c < channels; ++c) image.setSample(y, x, c, (set ? object : ground) + x % 3);
      if (image.hasAlpha()) image.setSample(y, x, channels - 1, second ? 0 : (1 << bits) - 1);
    }
  }
  return image;
}

void checkSearch(const std::string& device) {
  const Folder folder;
  const auto tableOf = [&](const Image& image, const std::string& options = "") {
    writePng(folder / "in.png", image);
    const Outcome outcome = run(folder, "find_objects in.png --csv out.csv --device " + device + " " + options,
                                device == "cuda" ? Gpu::visible : Gpu::hidden);
    CAPTURE(outcome.errors);
    REQUIRE(outcome.status == 0);
    return folder.read("out.csv");
  };
  const std::string both = std::string(header) + first_object + second_object;
  CHECK(tableOf(scene(3, 8, 200, 90), "--dark") == both);
  CHECK(tableOf(scene(1, 16, 7700, 7760)) == both);
  Image faulty = scene(1, 16, 7700, 7760);
  faulty.setSample(5, 8, 0, 65535);
  for (int y = 0; y < faulty.rows; ++y) faulty.setSample(y, 12, 0, 0);
  CHECK(tableOf(faulty) == both);
  Image cutOut = scene(2, 16, 37700, 37760);
  for (int y = 6; y < cutOut.rows; ++y) {
    for (int x = 15; x < cutOut.cols; ++x) cutOut.setSample(y, x, 0, 0);
  }
  CHECK(tableOf(cutOut) == std::string(header) + first_object);
  CHECK(tableOf(scene(2, 8, 20, 90)) == std::string(header) + first_object);
  CHECK(tableOf(Image(1, 1, 1)) == header);

  CHECK(tableOf(scene(1, 8, 20, 90), "--draw out.png") == both);
  const Image drawn = readImage(folder / "out.png");
  REQUIRE(drawn.channels == 3);
  const std::vector<int> greens{255, 255, 92, 90, 91, 92, 255, 21};
  for (int x = 1; x < 8; ++x) CHECK(drawn.sample(2, x, 1) == greens[static_cast<std::size_t>(x)]);
  const auto isGreen = [&](int y, int x) { return drawn.sample(y, x, 1) - drawn.sample(y, x, 0) == 255; };
  CHECK(isGreen(5, 19));
  CHECK(isGreen(7, 19));  // The second object touches two edges.
  CHECK(isGreen(9, 17));
}

}  // namespace

TEST_CASE("find_objects measures and draws on the host", "[program]") { checkSearch("host"); }

TEST_CASE("find_objects measures and draws on the GPU", "[program][gpu]") { checkSearch("cuda"); }

TEST_CASE("find_objects writes nothing after an error, and never over its input", "[program]") {
  const Folder folder;
  writePng(folder / "in.png", scene(1, 8, 20, 90));
  folder.write("text.png", "no picture");
  const auto errorOf = [&](const std::string& arguments, int status) {
    const Outcome outcome = run(folder, "find_objects " + arguments);
    CHECK(outcome.status == status);
    return outcome.errors;
  };
  CHECK_THAT(errorOf("text.png --csv out.csv", 1), ContainsSubstring("text.png"));
  CHECK_THAT(errorOf("in.png --csv ./in.png", 1), ContainsSubstring("it is the input"));
  CHECK_THAT(errorOf("in.png --draw out.png --csv missing/out.csv", 1), ContainsSubstring("no such folder"));
  CHECK_THAT(errorOf("in.png --draw out.jpg", 2), ContainsSubstring(".png"));
  CHECK(folder.names() == std::vector<std::string>{"in.png", "text.png"});
}

}  // namespace examples::test
