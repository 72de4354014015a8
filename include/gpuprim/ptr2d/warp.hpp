// Lazy warps. Each takes a sampler, and a map from the result's pixels to the source's.
#pragma once

#include <gpuprim/ptr2d/interpolation.hpp>
#include <gpuprim/util/geometry.hpp>

namespace gpuprim {
namespace detail {

/// One row of a matrix. The fma is explicit, so that both executors and all kernels pick the same pixels.
template <std::floating_point Real>
struct Form {
  Real perX;
  Real perY;
  Real constant;

  GPUPRIM_HD Real operator()(int y, int x) const {
    return std::fma(static_cast<Real>(x), perX, std::fma(static_cast<Real>(y), perY, constant));
  }
};

struct LinearForm : Form<float> {
  Form<double> exact;

  GPUPRIM_HD LinearForm(const char* function, const double (&row)[3], double shift = 0)
      : Form<float>{checked(function, row[0]), checked(function, row[1]), checked(function, row[2] + shift)},
        exact{row[0], row[1], row[2] + shift} {}

  /// The size of its terms over a result, which sets its rounding error.
  GPUPRIM_HD double reachOver(int rows, int cols) const {
    return std::fabs(exact.perX) * cols + std::fabs(exact.perY) * rows + std::fabs(exact.constant);
  }

 private:
  GPUPRIM_HD static float checked(const char* function, double entry) {
    if (!(std::fabs(entry) <= highest<float>)) refuse(function, "the matrix holds ", entry, "; is it singular?");
    return static_cast<float>(entry);
  }
};

struct AffineMap {
  LinearForm toY;
  LinearForm toX;
  /// Whether floats would lose the fractions.
  bool distant;

  GPUPRIM_HD AffineMap(const char* function, const Affine& map, int rows, int cols)
      : toY(function, map.m[1], 0.5),
        toX(function, map.m[0], 0.5),
        distant(greater(toY.reachOver(rows, cols), toX.reachOver(rows, cols)) > float_coordinates) {}

  GPUPRIM_HD bool isDistant() const { return distant; }

  /// For a map that is not distant.
  GPUPRIM_HD SampleBox inFloat(int y, int x) const {
    return {{toY(y, x)}, {toX(y, x)}, spreadOf(toY.perX, toY.perY), spreadOf(toX.perX, toX.perY)};
  }

  GPUPRIM_HD SampleBox operator()(int y, int x) const {
    const SampleBox box = inFloat(y, x);
    if (!distant) return box;
    return {Coordinate::of(toY.exact(y, x)), Coordinate::of(toX.exact(y, x)), box.height, box.width};
  }
};

struct PerspectiveMap {
  LinearForm toY;
  LinearForm toX;
  LinearForm toDepth;
  bool distant;
  /// One over the depth from which on, away from the horizon, rounding moves a sample by well under a pixel.
  float perSteadyDepth;

  GPUPRIM_HD PerspectiveMap(const char* function, const Homography& map, int rows, int cols)
      : toY(function, map.m[1]),
        toX(function, map.m[0]),
        toDepth(function, map.m[2]),
        distant(greater(toY.reachOver(rows, cols), toX.reachOver(rows, cols)) >
                float_coordinates * std::fabs(toDepth.exact(rows / 2, cols / 2))),
        perSteadyDepth(static_cast<float>(
            (toDepth.exact(rows / 2, cols / 2) < 0 ? -1 : 1) /
            greater(greater(toY.reachOver(rows, cols), toX.reachOver(rows, cols)) / (8 * float_coordinates),
                    toDepth.reachOver(rows, cols) / 32 + 0x1p-100))) {}

  GPUPRIM_HD bool isDistant() const { return distant; }
  GPUPRIM_HD bool isSteadyAt(int y, int x) const { return toDepth(y, x) * perSteadyDepth > 1; }

  /// For a map that is not distant.
  GPUPRIM_HD SampleBox inFloat(int y, int x) const {
    const float depth = toDepth(y, x);
    const auto divide = DivideBy<float>::quickly(depth);
    const float down = divide(toY(y, x));
    const float across = divide(toX(y, x));
    const auto spread = [&](const LinearForm& form, float at) {
      return spreadOf(form.perX - at * toDepth.perX, form.perY - at * toDepth.perY) / std::fabs(depth);
    };
    return {{down + 0.5F}, {across + 0.5F}, spread(toY, down), spread(toX, across)};
  }

  GPUPRIM_HD SampleBox operator()(int y, int x) const {
    const SampleBox box = inFloat(y, x);
    if (!distant) return box;
    const auto exact = [&](const LinearForm& form) {
      return Coordinate::of(form.exact(y, x) / toDepth.exact(y, x) + 0.5);
    };
    return {exact(toY), exact(toX), box.height, box.width};
  }
};

template <Sampler S>
GPUPRIM_HD Extent warpedExtent(const char* function, const S& sampler, int rows, int cols) {
  checkSize(function, "the result", rows, cols, countOf(sampler));
  checkHasPixels(function, sampler, {rows, cols, countOf(sampler)});
  return {rows, cols, countOf(sampler)};
}

}  // namespace detail

template <Sampler S, std::invocable<int, int> Map>
struct WarpPtr : detail::Resampled<WarpPtr<S, Map>, S> {
  Map map;

  GPUPRIM_HD WarpPtr(const S& from, const Map& toSource, detail::Extent extent)
      : WarpPtr::Resampled(from, extent), map(toSource) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires(!Batch<S>)
  {
    return detail::sampleAt(this->sampler, map(y, x));
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<S>
  {
    return over(detail::itemAt(this->sampler, index));
  }

  template <Sampler Other>
  GPUPRIM_HD WarpPtr<Other, Map> over(const Other& other) const {
    return {other, map, {this->rows, this->cols, detail::countOf(other)}};
  }
};

template <Sampler S, Readable Map>
struct RemapPtr : detail::Resampled<RemapPtr<S, Map>, S> {
  static constexpr Reach reach = detail::commonReach(detail::reach_of<S>, detail::reach_of<Map>);
  static constexpr detail::Stencils stencils = detail::greater(detail::stencils_of<S>, detail::stencils_of<Map>);

  Map map;

  GPUPRIM_HD RemapPtr(const S& from, const Map& toSource, int imageCount)
      : RemapPtr::Resampled(from, {toSource.rows, toSource.cols, imageCount}), map(toSource) {}

  template <Sampler Other, Readable OtherMap>
  GPUPRIM_HD RemapPtr<Other, OtherMap> over(const Other& other, const OtherMap& otherMap) const {
    return {other, otherMap, this->count};
  }

  GPUPRIM_HD auto operator()(int y, int x) const
    requires(!Batch<S> && Source<Map>)
  {
    const auto place = detail::load(map, y, x);
    const auto at = saturate_cast<float2>(place);
    detail::SampleBox box = inFloat(at);
    if (isDistant()) {
      const auto exact = saturate_cast<double2>(place);
      box = {detail::Coordinate::of(exact.y + 0.5), detail::Coordinate::of(exact.x + 0.5)};
    }
    if constexpr (uses_size) {
      const float2 down = stepFrom(at, y, x, 1, 0);
      const float2 across = stepFrom(at, y, x, 0, 1);
      box.height = detail::spreadOf(across.y, down.y);
      box.width = detail::spreadOf(across.x, down.x);
    }
    return detail::sampleAt(this->sampler, box);
  }

  GPUPRIM_HD static detail::SampleBox inFloat(float2 at) { return {{at.y + 0.5F}, {at.x + 0.5F}}; }

  GPUPRIM_HD bool isDistant() const {
    return detail::greater(int{this->sampler.rows}, int{this->sampler.cols}) > detail::float_coordinates;
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<S> || Batch<Map>
  {
    return RemapPtr<detail::ItemOf<S>, detail::ItemOf<Map>>(detail::itemAt(this->sampler, index),
                                                            detail::itemAt(map, index), 1);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(this->sampler, region, visit);
    detail::visitFootprints(map, uses_size && !detail::isEmpty(region) ? detail::wholeOf(map) : region, visit,
                            uses_size);
  }

 private:
  static constexpr bool uses_size = detail::SamplesBy<S, detail::BoxAverage<true>>;

  /// How far the map moves to a neighbour: the nearer of the two, so that a seam in the map blurs nothing.
  GPUPRIM_HD float2 stepFrom(float2 at, int y, int x, int dy, int dx) const {
    float2 least{0, 0};
    float length = detail::highest<float>;
    for (int side = -1; side <= 1; side += 2) {
      if (!detail::inRange(y + side * dy, map.rows) || !detail::inRange(x + side * dx, map.cols)) continue;
      const auto next = saturate_cast<float2>(detail::load(map, y + side * dy, x + side * dx));
      const float2 step{next.x - at.x, next.y - at.y};
      if (std::fabs(step.x) + std::fabs(step.y) < length) {
        length = std::fabs(step.x) + std::fabs(step.y);
        least = step;
      }
    }
    return least;
  }
};

/// A result of rows x cols. `toSource` is what OpenCV takes with WARP_INVERSE_MAP; for its default, pass the `inverse`.
template <Sampler S>
GPUPRIM_HD WarpPtr<S, detail::AffineMap> warpAffinePtr(const S& sampler, const Affine& toSource, int rows, int cols) {
  constexpr const char* function = "warpAffinePtr";
  return {sampler, {function, toSource, rows, cols}, detail::warpedExtent(function, sampler, rows, cols)};
}

template <Sampler S>
GPUPRIM_HD WarpPtr<S, detail::PerspectiveMap> warpPerspectivePtr(const S& sampler, const Homography& toSource, int rows,
                                                                 int cols) {
  constexpr const char* function = "warpPerspectivePtr";
  return {sampler, {function, toSource, rows, cols}, detail::warpedExtent(function, sampler, rows, cols)};
}

/// Samples at `map(y, x)`, whose two channels are the source's x and y. A single image or map serves a whole batch.
template <Sampler S, Readable Map>
GPUPRIM_HD auto remapPtr(const S& sampler, Map&& map) {
  static_assert(CastableTo<ValueOf<Map>, float2>, "gpuprim: give the map two channels, as mergePtr(mapX, mapY) has");
  static_assert(!std::same_as<ChannelOf<ValueOf<Map>>, short> || detail::SamplesBy<S, detail::NearestPixel>,
                "gpuprim: OpenCV's map of shorts leaves its fractions to a second map; make a float2 map with "
                "cv::convertMaps, sample with interNearest, or pass castPtr<float2>(map) if there are no fractions");
  detail::checkUniform<Map>();
  const int images = detail::warpedExtent("remapPtr", sampler, map.rows, map.cols).count;
  if (Batch<S> && Batch<Map> && images != detail::countOf(map)) {
    detail::refuse("remapPtr", "there are ", detail::countOf(map), " maps for ", images, " images");
  }
  return RemapPtr<S, detail::HeldSource<Map>>(sampler, detail::sourceOf(GPUPRIM_FORWARD(map)),
                                              Batch<S> ? images : detail::countOf(map));
}

}  // namespace gpuprim
