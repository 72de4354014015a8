#include "../round_trip.hpp"

int main() { return package_test::roundTripEverywhere() ? 0 : 1; }
