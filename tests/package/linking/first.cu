#include "../round_trip.hpp"
#include "every_header.hpp"

bool runFirstFile(gpuprim::PtrStepSz<float> view, gpuprim::Device device) {
  return package_test::roundTripEverywhere() && view(0, 0) == 1 &&
         gpuprim::detail::canonical(device).stream == cudaStreamLegacy;
}
