// Batches of scaled and rotated crops, whose boxes are read when the kernel runs.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/ptr2d/interpolation.hpp>
#include <gpuprim/util/real.hpp>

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
  const double radians = std::remainder(degrees, 360.0) * (pi / 180);
  const bool right = std::remainder(degrees, 90.0) == 0;
  const auto exact = [&](double value) { return static_cast<float>(right ? std::rint(value) : value); };
  return {exact(std::cos(radians)), exact(std::sin(radians))};
#endif
}

}  // namespace detail

/// One item of a CropsPtr. All that depends on the box alone is computed here, once.
template <Sampler S>
class CropPtr : public detail::Resampled<CropPtr<S>, S> {
 public:
  GPUPRIM_HD CropPtr(const S& from, const CropBox& box, int rowCount, int colCount)
      : CropPtr::Resampled(from, {rowCount, colCount, 1}) {
    if (!detail::isValid(box)) return;
    box_ = box;
    direction_ = detail::directionOf(box.angle);
    const float stepX = box.width / static_cast<float>(colCount);
    const float stepY = box.height / static_cast<float>(rowCount);
    perColumn_ = {stepX * direction_.x, stepX * direction_.y};
    perRow_ = {-stepY * direction_.y, stepY * direction_.x};
    size_ = {detail::spreadOf(perColumn_.x, perRow_.x), detail::spreadOf(perColumn_.y, perRow_.y)};
  }

  /// For a box that is not distant.
  GPUPRIM_HD detail::SampleBox inFloat(int y, int x) const {
    const float u = static_cast<float>(x) - 0.5F * static_cast<float>(this->cols - 1);
    const float v = static_cast<float>(y) - 0.5F * static_cast<float>(this->rows - 1);
    // Explicit, so that both executors, and every kernel that this is fused into, pick the same pixels.
    return {{fmaf(u, perColumn_.y, fmaf(v, perRow_.y, box_.centerY))},
            {fmaf(u, perColumn_.x, fmaf(v, perRow_.x, box_.centerX))},
            size_.y,
            size_.x};
  }

  GPUPRIM_HD auto operator()(int y, int x) const {
    detail::SampleBox at = inFloat(y, x);
    if (isDistant()) {
      const double along = (x - 0.5 * (this->cols - 1)) * box_.width / this->cols;
      const double down = (y - 0.5 * (this->rows - 1)) * box_.height / this->rows;
      at.y = detail::Coordinate::of(box_.centerY + along * direction_.y + down * direction_.x);
      at.x = detail::Coordinate::of(box_.centerX + along * direction_.x - down * direction_.y);
    }
    return detail::sampleAt(this->sampler, at);
  }

  GPUPRIM_HD bool isDistant() const {
    return std::fmax(std::fabs(box_.centerX), std::fabs(box_.centerY)) + std::fmax(box_.width, box_.height) >
           detail::float_coordinates;
  }

 private:
  // What an invalid box keeps: every sample is the border's pixel (-1, -1).
  CropBox box_{-0.5F, -0.5F, 0, 0};
  detail::Displacement direction_{1, 0};
  detail::Displacement perColumn_{0, 0};
  detail::Displacement perRow_{0, 0};
  detail::Displacement size_{1, 1};
};

template <Sampler S>
struct CropsPtr : detail::Resampled<CropsPtr<S>, S> {
  const CropBox* boxes;

  GPUPRIM_HD CropsPtr(const S& from, const CropBox* boxList, detail::Extent extent)
      : CropsPtr::Resampled(from, extent), boxes(boxList) {}

  template <Sampler Other>
  GPUPRIM_HD CropsPtr<Other> over(const Other& other) const {
    return {other, boxes, detail::extentOf(*this)};
  }

  GPUPRIM_HD auto operator[](int index) const {
    const CropBox box = boxes[index];  // one copy, so that its loads do not wait for each other's tests
    return CropPtr<detail::ItemOf<S>>(detail::itemAt(this->sampler, index), box, this->rows, this->cols);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(this->sampler, region, visit);
    Footprint list = detail::footprintOfList(boxes, this->count, region);
    list.pointwise = false;
    visit(list);
  }
};

/// A batch whose item i is `boxes[i]` resampled to rows x cols; from image i, if the sampler is over a batch.
/// The executor must be able to read `boxes`. An invalid box is filled with the border's value at (-1, -1).
template <Sampler S>
GPUPRIM_HD CropsPtr<S> cropsPtr(const S& sampler, const CropBox* boxes, int count, int rows, int cols) {
  detail::checkSize("cropsPtr", "the batch of crops", rows, cols, count);
  if (Batch<S> && detail::countOf(sampler) != count) {
    detail::refuse("cropsPtr", "there are ", count, " boxes for ", detail::countOf(sampler), " images");
  }
  if (count > 0 && boxes == nullptr) detail::refuse("cropsPtr", "count is ", count, ", but boxes is null");
  detail::checkHasPixels("cropsPtr", sampler, {rows, cols, count});
  return {sampler, boxes, {rows, cols, count}};
}

}  // namespace gpuprim
