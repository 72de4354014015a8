#include "windows_macros.hpp"
// The headers come after them.
#include "../round_trip.hpp"
#include "every_header.hpp"

// Our types have the same names under either compiler.
bool runFirstFile(gpuprim::PtrStepSz<float> view, gpuprim::Device device);
bool runSecondFile();

int main() {
  float one = 1;
  return package_test::roundTripEverywhere() && runFirstFile({1, 1, &one}, {}) && runSecondFile() ? 0 : 1;
}
