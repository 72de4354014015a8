#include "common/image_file.hpp"

#include <png.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "common/levels.hpp"
#include "common/orientation.hpp"
#include "common/test_chart.hpp"
#include "examples/files.hpp"

#ifdef GPUPRIM_TEST_IMREAD
#include <opencv2/imgcodecs.hpp>
#endif

namespace examples::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

constexpr std::size_t end_marker_bytes = 2;

// The name says nothing of the format.
Image decode(const std::string& contents) { return readImage(Folder().write("image.dat", contents)); }

/// As decode, and compares with OpenCV where that is installed.
Image decodeLikeOpenCv(const std::string& contents) {
  Image image = decode(contents);
#ifdef GPUPRIM_TEST_IMREAD
  const int flags = image.hasAlpha() ? cv::IMREAD_UNCHANGED : cv::IMREAD_ANYCOLOR | cv::IMREAD_ANYDEPTH;
  const cv::Mat mat = cv::imdecode(Bytes(contents.begin(), contents.end()), flags);
  Image expected(mat.rows, mat.cols, mat.channels(), mat.depth() == CV_16U ? 16 : 8);
  std::copy_n(mat.data, expected.bytes.size(), expected.bytes.begin());
  CHECK(maxDifference(image.channels == 2 ? converted(image, 4, image.bits) : image, expected) <= 1);
#endif
  return image;
}

void checkRefused(const std::string& path, const std::string& reason) {
  CHECK_THROWS_WITH(readImage(path),
                    StartsWith("cannot read " + path + ": ") && ContainsSubstring(reason) && !ContainsSubstring("\n"));
}

TEST_CASE("PNG files of every colour type and depth are read as stored") {
  const auto [type, depth, fileChannels] = GENERATE(table<int, int, int>({{PNG_COLOR_TYPE_GRAY, 1, 1},
                                                                          {PNG_COLOR_TYPE_GRAY, 2, 1},
                                                                          {PNG_COLOR_TYPE_GRAY, 4, 1},
                                                                          {PNG_COLOR_TYPE_GRAY, 8, 1},
                                                                          {PNG_COLOR_TYPE_GRAY, 16, 1},
                                                                          {PNG_COLOR_TYPE_GA, 8, 2},
                                                                          {PNG_COLOR_TYPE_GA, 16, 2},
                                                                          {PNG_COLOR_TYPE_RGB, 8, 3},
                                                                          {PNG_COLOR_TYPE_RGB, 16, 3},
                                                                          {PNG_COLOR_TYPE_RGBA, 8, 4},
                                                                          {PNG_COLOR_TYPE_RGBA, 16, 4}}));
  const bool interlaced = GENERATE(false, true);
  INFO("type " << type << ", depth " << depth << ", interlaced " << interlaced);

  constexpr int rows = 9;
  constexpr int cols = 11;
  const int white = (1 << depth) - 1;
  std::mt19937 random(1);
  std::vector<int> samples;
  std::vector<int> expected;
  for (int i = 0; i < rows * cols; ++i) {
    std::vector<int> pixel;
    for (int channel = 0; channel < fileChannels; ++channel) {
      samples.push_back(std::uniform_int_distribution(0, white)(random));
      pixel.push_back(depth == 16 ? samples.back() : samples.back() * 255 / white);
    }
    if (fileChannels > 2) {
      std::swap(pixel[0], pixel[2]);
    }
    expected.insert(expected.end(), pixel.begin(), pixel.end());
  }

  const Image image = decodeLikeOpenCv(
      pngFile(rows, cols, samples, {.colorType = type, .bitDepth = depth, .interlaced = interlaced, .gamma = 1.0}));
  CHECK(image.rows == rows);
  CHECK(image.cols == cols);
  CHECK(samplesOf(image) == expected);
}

TEST_CASE("A PNG palette is looked up, with its transparency") {
  PngOptions options{
      .colorType = PNG_COLOR_TYPE_PALETTE, .bitDepth = GENERATE(1, 2, 4, 8), .paletteRgb = {1, 2, 3, 40, 50, 60}};
  CHECK(decodeLikeOpenCv(pngFile(1, 2, {1, 0}, options)).bytes == Bytes{60, 50, 40, 3, 2, 1});
  options.paletteAlpha = {7};
  CHECK(decodeLikeOpenCv(pngFile(1, 2, {1, 0}, options)).bytes == Bytes{60, 50, 40, 255, 3, 2, 1, 7});
}

TEST_CASE("A PNG's transparent colour becomes alpha") {
  CHECK(decode(pngFile(1, 2, {5, 9}, {.colorType = PNG_COLOR_TYPE_GRAY, .transparentLevel = 9})).bytes ==
        Bytes{5, 255, 9, 0});
  CHECK(decode(pngFile(1, 2, {1, 2, 3, 9, 9, 9}, {.colorType = PNG_COLOR_TYPE_RGB, .transparentLevel = 9})).bytes ==
        Bytes{3, 2, 1, 255, 9, 9, 9, 0});
}

TEST_CASE("Grey and colour JPEG files are read, baseline and progressive") {
  const Image original = noise(19, 27, GENERATE(1, 3));
  const bool progressive = GENERATE(false, true);
  CHECK(maxDifference(decodeLikeOpenCv(jpegFile(original, {.progressive = progressive})), original) <= 4);

  const Image subsampled = decodeLikeOpenCv(jpegFile(original, {.progressive = progressive, .subsampled = true}));
  CHECK(subsampled == decode(jpegFile(original, {.progressive = !progressive, .subsampled = true})));
}

TEST_CASE("A CMYK JPEG becomes BGR") {
  const Image inks = noise(19, 27, 4);
  Image expected(inks.rows, inks.cols, 3);
  for (std::size_t i = 0; i < expected.bytes.size(); ++i) {
    const std::uint8_t* cmyk = &inks.bytes[i / 3 * 4];
    expected.bytes[i] = static_cast<std::uint8_t>(cmyk[2 - i % 3] * cmyk[3] / 255);
  }
  CHECK(maxDifference(decodeLikeOpenCv(jpegFile(inks, {.ycck = GENERATE(false, true)})), expected) <= 5);
}

TEST_CASE("The EXIF orientation is applied") {
  const std::array<Bytes, 8> shown{{{10, 20, 30, 40, 50, 60},
                                    {30, 20, 10, 60, 50, 40},
                                    {60, 50, 40, 30, 20, 10},
                                    {40, 50, 60, 10, 20, 30},
                                    {10, 40, 20, 50, 30, 60},
                                    {40, 10, 50, 20, 60, 30},
                                    {60, 30, 50, 20, 40, 10},
                                    {30, 60, 20, 50, 10, 40}}};
  const int orientation = GENERATE(range(1, 9));
  const std::string exif = exifData(orientation, GENERATE(false, true));
  CAPTURE(orientation);
  Image stored(2, 3, 1);
  stored.bytes = shown[0];
  Image expected = orientation < 5 ? Image(2, 3, 1) : Image(3, 2, 1);
  expected.bytes = shown.at(static_cast<std::size_t>(orientation - 1));

  CHECK(maxDifference(decodeLikeOpenCv(jpegFile(stored, {.exif = exif})), expected) <= 1);
  CHECK(decode(pngFile(2, 3, {10, 20, 30, 40, 50, 60}, {.exif = exif})) == expected);
  CHECK(decodeLikeOpenCv(jpegFile(noise(5, 8, 3), {.exif = exif})).rows == (orientation < 5 ? 5 : 8));
}

TEST_CASE("Malformed EXIF data leaves an image as it is") {
  const auto orientationOf = [](const std::string& exif) { return exifOrientation(Bytes(exif.begin(), exif.end())); };
  const std::string exif = exifData(6, true);
  constexpr std::size_t end_of_orientation = 32;
  for (std::size_t size = 0; size <= exif.size(); ++size) {
    CHECK(orientationOf(exif.substr(0, size)) == (size < end_of_orientation ? upright : 6));
  }
  CHECK(orientationOf(std::string(exif).replace(24, 10, std::string("\0\4\0\0\0\1\0\0\0\6", 10))) == 6);  // As a long.
  CHECK(orientationOf(exifData(0, true)) == upright);
  CHECK(orientationOf(exifData(9, true)) == upright);
  CHECK(orientationOf(std::string(exif).replace(4, 4, 4, '\xFF')) == upright);
}

TEST_CASE("A file that is cut off anywhere is refused") {
  const std::string whole = GENERATE(jpegFile(noise(9, 9, 3)), jpegFile(noise(9, 9, 3), {.progressive = true}),
                                     pngFile(2, 2, {1, 2, 3, 4}, {}));
  const Folder folder;
  const std::size_t spared = whole.starts_with('\xFF') ? end_marker_bytes : 0;
  for (std::size_t size = 1; size < whole.size() - spared; ++size) {
    CAPTURE(size);
    checkRefused(folder.write("cut", whole.substr(0, size)), "cut off");
  }
}

TEST_CASE("Damaged pixel data is refused") {
  const Folder folder;
  std::string jpeg = jpegFile(noise(32, 32, 3));
  checkRefused(folder.write("a.jpg", jpeg.erase(jpeg.size() - 202, 200)), "bad JPEG file");
  std::string png = pngFile(2, 2, {1, 2, 3, 4}, {});
  png[png.find("IDAT") + 8] ^= 1;
  checkRefused(folder.write("a.png", png), "bad PNG file");
}

TEST_CASE("A whole JPEG needs no end marker") {
  const std::string jpeg = jpegFile(noise(20, 30, GENERATE(1, 3)), {.progressive = GENERATE(false, true)});
  const std::string bare = jpeg.substr(0, jpeg.size() - end_marker_bytes);
  for (const std::string& end : {std::string(), std::string("\xFF"), std::string(100, '\0')}) {
    CHECK(decode(bare + end) == decode(jpeg));
  }
}

TEST_CASE("A JPEG whose damage leaves bytes over is refused") {
  const Folder folder;
  const std::string jpeg = jpegFile(noise(32, 32, 3));
  // These bytes end each block early.
  const std::string damage(512, '\x28');
  checkRefused(folder.write("a.jpg", std::string(jpeg).replace(jpeg.size() / 2, damage.size(), damage)), "extraneous");
  // An unfinished download may have its full size.
  const std::string unfinished = jpeg.substr(0, jpeg.size() / 2) + std::string(jpeg.size(), '\0');
  checkRefused(folder.write("b.jpg", unfinished), "cut off");
  checkRefused(folder.write("c.jpg", unfinished + "\xFF\xD9"), "extraneous");
}

TEST_CASE("Damage to a PNG's transparency, gamma or orientation is refused") {
  std::string png = pngFile(1, 2, {5, 9}, {.gamma = 1.0, .transparentLevel = 9, .exif = exifData(6, true)});
  const std::string chunk = GENERATE("tRNS", "gAMA", "eXIf");
  png[png.find(chunk) + 5] ^= 1;
  checkRefused(Folder().write("a.png", png), chunk);
}

TEST_CASE("16 bits become 8 by their whole range, unless they fill only a narrow band") {
  const auto shown = [](const std::vector<int>& samples) {
    const Image image = decode(pngFile(1, 3, samples, {.bitDepth = 16}));
    return converted(image, 1, 8, levelsToShow(usedLevels(image, {{0, 0, 3, 1}}, 0), 1)).bytes;
  };
  CHECK(shown({0, 12900, 65535}) == Bytes{0, 50, 255});
  CHECK(shown({30 * 257, 31 * 257, 35 * 257}) == Bytes{30, 31, 35});
  CHECK(shown({7700, 7701, 7827}) == Bytes{64, 65, 191});
  CHECK(shown({0, 1606, 4095}) == Bytes{0, 100, 255});
}

TEST_CASE("Padding after a JPEG's pixel data is ignored") {
  const std::string jpeg = jpegFile(noise(8, 8, 3));
  CHECK(decode(std::string(jpeg).insert(jpeg.size() - 2, 100, '\0')) == decode(jpeg));
}

TEST_CASE("What is no image is refused") {
  const Folder folder;
  checkRefused(folder / "absent.png", "No such file");
  checkRefused(folder / ".", "Is a directory");
  checkRefused(folder.write("empty.png", ""), "empty");
  checkRefused(folder.write("text.png", "some text\n"), "not a JPEG or PNG");
  checkRefused(folder.write("utf16.jpg", "\xFF\xFEtext"), "Not a JPEG");
}

TEST_CASE("The pixel limit is enforced from the header") {
  const Folder folder;
  const std::string reason = "past the limit of 268435456 pixels";
  checkRefused(folder.write("a.png", pngHeader(16384, 16385)), "16385 x 16384 is " + reason);
  checkRefused(folder.write("b.png", pngHeader(PNG_UINT_31_MAX, PNG_UINT_31_MAX)), reason);
  std::string jpeg = jpegFile(noise(8, 8, 1));
  checkRefused(folder.write("a.jpg", jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, 4, '\xF0')), reason);
}

TEST_CASE("A written PNG reads back the same") {
  const Image image = GENERATE(noise(1, 1, 1), noise(7, 5, 3), noise(5, 7, 4), noise(3, 4, 2, 16), noise(4, 3, 3, 16),
                               drawTestChart(36, 64));
  const Folder folder;
  writePng(folder / "out.png", image);
  CHECK(decodeLikeOpenCv(folder.read("out.png")) == image);
}

TEST_CASE("A PNG may be wider than libpng's default limit") {
  const Image image(1, 1'000'001, 1);
  const Folder folder;
  writePng(folder / "wide.png", image);
  CHECK(readImage(folder / "wide.png") == image);
}

}  // namespace
}  // namespace examples::test
