#include "../round_trip.hpp"

bool runForeignFile() { return package_test::roundTripEverywhere(); }
