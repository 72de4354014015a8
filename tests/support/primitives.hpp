// Every primitive behind one signature, for the tests of the contracts that they share.
#pragma once

#include <functional>
#include <gpuprim/ptr2d/batch.hpp>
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
};

const std::vector<Primitive>& primitives();

}  // namespace test
