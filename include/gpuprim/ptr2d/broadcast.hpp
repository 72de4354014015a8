// Adaptors that regroup the items of a batch.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>

namespace gpuprim {
namespace detail {

/// A source that is no sink, whatever else it is.
template <Source Src>
struct ReadOnly : Src {
  GPUPRIM_HD void store() const = delete;
};

template <Source Src>
  requires Ours<Src>
struct ReadOnly<Src> : Src {
  template <class P>
  static constexpr bool speaks_for = (std::same_as<P, ReadOnly>);

  GPUPRIM_HD void store() const = delete;
};

}  // namespace detail

template <Readable Src>
struct BroadcastPtr : detail::Adaptor<Src> {
  template <class P>
  static constexpr bool speaks_for = (std::same_as<P, BroadcastPtr>);

  Src inner;
  detail::FastDivisor group;
  detail::FastDivisor times;

  template <Readable Other>
  GPUPRIM_HD BroadcastPtr<Other> over(const Other& other) const {
    return {detail::Adaptor<Other>(detail::extentOf(*this)), other, group, times};
  }

  // Several items are one image, so their stores would race.
  GPUPRIM_HD detail::ReadOnly<detail::ItemOf<Src>> operator[](int index) const {
    const detail::Division place = group.divide(index);
    return {detail::itemAt(inner, times.divide(place.quotient).quotient * group.divisor() + place.remainder)};
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitGathered(inner, region, region, visit);
  }
};

/// Repeats each run of `group` items `times` times. With items A, B, C, D and times = 2, a group of 1 gives AABBCCDD
/// (one channel over many), and a group of 2 gives ABABCDCD (a set of channels over many scales).
template <Readable Src>
GPUPRIM_HD auto broadcastPtr(Src&& src, int times, int group = 1) {
  const int count = detail::countOf(src);
  if (times < 1 || group < 1 || count % group != 0 || std::int64_t{count} * times > max_image_side) {
    detail::refuse("broadcastPtr", "cannot repeat ", count, " images ", times, " times in groups of ", group);
  }
  using View = detail::HeldSource<Src>;
  return BroadcastPtr<View>{detail::Adaptor<View>({src.rows, src.cols, count * times}),
                            detail::sourceOf(GPUPRIM_FORWARD(src)), detail::FastDivisor(group),
                            detail::FastDivisor(times)};
}

/// Items of a batch from `first` on, one below the other.
template <Readable Src>
struct JoinedImage {
  template <class P>
  static constexpr bool speaks_for = (std::same_as<P, JoinedImage>);
  static constexpr Reach reach = detail::reach_of<Src>;
  static constexpr detail::Stencils stencils = detail::stencils_of<Src>;
  static constexpr std::size_t element_bytes = detail::largest_element_bytes<Src>;

  int rows;
  int cols;
  Src planes;
  int first;
  detail::FastDivisor planeRows;

  GPUPRIM_HD auto operator()(int y, int x) const {
    const detail::Division place = planeRows.divide(y);
    return detail::load(detail::itemAt(planes, first + place.quotient), place.remainder, x);
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return detail::packetsAligned<N>(detail::itemAt(planes, first));
  }

  /// Each plane has an alignment of its own.
  template <int N, detail::Aligned A = detail::Aligned::yes>
  GPUPRIM_HD auto loadPacket(int y, int x, detail::Alignment<A> /*alignment*/ = {}) const {
    const detail::Division place = planeRows.divide(y);
    const auto& plane = detail::itemAt(planes, first + place.quotient);
    if (A == detail::Aligned::yes && !detail::packetsAligned<N>(plane))
      return detail::gather<N>(plane, place.remainder, x);
    return detail::loadPacket<N, A>(plane, place.remainder, x);
  }

  GPUPRIM_HD static detail::DepthOf<Src> pixelDepth() { return {}; }
  GPUPRIM_HD detail::DepthOf<Src> depth() const { return detail::depthOf(planes); }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitGathered(planes, region, {region.x, 0, region.width, planes.rows}, visit);
  }
};

template <Readable Src>
struct JoinedPtr : detail::Adaptor<Src> {
  template <class P>
  static constexpr bool speaks_for = (std::same_as<P, JoinedPtr>);

  Src inner;
  int group;
  detail::FastDivisor planeRows;

  template <Readable Other>
  GPUPRIM_HD JoinedPtr<Other> over(const Other& other) const {
    return {detail::Adaptor<Other>(detail::extentOf(*this)), other, group, planeRows};
  }

  GPUPRIM_HD JoinedImage<Src> operator[](int index) const {
    return {this->rows, this->cols, inner, index * group, planeRows};
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    (*this)[0].footprints(region, visit);
  }
};

/// Stacks each run of `group` items into one tall image, so that a reduction gives one result for each run.
template <Readable Src>
GPUPRIM_HD auto joinRows(Src&& src, int group) {
  detail::checkUniform<Src>();
  const int count = detail::countOf(src);
  if (group < 1 || count % group != 0 || std::int64_t{src.rows} * group > max_image_side) {
    detail::refuse("joinRows", "cannot join ", count, " images of ", src.rows, " rows in groups of ", group);
  }
  using View = detail::HeldSource<Src>;
  return JoinedPtr<View>{detail::Adaptor<View>({src.rows * group, src.cols, count / group}),
                         detail::sourceOf(GPUPRIM_FORWARD(src)), group,
                         detail::FastDivisor(detail::greater(int{src.rows}, 1))};
}

}  // namespace gpuprim
