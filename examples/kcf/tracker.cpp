#include "tracker.hpp"

#include <algorithm>
#include <cstdint>
#include <gpuprim/core/graph.hpp>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "filter.hpp"

namespace kcf {
namespace {

namespace gp = gpuprim;
using detail::Pose;

template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (condition) return;
  std::ostringstream message;
  (message << ... << parts);
  throw std::invalid_argument(message.str());
}

const Settings& checked(int rows, int cols, int capacity, const Settings& settings) {
  const auto between = [](const char* name, auto value, double low, double high) {
    using Value = decltype(value);  // so that a float may be its own limit
    require(value >= static_cast<Value>(low) && value <= static_cast<Value>(high), name, " is ", value,
            ", but must be from ", low, " to ", high);
  };
  constexpr int longest_side = 1 << 15;
  between("the frame's height", rows, 1, longest_side);
  between("the frame's width", cols, 1, longest_side);
  between("capacity", capacity, 1, max_capacity);
  between("cells", settings.cells, 8, 128);
  between("scales", settings.scales, 1, 15);
  between("angles", settings.angles, 1, 15);
  between("aspects", settings.aspects, 1, 15);
  require(settings.scales * settings.angles * settings.aspects % 2 == 1, "scales, angles and aspects must be odd");
  between("aspectStep", settings.aspectStep, 1.001, 1.5);
  between("scaleStep", settings.scaleStep, 1.001, 1.5);
  between("angleStep", settings.angleStep, 0.1, 45);
  between("changePenalty", settings.changePenalty, 0, 0.05);
  between("context", settings.context, 0.25, 8);
  between("labelSigma", settings.labelSigma, 0.01, 1);
  between("kernelSigma", settings.kernelSigma, 0.01, 100);
  between("regularization", settings.regularization, 1e-6, 1);
  between("learningRate", settings.learningRate, 0, 1);
  between("lostBelow", settings.lostBelow, 0, 1);
  return settings;
}

}  // namespace

/// Keeps the books on the host: the slots, the frame, and the graph.
template <gp::Executor Exec>
class Tracker<Exec>::Engine {
 public:
  Engine(int rows, int cols, int capacity, const Settings& settings, Exec executor)
      : executor_(executor), frame_(rows, cols), poses_(1, capacity), filter_(rows, cols, poses_, settings, executor) {
    std::fill_n(poses_.data(), capacity, Pose{});
    wait();
    const std::size_t bytes = gp::scratchBytes([&](auto query) { filter_.track(frame_, query); });
    constexpr int row_bytes = 1024;
    workspace_ = {static_cast<int>(bytes / row_bytes + 1), row_bytes};
    executor_ = withWorkspace(executor);
    if constexpr (on_gpu) {
      const gp::Stream stream;  // The caller's may be the default one, which cannot be captured.
      graph_.emplace(stream, [&] { filter_.track(frame_, withWorkspace({stream})); });
    }
  }

  void setFrame(detail::Frame frame) {
    checkSize(frame);
    adoptChanges();  // while the frame that they refer to is still there
    if constexpr (on_gpu) {
      frame_.upload(frame, executor_.stream);
      wait();
    } else {
      gp::gridCopy(frame, frame_, executor_);
    }
    hasFrame_ = true;
  }

  int add(Box box) {
    require(hasFrame_, "set a frame before adding a target");
    const gp::CropBox centred{box.x + box.width / 2, box.y + box.height / 2, box.width, box.height};
    const detail::FrameLimits limits{detail::real(frame_.cols), detail::real(frame_.rows)};
    const auto accept = [&](bool condition, const char* fault) {
      require(condition, "a box of ", box.width, 'x', box.height, fault, frame_.cols, 'x', frame_.rows);
    };
    accept(limits.allowSize(centred), " must be at least one pixel a side, and at most four times the frame of ");
    accept(limits.touch(centred), " lies outside the frame of ");
    Pose* const end = poses_.data() + poses_.cols;
    Pose* const slot = std::find_if(poses_.data(), end, [](const Pose& pose) { return pose.box.width == 0; });
    require(slot != end, "the tracker is full: its capacity is ", poses_.cols);
    change(*slot, {centred, 1, false, true});
    return static_cast<int>(slot - poses_.data());
  }

  void remove(int id) { change(poseOf(id), {}); }

  void track() {
    require(hasFrame_, "set a frame before tracking");
    adoptChanges();
    if constexpr (on_gpu) {
      graph_->replay(executor_.stream);
    } else {
      filter_.track(frame_, executor_);
    }
    wait();
  }

  void enqueue(detail::Frame frame, Exec executor) {
    checkSize(frame);
    adoptChanges();
    filter_.track(frame, withWorkspace(executor));
  }

  Pose& poseOf(int id) {
    require(id >= 0 && id < poses_.cols && poses_(0, id).box.width > 0, "there is no target ", id);
    return poses_(0, id);
  }

 private:
  static constexpr bool on_gpu = gp::DeviceExecutor<Exec>;

  Exec withWorkspace(Exec executor) {
    executor.workspace = {workspace_.data(), workspace_.step() * static_cast<std::size_t>(workspace_.rows)};
    return executor;
  }

  void checkSize(detail::Frame frame) const {
    require(frame.rows == frame_.rows && frame.cols == frame_.cols, "the frame is ", frame.cols, 'x', frame.rows,
            ", but the tracker was made for ", frame_.cols, 'x', frame_.rows);
  }

  void wait() const {
    if constexpr (on_gpu) gp::checkCuda(cudaStreamSynchronize(executor_.stream), "the tracker");
  }

  /// Changes are collected, so that any number of new targets is learnt in one pass, in which the others learn nothing.
  void change(Pose& slot, const Pose& pose) {
    changed_ = true;
    slot = pose;
  }

  void adoptChanges() {
    if (!changed_) return;
    filter_.adopt(frame_, executor_);
    wait();
    changed_ = false;
  }

  Exec executor_;
  gp::MatFor<Exec, uchar3> frame_;
  std::conditional_t<on_gpu, gp::MappedMat<Pose>, gp::HostMat<Pose>> poses_;
  detail::Filter<Exec> filter_;
  gp::MatFor<Exec, std::byte> workspace_;
  std::optional<gp::Graph> graph_;
  bool hasFrame_ = false;
  bool changed_ = false;
};

template <gp::Executor Exec>
Tracker<Exec>::Tracker(int rows, int cols, int capacity, const Settings& settings, Exec executor)
    : engine_(std::make_unique<Engine>(rows, cols, capacity, checked(rows, cols, capacity, settings), executor)) {}

template <gp::Executor Exec>
Tracker<Exec>::Tracker(Tracker&&) noexcept = default;

template <gp::Executor Exec>
Tracker<Exec>& Tracker<Exec>::operator=(Tracker&&) noexcept = default;

template <gp::Executor Exec>
Tracker<Exec>::~Tracker() = default;

template <gp::Executor Exec>
void Tracker<Exec>::setFrame(gp::PtrStepSz<const uchar3> frame) {
  engine_->setFrame(frame);
}

template <gp::Executor Exec>
int Tracker<Exec>::add(Box box) {
  return engine_->add(box);
}

template <gp::Executor Exec>
void Tracker<Exec>::remove(int id) {
  engine_->remove(id);
}

template <gp::Executor Exec>
void Tracker<Exec>::track() {
  engine_->track();
}

template <gp::Executor Exec>
Target Tracker<Exec>::target(int id) const {
  const Pose& pose = engine_->poseOf(id);
  const gp::CropBox& box = pose.box;
  return {{box.centerX - box.width / 2, box.centerY - box.height / 2, box.width, box.height},
          box.angle,
          pose.confidence,
          pose.lost};
}

template <gp::Executor Exec>
void Tracker<Exec>::enqueue(gp::PtrStepSz<const uchar3> frame, Exec executor) {
  engine_->enqueue(frame, executor);
}

#if defined(KCF_WITH_CUDA)
template class Tracker<gp::Device>;
#endif
template class Tracker<gp::Host>;

}  // namespace kcf
