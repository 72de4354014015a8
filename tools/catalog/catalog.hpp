// One call of every primitive, for the conformance test, the toolchain check and the tuner.
#pragma once

#include "catalog/filters.hpp"
#include "catalog/moves.hpp"
#include "catalog/neighborhoods.hpp"
#include "catalog/objects.hpp"
#include "catalog/resampling.hpp"
#include "catalog/spectra.hpp"
#include "catalog/sums.hpp"
#include "catalog/windows.hpp"

namespace catalog {

/// Calls `visit(entry)` for each entry on pixels of T. No kernel is compiled unless `visit` uses the entry's `call`.
template <Pixel T, Purpose For>
void forEachEntry(const auto& visit) {
  moves<T, For>(visit);
  filters<T, For>(visit);
  neighborhoods<T, For>(visit);
  windows<T, For>(visit);
  sums<T, For>(visit);
  objects<T, For>(visit);
  resampling<T, For>(visit);
  spectra<T, For>(visit);
}

}  // namespace catalog
