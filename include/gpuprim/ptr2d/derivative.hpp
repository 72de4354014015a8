// Lazy 3x3 derivatives. Each value reads its neighbours again, so for a whole image the filters are faster.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/util/vec_math.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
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
struct DerivativePtr : detail::Adaptor<Src> {
  using Real = detail::ExactReal<ChannelOf<ValueOf<Src>>>;

  Src inner;
  Real scale;

  GPUPRIM_HD DerivativePtr(const Src& src, Real factor)
      : detail::Adaptor<Src>(detail::extentOf(src)), inner(src), scale(factor) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src>
  {
    using Value = MakeVec<Real, channel_count<ValueOf<Src>>>;
    const Value sum = Rule::of([&](int dy, int dx) { return saturate_cast<Value>(inner(y + dy, x + dx)); });
    return detail::multiplyChannels(sum, scale);
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return DerivativePtr<detail::ItemOf<Src>, Rule>(inner[index], scale);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitGathered(inner, region, {region.x - 1, region.y - 1, region.width + 2, region.height + 2}, visit);
  }
};

namespace detail {

template <class Rule, Readable Src>
auto derivative(const Src& src, double scale) {
  static_assert(Bordered<Src>, "gpuprim: a derivative needs a border; wrap the source, as in brdReflect101(src)");
  using Result = DerivativePtr<ViewOf<const Src>, Rule>;
  return Result(viewOf(src), static_cast<typename Result::Real>(scale));
}

}  // namespace detail

// As cv::Sobel, cv::Scharr and cv::Laplacian with their smallest kernels, times `scale`. The channels are unrounded
// floats, or doubles for 32-bit integers and doubles.

/// The right neighbour minus the left one.
template <Readable Src>
auto derivXPtr(const Src& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<0, 1, true>>(src, scale);
}

template <Readable Src>
auto derivYPtr(const Src& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<0, 1, false>>(src, scale);
}

template <Readable Src>
auto sobelXPtr(const Src& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<1, 2, true>>(src, scale);
}

template <Readable Src>
auto sobelYPtr(const Src& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<1, 2, false>>(src, scale);
}

template <Readable Src>
auto scharrXPtr(const Src& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<3, 10, true>>(src, scale);
}

template <Readable Src>
auto scharrYPtr(const Src& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<3, 10, false>>(src, scale);
}

template <Readable Src>
auto laplacianPtr(const Src& src, double scale = 1) {
  return detail::derivative<detail::FivePointLaplacian>(src, scale);
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
