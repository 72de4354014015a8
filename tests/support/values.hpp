// Images as plain doubles, which is what the references compute with, and seeded ways to make them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace test {

struct Values {
  int rows = 0;
  int cols = 0;
  int channels = 1;
  std::vector<double> data;

  Values(int rowCount, int colCount, int channelCount = 1, double value = 0);

  /// One channel, row by row.
  Values(std::initializer_list<std::initializer_list<double>> rowList);

  double& at(int y, int x, int c = 0) { return data[index(y, x, c)]; }
  double at(int y, int x, int c = 0) const { return data[index(y, x, c)]; }

  Values crop(int top, int left, int height, int width) const;
  Values transposed() const;
  double largestMagnitude() const;

 private:
  std::size_t index(int y, int x, int c) const {
    return static_cast<std::size_t>((std::int64_t{y} * cols + x) * channels + c);
  }
};

/// A value may be off by `absolute + relative * |expected|`. NaN matches only NaN.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// Describes the first difference; "none" if there is none.
std::string difference(const Values& actual, const Values& expected, Tolerance tolerance = {});

/// Where an image lies in its allocation: elements before it, and after each row.
struct Layout {
  int offset = 0;
  int padding = 0;
};

/// The same sequence for a seed on every platform, which the distributions of <random> do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// From `low` to `high`, both included.
  int between(int low, int high);
  double real(double low, double high);
  std::vector<float> reals(int count, double low, double high);

  /// A side up to `most`: often tiny, and often within one of a multiple of 16.
  int side(int most);

  /// Half of them keep rows of `cols` elements aligned for packets.
  Layout layout(int cols);

  /// Whole numbers from `low` to `high`, divided by `divisor`.
  Values values(int rows, int cols, int channels, int low, int high, double divisor = 1);

 private:
  std::uint64_t next();

  std::uint64_t state_;
};

}  // namespace test

#define CHECK_VALUES(...) CHECK(test::difference(__VA_ARGS__) == "none")
#define REQUIRE_VALUES(...) REQUIRE(test::difference(__VA_ARGS__) == "none")
