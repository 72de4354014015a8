#include "kcf/cli/tracker_factory.hpp"

#include <gpuprim/core/graph.hpp>
#include <stdexcept>

namespace kcf::cli {
namespace {

template <class Exec>
struct Runner {
  static gpuprim::Host executor() { return gpuprim::host; }
};

template <>
struct Runner<gpuprim::Device> {
  gpuprim::Stream stream;

  gpuprim::Device executor() const { return {stream}; }
};

template <class Exec>
class TrackerOn final : public AnyTracker {
 public:
  TrackerOn(int rows, int cols, int capacity, const Settings& settings)
      : tracker_(rows, cols, capacity, settings, runner_.executor()) {}

  void setFrame(const examples::Image& frame) override {
    tracker_.setFrame({frame.rows, frame.cols, reinterpret_cast<const uchar3*>(frame.bytes.data())});
  }
  int add(Box box) override { return tracker_.add(box); }
  void track() override { tracker_.track(); }
  Target target(int id) const override { return tracker_.target(id); }

 private:
  Runner<Exec> runner_;
  Tracker<Exec> tracker_;
};

template <class Exec>
TrackerFactory factoryFor(const Settings& settings) {
  return [settings](int rows, int cols, int capacity) {
    return std::make_unique<TrackerOn<Exec>>(rows, cols, capacity, settings);
  };
}

}  // namespace

TrackerFactory trackerFactory(examples::Device device, const Settings& settings) {
  if (device == examples::Device::cuda) {
#ifdef KCF_WITH_CUDA
    return factoryFor<gpuprim::Device>(settings);
#else
    throw std::runtime_error("tracking on the GPU needs nvcc; install the CUDA toolkit and build again");
#endif
  }
  return factoryFor<gpuprim::Host>(settings);
}

}  // namespace kcf::cli
