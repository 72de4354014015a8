// Batches of scaled and rotated crops, whose boxes are read when the kernel runs.
#pragma once

#include <cmath>
#include <cstddef>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/ptr2d/interpolation.hpp>
#include <numbers>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {

/// In pixels: a whole image is `{cols / 2.F, rows / 2.F, cols, rows}`.
struct CropBox {
  float centerX;
  float centerY;
  float width;
  float height;
  /// In degrees, clockwise on screen, about the centre: the opposite sense to rotationAbout.
  float angle = 0;
};

/// The largest size of a valid box, and the largest magnitude of its centre. Past it, a float skips whole pixels.
inline constexpr int max_crop_coordinate = 1 << 24;

namespace detail {

GPUPRIM_HD bool isValid(const CropBox& box) {
  constexpr auto limit = static_cast<float>(max_crop_coordinate);
  return std::fabs(box.centerX) <= limit && std::fabs(box.centerY) <= limit && box.width > 0 && box.width <= limit &&
         box.height > 0 && box.height <= limit && std::fabs(box.angle) <= highest<float>;
}

struct Displacement {
  float x;
  float y;
};

/// The cosine and sine of a finite angle. Right angles are exact, so that they only move pixels.
GPUPRIM_HD Displacement directionOf(float degrees) {
#if defined(__CUDA_ARCH__)
  Displacement direction;
  sincospif(degrees / 180.F, &direction.y, &direction.x);
  return direction;
#else
  const double radians = std::remainder(degrees, 360.0) * (std::numbers::pi / 180);
  const bool right = std::remainder(degrees, 90.0) == 0;
  const auto exact = [&](double value) { return static_cast<float>(right ? std::rint(value) : value); };
  return {exact(std::cos(radians)), exact(std::sin(radians))};
#endif
}

}  // namespace detail

/// One item of a CropsPtr. All that depends on the box alone is computed here, once.
template <Sampler S>
class CropPtr : public detail::Resampled<S> {
 public:
  GPUPRIM_HD CropPtr(const S& from, const CropBox& box, int rowCount, int colCount)
      : detail::Resampled<S>(from, {rowCount, colCount, 1}) {
    if (!detail::isValid(box)) return;
    const detail::Displacement direction = detail::directionOf(box.angle);
    const float stepX = box.width / static_cast<float>(colCount);
    const float stepY = box.height / static_cast<float>(rowCount);
    center_ = {box.centerX, box.centerY};
    perColumn_ = {stepX * direction.x, stepX * direction.y};
    perRow_ = {-stepY * direction.y, stepY * direction.x};
    // The upright box that has the rotated pixel's variance along each axis.
    size_ = {std::sqrt(perColumn_.x * perColumn_.x + perRow_.x * perRow_.x),
             std::sqrt(perColumn_.y * perColumn_.y + perRow_.y * perRow_.y)};
  }

  GPUPRIM_HD auto operator()(int y, int x) const {
    const float u = static_cast<float>(x) - 0.5F * static_cast<float>(this->cols - 1);
    const float v = static_cast<float>(y) - 0.5F * static_cast<float>(this->rows - 1);
    // Explicit, so that both executors, and every kernel that this is fused into, pick the same pixels.
    return this->sampler.sample(fmaf(u, perColumn_.y, fmaf(v, perRow_.y, center_.y)),
                                fmaf(u, perColumn_.x, fmaf(v, perRow_.x, center_.x)), size_.y, size_.x);
  }

 private:
  // What an invalid box keeps: every sample is the border's pixel (-1, -1).
  detail::Displacement center_{-0.5F, -0.5F};
  detail::Displacement perColumn_{0, 0};
  detail::Displacement perRow_{0, 0};
  detail::Displacement size_{1, 1};
};

template <Sampler S>
struct CropsPtr : detail::Resampled<S> {
  const CropBox* boxes;

  GPUPRIM_HD CropsPtr(const S& from, const CropBox* boxList, detail::Extent extent)
      : detail::Resampled<S>(from, extent), boxes(boxList) {}

  GPUPRIM_HD auto operator[](int index) const {
    const CropBox box = boxes[index];  // one copy, so that its loads do not wait for each other's tests
    return CropPtr<detail::ItemOf<S>>(detail::itemOf(this->sampler, index), box, this->rows, this->cols);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(this->sampler, region, visit);
    const bool empty = region.width <= 0 || region.height <= 0;
    visit(Footprint{.data = boxes,
                    .elementSize = sizeof(CropBox),
                    .elementAlignment = alignof(CropBox),
                    .rows = 1,
                    .cols = 1,
                    .step = sizeof(CropBox),
                    .region = empty ? Rect{} : Rect{0, 0, 1, 1},
                    .count = this->count,
                    .stride = sizeof(CropBox),
                    .readOnly = true,
                    .pointwise = false});
  }
};

/// A batch whose item i is `boxes[i]` resampled to rows x cols; from image i, if the sampler is over a batch.
/// The executor must be able to read `boxes`. An invalid box is filled with the border's value at (-1, -1).
template <Sampler S>
CropsPtr<S> cropsPtr(const S& sampler, const CropBox* boxes, int count, int rows, int cols) {
  detail::checkSize("cropsPtr", "the batch of crops", rows, cols, count);
  if (Batch<S> && detail::countOf(sampler) != count) {
    detail::refuse("cropsPtr", "there are ", count, " boxes for ", detail::countOf(sampler), " images");
  }
  if (count > 0 && boxes == nullptr) detail::refuse("cropsPtr", "count is ", count, ", but boxes is null");
  detail::checkHasPixels("cropsPtr", sampler, {rows, cols, count});
  return {sampler, boxes, {rows, cols, count}};
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
