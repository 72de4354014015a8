// Where a template fits an image, whatever the brightness and the contrast are there.
#pragma once

#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/grid/template_sums.hpp>
#include <gpuprim/ptr2d/window.hpp>

namespace recipes {

/// The correlation coefficient, from sums that are all exact. Where either side is flat, it is 0.
struct ZeroMeanNormalized {
  long long pixels;
  /// The sum of the template, and that of its squares.
  const long long* ofTemplate;

  GPUPRIM_HD float operator()(uint3 sums) const {
    const auto covariance = [&](long long products, long long a, long long b) {
      return static_cast<float>(pixels * products - a * b);
    };
    const float spreads = covariance(sums.z, sums.y, sums.y) * covariance(ofTemplate[1], ofTemplate[0], ofTemplate[0]);
    return spreads > 0 ? covariance(sums.x, sums.y, ofTemplate[0]) / std::sqrt(spreads) : 0;
  }
};

/// cv::matchTemplate of bytes with TM_CCOEFF_NORMED: `scores` has a value for each place where `templ` fits. `twoSums`
/// is memory that the executor can reach.
void matchTemplate(const gpuprim::Readable auto& gray, const gpuprim::Source auto& templ, gpuprim::Images auto&& scores,
                   long long* twoSums, const gpuprim::Executor auto& executor) {
  namespace gp = gpuprim;
  static_assert(std::same_as<gp::PixelOf<decltype(templ)>, gp::uchar>, "the template is grey bytes, as the image is");
  if (templ.rows > gray.rows || templ.cols > gray.cols)
    throw gp::InvalidArgument("matchTemplate: the template is larger than the image");
  const auto places =
      gp::windowPtr(gp::brdReplicate(gray), {0, 0, gray.cols - templ.cols + 1, gray.rows - templ.rows + 1});
  const auto bytes = gp::castPtr<gp::uchar>(templ);
  gp::gridCalcSum(bytes, gp::PtrStepSz(1, 1, twoSums), executor);
  gp::gridSquaredNorm(bytes, gp::PtrStepSz(1, 1, twoSums + 1), executor);
  const ZeroMeanNormalized score{1LL * templ.rows * templ.cols, twoSums};
  gp::gridTemplateSums(places, bytes, gp::onStore(scores, score), executor);
}

}  // namespace recipes
