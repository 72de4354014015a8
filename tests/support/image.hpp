// Images in the executor's memory, with poisoned surroundings.
#pragma once

#include <cmath>
#include <cstring>
#include <gpuprim/ptr2d/glob.hpp>
#include <limits>
#include <memory>
#include <vector>

#include "support/backend.hpp"
#include "support/values.hpp"

namespace test {

/// Rows of bytes amid bytes of all ones, which are NaN as floats. Under ASan, a read of those is an error too.
class GuardedRows {
 public:
  GuardedRows(int rows, int cols, std::size_t elementSize, Layout layout);
  GuardedRows(const GuardedRows&) = delete;
  GuardedRows& operator=(const GuardedRows&) = delete;
  ~GuardedRows();

  std::byte* first() const { return memory_.get() + start_; }
  std::size_t step() const { return step_; }

  /// Takes the rows with no padding between them.
  void write(const std::vector<std::byte>& packed) const;

  /// The rows with no padding between them. Fails the test if their surroundings have changed.
  std::vector<std::byte> read() const;

 private:
  void guard(bool on) const;

  std::size_t rows_;
  std::size_t rowBytes_;
  std::size_t step_;
  std::size_t start_;
  std::size_t bytes_;
  std::shared_ptr<std::byte> memory_;
};

/// An image of T. Until it is written, it holds the poison too.
template <gpuprim::Pixel T>
class Image {
 public:
  using Channel = gpuprim::ChannelOf<T>;
  static constexpr int channels = gpuprim::channel_count<T>;

  Image(int rows, int cols, Layout layout = {}) : rows_(rows), cols_(cols), memory_(rows, cols, sizeof(T), layout) {}

  explicit Image(const Values& values, Layout layout = {}) : Image(values.rows, values.cols, layout) { write(values); }

  gpuprim::PtrStepSz<T> view() const { return {rows_, cols_, reinterpret_cast<T*>(memory_.first()), memory_.step()}; }

  void write(const Values& values) const {
    std::vector<std::byte> packed(values.data.size() * sizeof(Channel));
    for (std::size_t i = 0; i < values.data.size(); ++i) {
      const auto channel = static_cast<Channel>(values.data[i]);
      std::memcpy(&packed[i * sizeof(Channel)], &channel, sizeof(Channel));
    }
    memory_.write(packed);
  }

  Values read() const {
    const std::vector<std::byte> packed = memory_.read();
    Values values(rows_, cols_, channels);
    for (std::size_t i = 0; i < values.data.size(); ++i) {
      Channel channel{};
      std::memcpy(static_cast<void*>(&channel), &packed[i * sizeof(Channel)], sizeof(Channel));
      if constexpr (gpuprim::NarrowFloat<Channel>) {
        values.data[i] = static_cast<float>(channel);
      } else {
        values.data[i] = static_cast<double>(channel);
      }
    }
    return values;
  }

 private:
  int rows_;
  int cols_;
  GuardedRows memory_;
};

/// Random values that T holds exactly: the whole range of an integer, or eighths from -16 to 16.
template <gpuprim::Pixel T>
Values randomValues(Random& random, int rows, int cols) {
  using Channel = gpuprim::ChannelOf<T>;
  constexpr int channels = gpuprim::channel_count<T>;
  if constexpr (std::is_integral_v<Channel>) {
    using Limits = std::numeric_limits<std::conditional_t<sizeof(Channel) < 4, Channel, int>>;
    return random.values(rows, cols, channels, std::is_signed_v<Channel> ? Limits::min() : 0, Limits::max());
  } else {
    return random.values(rows, cols, channels, -128, 128, 8);
  }
}

/// Values clamped to the range of T's channels, and not rounded.
template <gpuprim::Pixel T>
Values clampedTo(Values values) {
  using Channel = gpuprim::ChannelOf<T>;
  if constexpr (std::is_integral_v<Channel>) {
    using Limits = std::numeric_limits<Channel>;
    for (double& value : values.data) value = std::fmin(std::fmax(value, Limits::min()), Limits::max());
  }
  return values;
}

/// What one rounding to T may add to an error of `absolute`.
template <gpuprim::Pixel T>
Tolerance afterRoundingTo(double absolute) {
  using Channel = gpuprim::ChannelOf<T>;
  if constexpr (std::is_integral_v<Channel>) {
    return {absolute + 0.5, 0};
  } else if constexpr (gpuprim::NarrowFloat<Channel>) {
    return {2 * absolute + 0x1p-25, std::same_as<Channel, __half> ? 0x1p-11 : 0x1p-8};
  } else {
    return {absolute, std::numeric_limits<Channel>::epsilon() / 2};
  }
}

}  // namespace test
