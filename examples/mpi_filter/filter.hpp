#pragma once

#include <span>

#include "job.hpp"
#include "options.hpp"
#include "rows.hpp"

/// What some rows reduce to. The position is in the whole image; `y` is -1 if there are no rows.
struct Summary {
  double sum = 0;
  float brightest = 0;
  int y = -1;
  int x = -1;
};

/// Blurs this rank's rows in place, together with all other ranks, and reduces them.
Summary filterStrip(const Job& job, const Options& options, const Split& split, std::span<float> pixels);
