#pragma once

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/ptr2d/expression.hpp>

namespace recipes {

/// Sharpens: adds `amount` times the difference between an image and its blur with `taps`.
void unsharpMask(const gpuprim::Readable auto& src, gpuprim::Images auto&& dst, const gpuprim::LineTaps auto& taps,
                 float amount, const gpuprim::Executor auto& executor) {
  const auto blurred = gpuprim::separablePtr(gpuprim::brdReflect101(src), taps, taps);
  gpuprim::gridCopy(src * (1 + amount) - blurred * amount, dst, executor);
}

}  // namespace recipes
