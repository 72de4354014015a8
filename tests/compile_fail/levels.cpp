// Calls that would give a wrong result, each with what the first compiler error must say.
#include <gpuprim/functional/color.hpp>
#include <gpuprim/grid/nv12.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/expression.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/resize.hpp>
#include <gpuprim/ptr2d/warp.hpp>
#include <vector>

#if defined(CASE_ragged_letterbox)  // expect: needs its own place
#include <gpuprim/ptr2d/ragged.hpp>

#include "recipes/letterbox.hpp"

void pad(gpuprim::RaggedPtr<float> frames) { recipes::letterbox(frames, frames, gpuprim::host); }
#elif defined(CASE_otsu_of_16_bits)  // expect: 256 levels of grey bytes
#include "recipes/otsu.hpp"

void split(gpuprim::PtrStepSz<ushort> gray) { recipes::otsuThreshold(gray, {}, gray, gpuprim::host); }
#endif

using namespace gpuprim;

void calls(PtrStepSz<uchar3> bgr, PtrStepSz<uchar> gray) {
  const auto resized = resizePtr(bgr, 4, 4, Linear{});
#if defined(CASE_lost_depth)  // expect: castPtr<uchar3>
  gridTransform(resized * 1.2F, bgr, BgrToHsv{}, host);
#elif defined(CASE_lost_depth_on_store)   // expect: castPtr<uchar3>
  gridCopy(resized * 1.2F, onStore(splitPtr(gray, gray, gray), BgrToLab{}), host);
#elif defined(CASE_widened_color)         // expect: castPtr<uchar3>
  transformPtr(bgr + bgr, BgrToHsv{});
#elif defined(CASE_truth_as_bits)         // expect: write select
  gray&(gray > 100);
#elif defined(CASE_unnamed_matrix)        // expect: Yuv::bt601 gives
  nv12Ptr(gray, PtrStepSz<uchar2>());
#elif defined(CASE_fixed_point_map)       // expect: cv::convertMaps
  remapPtr(interLinear(brdWrap(gray)), PtrStepSz<short2>());
#elif defined(CASE_view_of_temporary)     // expect: would outlive this temporary
  gray = HostMat<uchar>(4, 4);
#elif defined(CASE_roi_of_temporary)      // expect: would outlive this temporary
  const PtrStepSz<const uchar> part = HostMat<uchar>(4, 4).roi({});
#elif defined(CASE_pointer_of_temporary)  // expect: would outlive this temporary
  const GlobPtr<uchar> pointer = HostMat<uchar>(4, 4).view();
#elif defined(CASE_list_of_temporaries)   // expect: would outlive this temporary
  std::vector<PtrStepSz<const uchar>>().push_back(HostMat<uchar>(4, 4));
#else
  remapPtr(interNearest(brdWrap(gray)), PtrStepSz<short2>());
  transformPtr(resized, BgrToHsv{});
#endif
}
