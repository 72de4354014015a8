// The recipes that are chains of stencils.
#include "recipes/corner_response.hpp"
#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

#if defined(GPUPRIM_TEST_OPENCV)
TEST_CASE("the corner responses are OpenCV's") {
  Random random(41);
  const Values values = randomValues<uchar>(random, 37, 150);
  const Image<uchar> gray(values);
  const Image<float> response(values.rows, values.cols);
  recipes::cornerResponse(gray.view(), response.view(), recipes::Harris{}, executor());
  CHECK_VALUES(response.read(), opencv::cornerHarris(values, 0.04), {1e-6});
  recipes::cornerResponse(gray.view(), response.view(), recipes::ShiTomasi{}, executor());
  CHECK_VALUES(response.read(), opencv::cornerMinEigenVal(values), {1e-6});
}
#endif
