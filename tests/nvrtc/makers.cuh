// Every maker of a view, a border, a sampler or an adaptor, for a kernel to call. The host gives the expected values.
#pragma once

#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/polar.hpp>
#include <gpuprim/functional/threshold.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/broadcast.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/crops.hpp>
#include <gpuprim/ptr2d/derivative.hpp>
#include <gpuprim/ptr2d/flip.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <gpuprim/ptr2d/im2col.hpp>
#include <gpuprim/ptr2d/lut.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <gpuprim/ptr2d/math.hpp>
#include <gpuprim/ptr2d/nv12.hpp>
#include <gpuprim/ptr2d/ragged.hpp>
#include <gpuprim/ptr2d/resize.hpp>
#include <gpuprim/ptr2d/warp.hpp>
#include <gpuprim/ptr2d/window.hpp>

namespace makers {

inline constexpr int side = 8;
inline constexpr int results = 14;

/// `pixels` is side x side.
GPUPRIM_HD void useAll(const gpuprim::uchar* pixels, float* out) {
  using namespace gpuprim;
  const auto image = globPtr(pixels, side, side, side);
  const auto color = mergePtr(image, flipPtr<Flip::both>(image), rotatePtr<Turn::clockwise>(image));
  const auto sampler = interLinear(brdReflect101(image));
  const CropBox box{4, 4, 6, 6, 0};
  const auto chroma = mergePtr(image.roi({0, 0, 4, 4}), image.roi({4, 4, 4, 4}));
  const auto put = [&](auto value) { *out++ = saturate_cast<float>(value); };

  put(transformPtr(resizePtr(color, 3, 5, Area{}), BgrToYCrCb{})(1, 1).y);
  put(select(image > 100, sqrt(abs(image - 7)), hypot(image, 2))(2, 3));
  put(transformPtr(sobelXPtr(brdConstant(image, 9)), ThresholdToZero{-900})(0, 0));
  put(windowPtr(brdWrap(lutPtr(image >> 5, image.roi({0, 1, side, 1}))), {-2, -2, 4, 4})(1, 1));
  put(joinRows(broadcastPtr(splitRows(image, 2), 2), 4)[0](9, 1));
  put(warpAffinePtr(sampler, inverse(rotationAbout(4, 4, 30)), 8, 8)(3, 2));
  put(warpPerspectivePtr(interCubic(brdReplicate(image)), {}, 8, 8)(3, 2));
  put(remapPtr(interArea(brdReflect(image)), constantPtr(float2{1.5F, 2}, 1, 1))(0, 0));
  put(cropsPtr(sampler, &box, 1, 4, 4)[0](1, 2));
  put(resizePtr(raggedPtr(&image, 1, side, side), 3, 3, Nearest{})[0](1, 1));
  put(channelPtr<1>(nv12Ptr(image, chroma, Yuv::bt709))(5, 3));
  put(im2colPtr(image, Nchw{}, {{3}})[0](4, 7));
  const auto [first, second] = zipPtr(image, functionPtr([](int, int y, int x) { return y - x; }, side, side))(6, 1);
  put(OrientationBin(12)(first, second));
  maskPtr(onStore(globPtr(out, 0, 1, 1), Negate{}), constantPtr(true, 1, 1)).store(0, 0, image(7, 7));
}

}  // namespace makers
