// Batches of planes, and the ways in which the tracker's steps are launched.
#pragma once

#include <cmath>
#include <cuda/std/complex>
#include <gpuprim/block/collect.hpp>
#include <gpuprim/block/runs.hpp>
#include <gpuprim/functional/arithmetic.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/tiles.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/constant.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/util/vec_math.hpp>
#include <numbers>

#include "settings.hpp"

namespace kcf::detail {

namespace gp = gpuprim;

using Complex = cuda::std::complex<float>;
using Frame = gp::PtrStepSz<const uchar3>;

template <class T>
using Planes = gp::BatchPtr<gp::PtrStepSz<T>>;

inline constexpr float pi = std::numbers::pi_v<float>;

/// NaN becomes `low`.
template <class T>
GPUPRIM_HD T clamped(T value, T low, T high) {
  const T raised = value > low ? value : low;
  return raised < high ? raised : high;
}

GPUPRIM_HD float real(int value) { return static_cast<float>(value); }

GPUPRIM_HD float inverseRoot(float value) {
#if defined(__CUDA_ARCH__)
  return rsqrtf(value);
#else
  return 1 / std::sqrt(value);
#endif
}

/// exp(i * pi * halfTurns)
GPUPRIM_HD Complex phasor(float halfTurns) {
#if defined(__CUDA_ARCH__)
  return {cospif(halfTurns), sinpif(halfTurns)};
#else
  return {std::cos(pi * halfTurns), std::sin(pi * halfTurns)};
#endif
}

/// Owns a batch of planes without padding, which is how cuFFT takes them with no copy.
template <gp::Executor Exec, class T>
class Stack {
 public:
  Stack(int count, int rows, int cols)
      : memory_(count * rows, cols, gp::Padding::none), planes_(gp::splitRows(gp::PtrStepSz<T>(memory_), count)) {}

  const Planes<T>& operator*() const { return planes_; }
  T* data() const { return planes_.first.data; }

  /// As words, so that all stacks share one kernel.
  void clear(const Exec& executor) const {
    const int words = memory_.cols * static_cast<int>(sizeof(T) / sizeof(int));
    gp::gridFill(gp::PtrStepSz(memory_.rows, words, reinterpret_cast<int*>(data())), 0, executor);
  }

 private:
  gp::MatFor<Exec, T> memory_;
  Planes<T> planes_;
};

template <class T>
Planes<T> partOf(const Planes<T>& planes, int first, int count) {
  return gp::batchPtr(planes[first], count, planes.stride);
}

/// The destination of a step that writes where it likes.
struct Nowhere {
  GPUPRIM_HD void operator()(int /*item*/, int /*y*/, int /*x*/, int /*value*/) const {}
};

/// `count` blocks that each call `step(block, index, shared)`.
template <class Step>
struct Blocks {
  int count;
  Step step;
};

template <class Step>
Blocks<Step> blocks(int count, const Step& step) {
  return {count, step};
}

/// The blocks of one step, and then those of another with as many threads.
template <class First, class Second>
struct Together {
  static constexpr int threads = First::threads;
  union Shared {
    typename First::Shared first;
    typename Second::Shared second;
  };

  Blocks<First> first;
  Second second;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int index, Shared& shared) const {
    if (index < first.count) return first.step(block, index, shared.first);
    second(block, index - first.count, shared.second);
  }
};

template <class Step>
struct AsTileBody {
  static constexpr int threads = Step::threads;
  using Shared = typename Step::Shared;
  Step step;

  static constexpr gp::TileShape shape() { return {1, 16}; }

  template <class Dst>
  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, const gp::Tile<int>& /*tile*/, const Dst& /*dst*/,
                             Shared& shared) const {
    step(block, block.y, shared);
  }
};

template <gp::Executor E, class Step>
void run(const E& executor, const Blocks<Step>& only) {
  gp::gridTiles(gp::constantPtr(0, only.count, 1), gp::functionPtr(Nowhere{}, 1, 1), AsTileBody<Step>{only.step},
                executor);
}

/// One launch for steps that do not depend on each other. A frame of one target takes as long as its launches in a row.
template <gp::Executor E, class First, class Second, class... Rest>
void run(const E& executor, const Blocks<First>& first, const Blocks<Second>& second, const Blocks<Rest>&... rest) {
  run(executor, blocks(first.count + second.count, Together<First, Second>{first, second.step}), rest...);
}

struct Plus {
  template <class T>
  GPUPRIM_HD T operator()(const T& a, const T& b) const {
    using namespace gp::vec_math;
    return a + b;
  }
};

/// A value and where it stands, for a search for the highest.
struct Ranked {
  float value;
  int index;
};

struct Higher {
  GPUPRIM_HD Ranked operator()(Ranked a, Ranked b) const {
    return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
  }
};

/// The top of the parabola through three values at -1, 0 and 1.
struct Vertex {
  float offset;
  float gain;

  /// Stays at 0 unless the values curve downwards, and between the outer samples.
  GPUPRIM_HD static Vertex through(float before, float middle, float after) {
    const float slope = (after - before) / 2;
    const float curvature = before - 2 * middle + after;
    const float offset = curvature < -1e-6F ? clamped(-slope / curvature, -1.F, 1.F) : 0;
    return {offset, offset * (slope + curvature * offset / 2)};
  }
};

}  // namespace kcf::detail
