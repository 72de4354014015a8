#pragma once

#include <gpuprim/ptr2d/border.hpp>

#include "support/reference.hpp"

namespace test {

struct BorderValue {
  template <class Channel>
  GPUPRIM_HD double operator()(Channel /*ignored*/) const {
    return border_value;
  }
};

/// The library's adaptor for one of the references' borders.
template <Border Kind, gpuprim::Readable Src>
auto withBorder(const Src& src) {
  if constexpr (Kind == Border::constant) {
    return gpuprim::brdConstant(src, gpuprim::mapChannels(BorderValue{}, gpuprim::ValueOf<Src>{}));
  } else if constexpr (Kind == Border::replicate) {
    return gpuprim::brdReplicate(src);
  } else if constexpr (Kind == Border::reflect) {
    return gpuprim::brdReflect(src);
  } else if constexpr (Kind == Border::reflect101) {
    return gpuprim::brdReflect101(src);
  } else {
    return gpuprim::brdWrap(src);
  }
}

}  // namespace test
