// The gpuprim side: one launch for the whole batch, with no image between the steps.
#include <gpuprim/functional/color.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/transform.hpp>

#include "pipeline.hpp"

namespace gp = gpuprim;

namespace {

struct Normalise {
  float scale;
  float offset;
  GPUPRIM_HD float operator()(float value) const { return fmaf(value, scale, offset); }
};

template <gp::Executor Executor>
void runOn(const Pipeline& pipeline, Executor executor) {
  // As floats, so that grey is not rounded to 8 bits before the blur.
  const auto grey = gp::transformPtr(gp::castPtr<float3>(pipeline.frames), gp::RgbToGray{});
  const auto taps = gp::gaussianTaps<7>(pipeline.sigma);
  const Normalise normalise{static_cast<float>(1 / (255 * pipeline.deviation)),
                            static_cast<float>(-pipeline.mean / pipeline.deviation)};
  gp::gridSeparableFilter(gp::brdReflect101(grey), gp::onStore(pipeline.result, normalise), taps, taps, executor);
}

}  // namespace

void run(const Pipeline& pipeline, cudaStream_t stream) { runOn(pipeline, stream); }
void run(const Pipeline& pipeline, gp::Host host) { runOn(pipeline, host); }
