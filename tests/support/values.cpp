#include "support/values.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace test {

Values::Values(int rowCount, int colCount, int channelCount, double value)
    : rows(rowCount), cols(colCount), channels(channelCount), data(index(rowCount, 0, 0), value) {}

Values::Values(std::initializer_list<std::initializer_list<double>> rowList)
    : rows(static_cast<int>(rowList.size())), cols(static_cast<int>(rowList.begin()->size())) {
  for (const auto& row : rowList) data.insert(data.end(), row);
}

Values Values::crop(int top, int left, int height, int width) const {
  Values part(height, width, channels);
  for (int y = 0; y < height; ++y) {
    for (int i = 0; i < width * channels; ++i) part.at(y, 0, i) = at(top + y, left, i);
  }
  return part;
}

Values Values::transposed() const {
  Values result(cols, rows, channels);
  for (int y = 0; y < rows; ++y) {
    for (int i = 0; i < cols * channels; ++i) result.at(i / channels, y, i % channels) = at(y, 0, i);
  }
  return result;
}

double Values::largestMagnitude() const {
  double largest = 0;
  for (const double value : data) largest = std::max(largest, std::abs(value));
  return largest;
}

std::string difference(const Values& actual, const Values& expected, Tolerance tolerance) {
  std::ostringstream text;
  text.precision(17);
  if (actual.rows != expected.rows || actual.cols != expected.cols || actual.channels != expected.channels) {
    text << actual.rows << 'x' << actual.cols << 'x' << actual.channels << " instead of " << expected.rows << 'x'
         << expected.cols << 'x' << expected.channels;
    return text.str();
  }
  for (int y = 0; y < actual.rows; ++y) {
    for (int i = 0; i < actual.cols * actual.channels; ++i) {
      const double got = actual.at(y, 0, i);
      const double wanted = expected.at(y, 0, i);
      if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
      if (std::isfinite(wanted) && std::abs(got - wanted) <= tolerance.absolute + tolerance.relative * std::abs(wanted))
        continue;
      text << got << " instead of " << wanted << " at row " << y << ", column " << i / actual.channels << ", channel "
           << i % actual.channels;
      return text.str();
    }
  }
  return "none";
}

std::uint64_t Random::next() {
  state_ = state_ * 6364136223846793005U + 1442695040888963407U;
  const std::uint64_t mixed = (state_ ^ state_ >> 29) * 6364136223846793005U;
  return mixed >> 31;
}

int Random::between(int low, int high) {
  return static_cast<int>(low +
                          static_cast<std::int64_t>(next() % static_cast<std::uint64_t>(std::int64_t{high} - low + 1)));
}

double Random::real(double low, double high) {
  return low + (high - low) * std::ldexp(static_cast<double>(next()), -33);
}

std::vector<float> Random::reals(int count, double low, double high) {
  std::vector<float> result(static_cast<std::size_t>(count));
  for (float& value : result) value = static_cast<float>(real(low, high));
  return result;
}

int Random::side(int most) {
  const int kind = between(0, 5);
  if (kind == 0) return between(1, std::min(most, 5));
  const int any = between(kind == 1 ? 1 : (most + 1) / 2, most);
  return kind <= 3 ? any : std::clamp(any / 16 * 16 + between(-1, 1), 1, most);
}

Layout Random::layout(int cols) {
  if (between(0, 1) == 0) return {16 * between(0, 1), (16 - cols % 16) % 16};
  return {between(0, 5), between(0, 7)};
}

Values Random::values(int rows, int cols, int channels, int low, int high, double divisor) {
  Values result(rows, cols, channels);
  for (double& value : result.data) value = between(low, high) / divisor;
  return result;
}

}  // namespace test
