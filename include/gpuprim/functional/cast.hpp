#pragma once

#include <gpuprim/util/saturate_cast.hpp>

namespace gpuprim {

/// `saturate_cast<To>` as a functor.
template <class To>
struct SaturateCast {
  template <CastableTo<To> From>
  GPUPRIM_HD To operator()(const From& value) const {
    return saturate_cast<To>(value);
  }
};

}  // namespace gpuprim
