// Views of Thrust's vectors, and sources as iterators for Thrust and CUB.
#pragma once

#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/ptr2d/glob.hpp>
#include <type_traits>

namespace gpuprim {
namespace detail {

/// By its members, because thrust/device_vector.h needs nvcc.
template <class Vector>
concept DeviceVector = requires(Vector& vector) {
  { vector.data() } -> std::convertible_to<thrust::device_ptr<const typename Vector::value_type>>;
  { vector.size() } -> std::same_as<std::size_t>;
};

template <Readable View>
struct ReadInOrder {
  View src;

  GPUPRIM_HD ValueOf<View> operator()(std::int64_t index) const {
    const std::int64_t row = index / src.cols;
    const std::int64_t item = Batch<View> ? row / src.rows : 0;
    return itemOf(src, static_cast<int>(item))(static_cast<int>(row - item * src.rows),
                                               static_cast<int>(index - row * src.cols));
  }
};

/// Where Thrust runs an algorithm that is given no execution policy.
template <Readable View>
using ThrustSystem = std::conditional_t<
    reach_of<View> == Reach::cpu, thrust::host_system_tag,
    std::conditional_t<reach_of<View> == Reach::gpu, thrust::device_system_tag, thrust::any_system_tag>>;

template <Readable View>
using ThrustIndex = thrust::counting_iterator<std::int64_t, ThrustSystem<View>, thrust::use_default, std::int64_t>;

template <Readable View>
using ThrustIterator = thrust::transform_iterator<ReadInOrder<View>, ThrustIndex<View>, ValueOf<View>, ValueOf<View>>;

}  // namespace detail

/// A view, for streams, of the first `rows * cols` elements of a thrust::device_vector. It is read-only if that is.
template <detail::DeviceVector Vector>
auto fromThrust(Vector& vector, int rows, int cols) {
  detail::checkSize("fromThrust", "the image", rows, cols);
  if (static_cast<std::size_t>(rows) * static_cast<std::size_t>(cols) > vector.size()) {
    detail::refuse("fromThrust", "vector has ", vector.size(), " elements, too few for ", rows, "x", cols);
  }
  auto* const data = vector.data().get();
  return ResidentPtr<std::remove_reference_t<decltype(*data)>, Reach::gpu>({rows, cols, data});
}

/// What toThrust gives. Its iterators hold the source by value, so they may outlive it.
template <std::copy_constructible Iterator>
class ThrustRange {
 public:
  ThrustRange(const Iterator& first, std::int64_t count) : first_(first), count_(count) {}

  Iterator begin() const { return first_; }
  Iterator end() const { return first_ + count_; }
  std::int64_t size() const { return count_; }

 private:
  Iterator first_;
  std::int64_t count_;
};

/// The values of any source or batch, row by row and image by image, through read-only random-access iterators.
template <Readable Src>
ThrustRange<detail::ThrustIterator<detail::HeldSource<Src>>> toThrust(Src&& src) {
  detail::checkUniform<Src>();
  using View = detail::HeldSource<Src>;
  const View view = detail::sourceOf(std::forward<Src>(src));
  detail::checkArgument("toThrust", "src", view);
  const std::int64_t area = std::int64_t{view.rows} * view.cols;
  const int count = detail::countOf(view);
  if (count > 0 && area > detail::highest<std::int64_t> / count) {
    detail::refuse("toThrust", count, " images of ", view.rows, "x", view.cols, " overflow a 64-bit index");
  }
  return {detail::ThrustIterator<View>(detail::ThrustIndex<View>(0), detail::ReadInOrder<View>{view}), area * count};
}

}  // namespace gpuprim
