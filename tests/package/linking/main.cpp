#include "windows_macros.hpp"
// The headers come after them.
#include "../round_trip.hpp"
#include "every_header.hpp"

bool runFirstFile();
bool runSecondFile();

int main() { return package_test::roundTripEverywhere() && runFirstFile() && runSecondFile() ? 0 : 1; }
