#include <array>

#include "nvrtc/makers.cuh"
#include "support/image.hpp"

using namespace test;

namespace {

__global__ void useAll(const gpuprim::uchar* pixels, float* out) { makers::useAll(pixels, out); }

}  // namespace

TEST_CASE("a kernel makes the same views and adaptors as the host") {
  const Values values = Random(80).values(1, makers::side * makers::side, 1, 0, 255);
  const Image<gpuprim::uchar> pixels(values);
  const Image<float> out(1, makers::results);
  useAll<<<1, 1, 0, executor().stream>>>(pixels.view().data, out.view().data);

  const std::vector<gpuprim::uchar> onHost(values.data.begin(), values.data.end());
  std::array<float, makers::results> results{};
  makers::useAll(onHost.data(), results.data());
  Values expected(1, makers::results);
  expected.data.assign(results.begin(), results.end());
  CHECK_VALUES(out.read(), expected, {1e-3});
}
