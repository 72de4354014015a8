// Lazy 3x3 derivatives. Each row of results reads three of the source, so for a whole image the filters are faster.
#pragma once

#include <gpuprim/ptr2d/detail/remapping.hpp>
#include <gpuprim/util/vec_math.hpp>

namespace gpuprim {
namespace detail {

// A rule combines `at(dy, dx)`, the neighbours as floating-point pixels.
template <int Side, int Middle, bool AlongX>
struct SmoothedDifference {
  template <class At>
  GPUPRIM_HD static auto of(const At& at) {
    const auto step = [&](int across) {
      return AlongX ? mapChannels([](auto a, auto b) { return a - b; }, at(across, 1), at(across, -1))
                    : mapChannels([](auto a, auto b) { return a - b; }, at(1, across), at(-1, across));
    };
    if constexpr (Side == 0) {
      return step(0);
    } else {
      return mapChannels([](auto before, auto middle, auto after) { return Side * (before + after) + Middle * middle; },
                         step(-1), step(0), step(1));
    }
  }
};

struct FivePointLaplacian {
  template <class At>
  GPUPRIM_HD static auto of(const At& at) {
    return mapChannels(
        [](auto up, auto down, auto left, auto right, auto own) { return (up + down) + (left + right) - 4 * own; },
        at(-1, 0), at(1, 0), at(0, -1), at(0, 1), at(0, 0));
  }
};

}  // namespace detail

template <Readable Src, class Rule>
struct DerivativePtr : detail::Gathering<DerivativePtr<Src, Rule>, Src> {
  using Real = detail::ExactReal<ChannelOf<ValueOf<Src>>>;
  using Value = detail::RealPixel<ValueOf<Src>>;

  static constexpr bool has_border = true;
  static constexpr std::size_t element_bytes = detail::greater(sizeof(Value), detail::largest_element_bytes<Src>);

  Real scale;

  GPUPRIM_HD DerivativePtr(const Src& src, Real factor) : DerivativePtr::Gathering(src), scale(factor) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src>
  {
    return detail::multiplyChannels(Rule::of([&](int dy, int dx) { return at(y + dy, x + dx); }), scale);
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return detail::packetsAligned<N>(this->inner);
  }

  template <int N, detail::Aligned A = detail::Aligned::yes>
  GPUPRIM_HD auto loadPacket(int y, int x, detail::Alignment<A> /*alignment*/ = {}) const
    requires Source<Src>
  {
    const auto rowAt = [&](int row) {
      return detail::castPacket<Value>(detail::inRange(row, this->rows) ? detail::loadPacket<N, A>(this->inner, row, x)
                                                                        : detail::gather<N>(this->inner, row, x));
    };
    const detail::Array<Packet<Value, N>, 3> rowsAround{{rowAt(y - 1), rowAt(y), rowAt(y + 1)}};
    return detail::makePacket<N>([&](int i) {
      const auto neighbor = [&](int dy, int dx) {
        return detail::inRange(i + dx, N) ? rowsAround[1 + dy][i + dx] : at(y + dy, x + i + dx);
      };
      return detail::multiplyChannels(Rule::of(neighbor), scale);
    });
  }

  template <Source Item>
  GPUPRIM_HD DerivativePtr<Item, Rule> over(const Item& item) const {
    return {item, scale};
  }

  GPUPRIM_HD static detail::NoDepth pixelDepth() { return {}; }

  GPUPRIM_HOST static Rect readFor(Rect region) {
    return {region.x - 1, region.y - 1, region.width + 2, region.height + 2};
  }

 private:
  GPUPRIM_HD Value at(int y, int x) const { return saturate_cast<Value>(detail::load(this->inner, y, x)); }
};

namespace detail {

template <class Rule, Readable Src>
GPUPRIM_HD auto derivative(Src&& src, double scale) {
  static_assert(Bordered<Src>, "gpuprim: a derivative needs a border; wrap the source, as in brdReflect101(src)");
  using Result = DerivativePtr<HeldSource<Src>, Rule>;
  return Result(sourceOf(GPUPRIM_FORWARD(src)), static_cast<typename Result::Real>(scale));
}

}  // namespace detail

// As cv::Sobel, cv::Scharr and cv::Laplacian with their smallest kernels, times `scale`. The channels are unrounded
// floats, or doubles for 32-bit integers and doubles.

/// The right neighbour minus the left one.
template <Readable Src>
GPUPRIM_HD auto derivXPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<0, 1, true>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto derivYPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<0, 1, false>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto sobelXPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<1, 2, true>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto sobelYPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<1, 2, false>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto scharrXPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<3, 10, true>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto scharrYPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<3, 10, false>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto laplacianPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::FivePointLaplacian>(GPUPRIM_FORWARD(src), scale);
}

}  // namespace gpuprim
