#pragma once

#include <vector>

#include "options.hpp"
#include "rows.hpp"

/// Reads or generates these rows of the image, and no others.
std::vector<float> loadRows(const Options& options, Rows rows);
