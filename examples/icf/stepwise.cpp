#include "stepwise.hpp"

#include <array>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/polar.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/resize.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/zip.hpp>

#include "magnitude.hpp"
#include "shrunk_channels.hpp"

namespace gp = gpuprim;
using gp::uchar;

namespace icf {
namespace {

struct KeepInBin {
  uchar wanted;

  GPUPRIM_HD uchar operator()(uchar magnitude, uchar bin) const { return bin == wanted ? magnitude : uchar{0}; }
};

}  // namespace

/// Each holds all frames, one below the other.
template <gp::Executor Exec>
struct Stepwise<Exec>::Intermediates {
  explicit Intermediates(const Layout& layout)
      : gray(layout.frames * layout.rows, layout.cols),
        dx(gray.rows, gray.cols),
        dy(gray.rows, gray.cols),
        bins(gray.rows, gray.cols),
        luv(gray.rows, gray.cols),
        channels(gray.rows * layout.channels(), gray.cols),
        shrunk(layout) {}

  gp::MatFor<Exec, uchar> gray;
  gp::MatFor<Exec, float> dx;
  gp::MatFor<Exec, float> dy;
  gp::MatFor<Exec, uchar> bins;
  gp::MatFor<Exec, uchar3> luv;
  gp::MatFor<Exec, uchar> channels;
  ShrunkChannels<Exec> shrunk;
};

template <gp::Executor Exec>
Stepwise<Exec>::Stepwise(const Layout& layout)
    : layout_(layout.checked()), intermediates_(std::make_unique<Intermediates>(layout)) {}

template <gp::Executor Exec>
Stepwise<Exec>::~Stepwise() = default;

template <gp::Executor Exec>
void Stepwise<Exec>::operator()(const Frames& frames, const Tables& tables, Exec executor) {
  layout_.check(frames, tables);
  const auto gray = gp::splitRows(intermediates_->gray, frames.count);
  const auto dx = gp::splitRows(intermediates_->dx, frames.count);
  const auto dy = gp::splitRows(intermediates_->dy, frames.count);
  const auto bins = gp::splitRows(intermediates_->bins, frames.count);
  const auto luv = gp::splitRows(intermediates_->luv, frames.count);
  const auto planes = gp::splitRows(intermediates_->channels, tables.count);
  const auto channel = [&](int index) {
    return gp::batchPtr(planes[index], frames.count, planes.stride * static_cast<std::size_t>(layout_.channels()));
  };
  const auto magnitude = channel(layout_.bins);

  const std::array difference{-sobel_scale, 0.F, sobel_scale};
  const std::array smoothing{1.F, 2.F, 1.F};
  gp::gridTransform(frames, gray, gp::BgrToGray{}, executor);
  gp::gridSeparableFilter(gp::brdReflect101(gray), dx, difference, smoothing, executor);
  gp::gridSeparableFilter(gp::brdReflect101(gray), dy, smoothing, difference, executor);

  gp::gridTransform(gp::zipPtr(dx, dy), magnitude, Magnitude{}, executor);
  gp::gridTransform(gp::zipPtr(dx, dy), bins, gp::OrientationBin(layout_.bins), executor);
  for (int bin = 0; bin < layout_.bins; ++bin) {
    gp::gridTransform(gp::zipPtr(magnitude, bins), channel(bin), KeepInBin{static_cast<uchar>(bin)}, executor);
  }

  gp::gridTransform(frames, luv, gp::BgrToLuv{}, executor);
  gp::gridCopy(luv, gp::splitPtr(channel(layout_.bins + 1), channel(layout_.bins + 2), channel(layout_.bins + 3)),
               executor);

  const gp::Rect wholeCells{0, 0, layout_.cellCols() * layout_.shrink, layout_.cellRows() * layout_.shrink};
  gp::gridResize(planes.roi(wholeCells), intermediates_->shrunk.planes(), gp::Area{}, executor);
  intermediates_->shrunk.integrate(tables, executor);
}

template class Stepwise<gp::Host>;
#if defined(__CUDACC__)
template class Stepwise<gp::Device>;
#endif

}  // namespace icf
