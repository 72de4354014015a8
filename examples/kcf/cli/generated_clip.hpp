#pragma once

#include <vector>

#include "common/image.hpp"
#include "kcf/tracker.hpp"

namespace kcf::cli {

struct ClipOptions {
  int rows = 360;
  int cols = 480;
  int frames = 120;
  unsigned seed = 1;
  /// Each has a texture of its own, and stays in its own cell of a grid.
  int targets = 1;
  /// A target's size in the first frame.
  float width = 64;
  float height = 48;
  /// The most that a target moves along each axis, in pixels a frame.
  float speed = 3;
  /// Every 120 frames a target grows by this factor, shrinks by as much, and returns to its first size.
  float zoom = 1.25F;
  /// Likewise it turns this many degrees clockwise, then as far the other way.
  float turn = 0;
  /// Likewise its width grows by this factor while its height shrinks by as much, and then the reverse.
  float stretch = 1;
  /// Makes the three channels equal.
  bool grey = false;
  /// The frames in [hiddenFrom, hiddenUntil) show the background alone. Targets wait where they were meanwhile.
  int hiddenFrom = 0;
  int hiddenUntil = 0;
  /// Targets head straight to the right, and out of the frame.
  bool leaves = false;
};

/// Textured rectangles that move over a still, textured background. The same options give the same clip.
class GeneratedClip {
 public:
  /// Throws std::invalid_argument unless the counts, the sizes and the zoom are positive.
  explicit GeneratedClip(const ClipOptions& options = {});

  const ClipOptions& options() const { return options_; }

  /// BGR. Frames count from 0, and can be had in any order.
  examples::Image frame(int index) const;

  /// What a perfect tracker reports. `lost` is set while the target is hidden, or its box is outside the frame.
  Target truth(int index, int target = 0) const;

 private:
  struct Sprite {
    examples::Image texture;
    float phaseX;
    float phaseY;
  };

  bool hidden(int index) const { return index >= options_.hiddenFrom && index < options_.hiddenUntil; }

  ClipOptions options_;
  examples::Image background_;
  std::vector<Sprite> sprites_;
};

}  // namespace kcf::cli
