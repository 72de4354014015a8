// The catalogue's calls behind one signature, for the tests of the contracts that they share.
#pragma once

#include <functional>
#include <gpuprim/ptr2d/batch.hpp>
#include <optional>
#include <string>
#include <vector>

#include "catalog/entry.hpp"
#include "support/image.hpp"

namespace test {

using catalog::Size;

/// A type of pixel that is chosen at run time. A channel with all bits set is poison, and stands for NaN.
struct Format {
  int channels;
  std::size_t channelBytes;
  double (*load)(const std::byte*);
  void (*store)(std::byte*, double);

  template <gpuprim::Pixel T>
  static Format of() {
    using Channel = gpuprim::ChannelOf<T>;
    return {gpuprim::channel_count<T>, sizeof(Channel),
            [](const std::byte* from) { return static_cast<double>(*reinterpret_cast<const Channel*>(from)); },
            [](std::byte* to, double value) { *reinterpret_cast<Channel*>(to) = static_cast<Channel>(value); }};
  }

  std::size_t bytes(int pixels = 1) const { return static_cast<std::size_t>(pixels * channels) * channelBytes; }
  std::vector<std::byte> encode(const Values& values) const;
  Values decode(const std::vector<std::byte>& packed, Size size) const;
};

/// A batch of images in some Format.
struct Planes {
  std::byte* data;
  Size size;
  std::size_t step;
  int count = 1;
  std::size_t stride = 0;

  template <gpuprim::Pixel T>
  gpuprim::BatchPtr<gpuprim::PtrStepSz<T>> as() const {
    return {{size.rows, size.cols, reinterpret_cast<T*>(data), step}, count, stride};
  }
};

/// As Image, in a Format.
class AnyImage {
 public:
  AnyImage(const Format& format, Size size, Layout layout = {})
      : format_(format), size_(size), memory_(size.rows, size.cols, format.bytes(), layout) {}

  /// Cut into `count` images from top to bottom.
  Planes planes(int count = 1) const;
  void write(const Values& values) const { memory_.write(format_.encode(values)); }
  Values read() const { return format_.decode(memory_.read(), size_); }

 private:
  Format format_;
  Size size_;
  GuardedRows memory_;
};

/// An entry of the catalogue.
struct Primitive {
  std::string name;
  int taps;
  Format from;
  Format to;
  std::function<Size(Size)> resultSize;
  std::function<void(const Planes& src, const Planes& dst, const Exec&)> call;
  std::optional<double> ofNothing;
  bool readsSource;

  template <class Entry>
  explicit Primitive(const Entry& entry)
      : name(entry.name),
        taps(entry.taps),
        from(Format::of<typename Entry::Source>()),
        to(Format::of<typename Entry::Result>()),
        resultSize([entry](Size size) { return entry.resultSize(size); }),
        call([entry](const Planes& src, const Planes& dst, const Exec& exec) {
          const auto results = dst.as<typename Entry::Result>();
          entry.call(src.as<typename Entry::Source>(), results, exec);
        }),
        ofNothing(entry.ofNothing()),
        readsSource(Entry::reads_source) {}
};

/// Every entry on floats.
const std::vector<Primitive>& floatPrimitives();

}  // namespace test
