// Every primitive behind one signature, for the tests of the contracts that they share.
#pragma once

#include <functional>
#include <gpuprim/ptr2d/batch.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/backend.hpp"

namespace test {

using Planes = gpuprim::BatchPtr<gpuprim::PtrStepSz<float>>;

struct Size {
  int rows;
  int cols;
};

/// On inputs that are small whole numbers, each gives the same bits however its work is cut up.
struct Primitive {
  std::string name;
  std::function<Size(Size)> resultSize;
  std::function<void(const Planes& src, const Planes& dst, const Exec&)> call;
  /// Each value of the result for an image with no pixels. None if such an image is refused.
  std::optional<double> ofNothing = 0;
  bool readsSource = true;
};

const std::vector<Primitive>& primitives();

/// Throws if `primitives()` has none of that name.
const Primitive& primitiveNamed(const std::string& name);

enum class Fault { none, missingBarrier, shortHalo };

/// Sums of 3x3 pixels with a wrapped border, by gridTiles. Only the host may run one with a fault.
Primitive boxSums(Fault fault);

}  // namespace test
