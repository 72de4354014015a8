#include "../round_trip.hpp"
#include "every_header.hpp"

bool runFirstFile();
bool runSecondFile();

int main() { return package_test::roundTripEverywhere() && runFirstFile() && runSecondFile() ? 0 : 1; }
