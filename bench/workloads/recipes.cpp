#include <nppi_color_conversion.h>
#include <nppi_filtering_functions.h>
#include <nppi_statistics_functions.h>

#include "harness/npp.hpp"
#include "recipes/bilateral.hpp"
#include "recipes/center_crop.hpp"
#include "recipes/clahe.hpp"
#include "recipes/demosaic.hpp"
#include "recipes/equalize.hpp"
#include "recipes/match_template.hpp"
#include "recipes/otsu.hpp"

namespace bench {
namespace {

using gpuprim::uchar;

constexpr float sigma_color = 30;
constexpr float sigma_space = 2;
constexpr int tiles = 8;
constexpr int crop_side = 224;
constexpr gpuprim::Rect cut_out{100, 50, 32, 32};
constexpr NppiSize places{cols - cut_out.width + 1, rows - cut_out.height + 1};

recipes::Tables tablesIn(const Slot& slot, int count) {
  return {{count, 256, reinterpret_cast<int*>(slot.scratch)},
          {count, 256, reinterpret_cast<uchar*>(slot.scratch + Slot::scratch_bytes / 2)}};
}

void demosaic(const Slot& slot) {
  recipes::demosaic<recipes::Bayer::rggb>(slot.input<uchar>(), slot.output<uchar3>(), slot.stream);
}

/// It writes RGB, so it is told that red and blue lie the other way round.
void nppDemosaic(const Slot& slot) {
  checkNpp(nppiCFAToRGB_8u_C1C3R_Ctx(slot.input<Npp8u>().data, cols, npp_size, {0, 0, cols, rows},
                                     slot.output<Npp8u>().data, 3 * cols, NPPI_BAYER_BGGR, NPPI_INTER_UNDEFINED,
                                     nppContext(slot)));
}

void bilateral(const Slot& slot) {
  recipes::bilateral<5>(slot.input<uchar>(), slot.output<uchar>(), sigma_color, sigma_space, slot.stream);
}

void nppBilateral(const Slot& slot) {
  nppBordered<uchar>(nppiFilterBilateralGaussBorder_8u_C1R_Ctx, slot, slot.in, slot.out, 2, 1,
                     sigma_color * sigma_color, sigma_space * sigma_space);
}

void clahe(const Slot& slot) {
  recipes::clahe(slot.input<uchar>(), slot.output<uchar>(), 2, tiles, tablesIn(slot, tiles * tiles), slot.stream);
}

void equalize(const Slot& slot) {
  recipes::equalize(slot.input<uchar>(), slot.output<uchar>(), tablesIn(slot, 1), slot.stream);
}

void otsu(const Slot& slot) {
  recipes::otsuThreshold(slot.input<uchar>(), tablesIn(slot, 1).counts, slot.output<uchar>(1, 1), slot.stream);
}

void centerCrop(const Slot& slot) {
  recipes::resizeAndCenterCrop(slot.input<uchar3>(), slot.output<uchar3>(crop_side, crop_side), 256, slot.stream);
}

void match(const Slot& slot) {
  recipes::matchTemplate(slot.input<uchar>(), slot.input<uchar>().roi(cut_out),
                         slot.output<float>(places.height, places.width), reinterpret_cast<long long*>(slot.scratch),
                         slot.stream);
}

void nppMatch(const Slot& slot) {
  checkNpp(nppiCrossCorrValid_NormLevel_8u32f_C1R_Ctx(
      slot.input<Npp8u>().data, cols, npp_size, slot.input<Npp8u>().roi(cut_out).data, cols,
      {cut_out.width, cut_out.height}, slot.output<float>().data, 4 * places.width,
      reinterpret_cast<Npp8u*>(slot.scratch), nppContext(slot)));
}

}  // namespace

std::vector<Workload> recipeWorkloads() {
  constexpr Numbers bytes = Numbers::bytes;
  constexpr std::size_t scores = sizeof(float) * places.height * places.width;
  // NPP corrects green by the other colours, and its bilateral window has corners. So these agree only on smooth
  // images.
  return {imageWorkload<uchar, uchar3>("demosaic_u8", demosaic, {{"NPP", nppDemosaic, 2, 0.01, true}}),
          imageWorkload<uchar>("bilateral_u8_d5", bilateral, {{"NPP", nppBilateral, 2, 0.01, true}}),
          imageWorkload<uchar>("clahe_u8", clahe, {}),
          imageWorkload<uchar>("equalize_u8", equalize, {}),
          {"otsu_u8", bytes, pixels, bytes, 16, otsu, {}},
          {"center_crop_u8x3", bytes, 3 * pixels, bytes, sizeof(uchar3) * crop_side * crop_side, centerCrop, {}},
          {"match_template_u8_32", bytes, pixels, Numbers::floats, scores, match, {{"NPP", nppMatch, 1e-3}}}};
}

}  // namespace bench
