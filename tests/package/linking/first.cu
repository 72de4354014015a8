#include "../round_trip.hpp"
#include "every_header.hpp"

bool runFirstFile() {
  return package_test::roundTripEverywhere() && gpuprim::detail::canonical(nullptr).stream == cudaStreamLegacy;
}
