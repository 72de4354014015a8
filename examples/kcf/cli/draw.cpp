#include "kcf/cli/draw.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kcf::cli {

void drawBox(examples::Image& image, const Box& box, float degrees, Bgr colour) {
  if (!std::isfinite(box.x + box.y + box.width + box.height + degrees)) {
    return;
  }
  const double halfThickness = std::max(1.0, std::min(image.rows, image.cols) / 540.0);
  const double halfWidth = box.width / 2.0;
  const double halfHeight = box.height / 2.0;
  const double centreX = box.x + halfWidth;
  const double centreY = box.y + halfHeight;
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);

  const double reach = std::hypot(halfWidth, halfHeight) + 2 * halfThickness;
  const auto clip = [](double at, int size) { return static_cast<int>(std::clamp<double>(at, 0, size)); };
  const int left = clip(centreX - reach, image.cols);
  const int right = clip(centreX + reach + 1, image.cols);
  for (int y = clip(centreY - reach, image.rows); y < clip(centreY + reach + 1, image.rows); ++y) {
    for (int x = left; x < right; ++x) {
      const double dx = x + 0.5 - centreX;
      const double dy = y + 0.5 - centreY;
      const double outside =
          std::max(std::abs(cosine * dx + sine * dy) - halfWidth, std::abs(cosine * dy - sine * dx) - halfHeight);
      if (outside >= -halfThickness && outside < halfThickness) {
        std::copy(colour.begin(), colour.end(), image.pixel(y, x));
      }
    }
  }
}

}  // namespace kcf::cli
