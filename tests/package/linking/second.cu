#include "../round_trip.hpp"
#include "every_header.hpp"

bool runSecondFile() { return package_test::roundTripEverywhere(); }
