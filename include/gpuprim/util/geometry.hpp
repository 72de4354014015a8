// Maps of the plane, in OpenCV's coordinates: pixel (x, y) has its centre at whole numbers.
#pragma once

#include <gpuprim/util/real.hpp>

namespace gpuprim {

/// (x, y) goes to (m[0][0] x + m[0][1] y + m[0][2], m[1][0] x + m[1][1] y + m[1][2]).
struct Affine {
  double m[2][3] = {{1, 0, 0}, {0, 1, 0}};
};

/// As Affine, divided by m[2][0] x + m[2][1] y + m[2][2].
struct Homography {
  double m[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
};

/// As cv::getRotationMatrix2D: anticlockwise on screen, about (x, y). CropBox::angle has the opposite sense.
GPUPRIM_HD Affine rotationAbout(double x, double y, double degrees, double scale = 1) {
  const double cosine = scale * std::cos(degrees * (detail::pi / 180));
  const double sine = scale * std::sin(degrees * (detail::pi / 180));
  return {{{cosine, sine, x - cosine * x - sine * y}, {-sine, cosine, y + sine * x - cosine * y}}};
}

/// The inverse of a singular map is not finite, and the warps refuse it.
GPUPRIM_HD Homography inverse(const Homography& map) {
  const auto cofactor = [&](int row, int col) {
    const auto at = [&](int down, int across) { return map.m[(row + down) % 3][(col + across) % 3]; };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  const double determinant = map.m[0][0] * cofactor(0, 0) + map.m[0][1] * cofactor(0, 1) + map.m[0][2] * cofactor(0, 2);
  Homography result;
  for (int i = 0; i < 9; ++i) result.m[i / 3][i % 3] = cofactor(i % 3, i / 3) / determinant;
  return result;
}

GPUPRIM_HD Affine inverse(const Affine& map) {
  Homography square;
  for (int i = 0; i < 6; ++i) square.m[i / 3][i % 3] = map.m[i / 3][i % 3];
  square = inverse(square);
  Affine result;
  for (int i = 0; i < 6; ++i) result.m[i / 3][i % 3] = square.m[i / 3][i % 3];
  return result;
}

}  // namespace gpuprim
