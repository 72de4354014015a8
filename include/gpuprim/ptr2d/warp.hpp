// Lazy warps. Each takes a sampler, and a map from the result's pixels to the source's.
#pragma once

#include <cmath>
#include <gpuprim/ptr2d/interpolation.hpp>
#include <gpuprim/util/geometry.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {
namespace detail {

/// Where a result is sampled, in a sampler's coordinates.
struct SampleBox {
  float y;
  float x;
  float height = 1;
  float width = 1;
};

/// One row of a matrix. The fma is explicit, so that both executors and all kernels pick the same pixels.
struct LinearForm {
  float perX;
  float perY;
  float constant;

  GPUPRIM_HD float operator()(int y, int x) const {
    return fmaf(static_cast<float>(x), perX, fmaf(static_cast<float>(y), perY, constant));
  }
};

inline LinearForm checkedForm(const char* function, double perX, double perY, double constant) {
  for (const double entry : {perX, perY, constant}) {
    if (!(std::fabs(entry) <= highest<float>)) refuse(function, "the matrix holds ", entry, "; is it singular?");
  }
  return {static_cast<float>(perX), static_cast<float>(perY), static_cast<float>(constant)};
}

struct AffineMap {
  LinearForm toY;
  LinearForm toX;

  static AffineMap of(const char* function, const Affine& map) {
    return {checkedForm(function, map.m[1][0], map.m[1][1], map.m[1][2] + 0.5),
            checkedForm(function, map.m[0][0], map.m[0][1], map.m[0][2] + 0.5)};
  }

  /// The size is that of the upright box with the spread of the mapped pixel.
  GPUPRIM_HD SampleBox operator()(int y, int x) const {
    const auto length = [](const LinearForm& form) { return std::sqrt(form.perX * form.perX + form.perY * form.perY); };
    return {toY(y, x), toX(y, x), length(toY), length(toX)};
  }
};

struct PerspectiveMap {
  LinearForm toY;
  LinearForm toX;
  LinearForm toDepth;

  GPUPRIM_HD SampleBox operator()(int y, int x) const {
    const float depth = toDepth(y, x);
    return {toY(y, x) / depth + 0.5F, toX(y, x) / depth + 0.5F};
  }
};

template <Sampler S>
Extent warpedExtent(const char* function, const S& sampler, int rows, int cols) {
  checkSize(function, "the result", rows, cols, countOf(sampler));
  checkHasPixels(function, sampler, {rows, cols, countOf(sampler)});
  return {rows, cols, countOf(sampler)};
}

}  // namespace detail

template <Sampler S, std::invocable<int, int> Map>
struct WarpPtr : detail::Resampled<S> {
  Map map;

  GPUPRIM_HD WarpPtr(const S& from, const Map& toSource, detail::Extent extent)
      : detail::Resampled<S>(from, extent), map(toSource) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires(!Batch<S>)
  {
    const detail::SampleBox box = map(y, x);
    return this->sampler.sample(box.y, box.x, box.height, box.width);
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<S>
  {
    return WarpPtr<detail::ItemOf<S>, Map>(this->sampler[index], map, {this->rows, this->cols, 1});
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(this->sampler, region, visit);
  }
};

template <Sampler S, Readable Map>
struct RemapPtr : detail::Resampled<S> {
  static constexpr Reach reach = detail::commonReach(detail::reach_of<S>, detail::reach_of<Map>);

  Map map;

  GPUPRIM_HD RemapPtr(const S& from, const Map& toSource, int imageCount)
      : detail::Resampled<S>(from, {toSource.rows, toSource.cols, imageCount}), map(toSource) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires(!Batch<S> && Source<Map>)
  {
    const auto at = saturate_cast<float2>(map(y, x));
    return this->sampler.sample(at.y + 0.5F, at.x + 0.5F, 1.F, 1.F);
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<S> || Batch<Map>
  {
    return RemapPtr<detail::ItemOf<S>, detail::ItemOf<Map>>(detail::itemOf(this->sampler, index),
                                                            detail::itemOf(map, index), 1);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(this->sampler, region, visit);
    detail::visitFootprints(map, region, visit);
  }
};

/// A result of rows x cols. `toSource` is what OpenCV takes with WARP_INVERSE_MAP; for its default, pass the `inverse`.
template <Sampler S>
WarpPtr<S, detail::AffineMap> warpAffinePtr(const S& sampler, const Affine& toSource, int rows, int cols) {
  constexpr const char* function = "warpAffinePtr";
  return {sampler, detail::AffineMap::of(function, toSource), detail::warpedExtent(function, sampler, rows, cols)};
}

template <Sampler S>
WarpPtr<S, detail::PerspectiveMap> warpPerspectivePtr(const S& sampler, const Homography& toSource, int rows,
                                                      int cols) {
  constexpr const char* function = "warpPerspectivePtr";
  const auto row = [&](int i) {
    return detail::checkedForm(function, toSource.m[i][0], toSource.m[i][1], toSource.m[i][2]);
  };
  return {sampler, {row(1), row(0), row(2)}, detail::warpedExtent(function, sampler, rows, cols)};
}

/// Samples at `map(y, x)`, whose two channels are the source's x and y. A single image or map serves a whole batch.
template <Sampler S, Readable Map>
auto remapPtr(const S& sampler, const Map& map) {
  static_assert(CastableTo<ValueOf<Map>, float2>, "gpuprim: give the map two channels, as mergePtr(mapX, mapY) has");
  detail::checkUniform<Map>();
  const int images = detail::warpedExtent("remapPtr", sampler, map.rows, map.cols).count;
  if (Batch<S> && Batch<Map> && images != detail::countOf(map)) {
    detail::refuse("remapPtr", "there are ", detail::countOf(map), " maps for ", images, " images");
  }
  return RemapPtr<S, detail::ViewOf<const Map>>(sampler, detail::viewOf(map), Batch<S> ? images : detail::countOf(map));
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
