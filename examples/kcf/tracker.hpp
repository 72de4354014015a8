// A correlation filter that follows many targets at once, entirely on the GPU.
// To use it elsewhere, take this folder without cli/.
#pragma once

#include <cmath>
#include <gpuprim/core/executor.hpp>
#include <gpuprim/ptr2d/glob.hpp>
#include <memory>
#include <numbers>

#include "settings.hpp"

namespace kcf {

/// In pixels. The top left corner of the frame is (0, 0), so the first pixel's centre is (0.5, 0.5).
struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
};

struct Target {
  /// The target before it is turned by `angle` about its centre.
  Box box;
  /// In degrees, clockwise on the screen. Always 0 if `angles` is 1.
  float angle = 0;
  /// The filter's peak over its recent ones: about 1 for a target that looks as usual, and far less for none.
  float confidence = 0;
  /// A lost target stays where it was last seen and learns nothing, while the whole frame is searched for it.
  bool lost = false;

  /// The upright box around the ellipse that fills the turned one: few targets reach into their corners.
  Box uprightBox() const {
    const float cosine = std::cos(angle * std::numbers::pi_v<float> / 180);
    const float sine = std::sin(angle * std::numbers::pi_v<float> / 180);
    const float width = std::hypot(box.width * cosine, box.height * sine);
    const float height = std::hypot(box.width * sine, box.height * cosine);
    return {box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height};
  }
};

/// Exec is gpuprim::Device or gpuprim::Host. All memory is allocated by the constructor.
template <gpuprim::Executor Exec>
class Tracker {
 public:
  /// For frames of `rows` x `cols`, and up to `capacity` targets. Throws std::invalid_argument for bad settings.
  Tracker(int rows, int cols, int capacity, const Settings& settings, Exec executor);
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  /// Copies a BGR frame from host or device memory, which is free again on return. For a grey one, make all three
  /// channels equal.
  void setFrame(gpuprim::PtrStepSz<const uchar3> frame);

  /// Learns a target from the current frame, and returns its id. Throws std::invalid_argument for a box that is not
  /// finite, is smaller than a pixel, is more than four times the frame, or lies outside it; and if the tracker is
  /// full.
  int add(Box box);

  /// Frees the id, which `add` may then hand out again.
  void remove(int id);

  /// Finds all targets in the current frame, updates their models, and waits for the result. On the GPU this
  /// replays one graph.
  void track();

  Target target(int id) const;

  /// Only queues what `track` does, for a frame that the executor can read: for use in a graph of your own. After
  /// `add` or `remove`, call `setFrame` before you capture it; and wait for it before any other call.
  void enqueue(gpuprim::PtrStepSz<const uchar3> frame, Exec executor);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace kcf
