#include "support/primitives.hpp"

#include <algorithm>
#include <cmath>

#include "catalog/catalog.hpp"

namespace test {

constexpr std::byte all_bits{0xFF};

std::vector<std::byte> Format::encode(const Values& values) const {
  std::vector<std::byte> packed(values.data.size() * channelBytes, all_bits);
  for (std::size_t i = 0; i < values.data.size(); ++i) {
    if (!std::isnan(values.data[i])) store(&packed[i * channelBytes], values.data[i]);
  }
  return packed;
}

Values Format::decode(const std::vector<std::byte>& packed, Size size) const {
  Values values(size.rows, size.cols, channels);
  const std::vector<std::byte> poison(channelBytes, all_bits);
  for (std::size_t i = 0; i < values.data.size(); ++i) {
    const std::byte* channel = &packed[i * channelBytes];
    values.data[i] = std::equal(poison.begin(), poison.end(), channel) ? NAN : load(channel);
  }
  return values;
}

Planes AnyImage::planes(int count) const {
  const int rows = size_.rows / count;
  return {memory_.first(), {rows, size_.cols}, memory_.step(), count, static_cast<std::size_t>(rows) * memory_.step()};
}

const std::vector<Primitive>& floatPrimitives() {
  static const std::vector<Primitive> all = [] {
    std::vector<Primitive> list;
    catalog::forEachEntry<float, catalog::Purpose::conformance>([&](const auto& entry) { list.emplace_back(entry); });
    return list;
  }();
  return all;
}

}  // namespace test
