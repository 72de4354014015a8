// Tells a cut from a pan or a change of light. A target is unlikely to be in another scene, however well something
// there answers its filter.
#pragma once

#include "features.hpp"

namespace kcf::detail {

/// A frame at a glance.
struct Scene {
  static constexpr int side = 8;
  static constexpr int length = side * side;

  /// Its brightness, with a mean of 0 and a norm of 1, so that the light does not matter.
  float pattern[length];
  /// Its mean blue, green and red, and its contrast, which a pan changes little.
  float4 tone;
};

struct SceneMemory {
  Scene previous;
  Scene lastSeen;
};

/// The new frame, and how it compares with the two that a target remembers.
struct Glance {
  Scene now;
  float likePrevious;
  float likeLastSeen;

  /// Whether this is another scene than the one in which the target was last seen, given what the last frame was.
  GPUPRIM_HD bool isElsewhere(bool wasElsewhere, const SceneMemory& memory) const {
    constexpr float related = 0.6F;
    constexpr float same = 0.85F;
    constexpr float near_in_levels = 12;
    if (likePrevious >= related) return wasElsewhere && likeLastSeen < same;
    // A cut. If it leads back, the camera may have moved meanwhile.
    const float4 old = memory.lastSeen.tone;
    const float apart = std::fmax(std::fmax(std::fabs(now.tone.x - old.x), std::fabs(now.tone.y - old.y)),
                                  std::fmax(std::fabs(now.tone.z - old.z), std::fabs(now.tone.w - old.w)));
    return likeLastSeen < related && !(wasElsewhere && apart < near_in_levels);
  }

  GPUPRIM_HD void copyTo(Scene& scene, int thread) const {
    if (thread < Scene::length) scene.pattern[thread] = now.pattern[thread];
    if (thread == 0) scene.tone = now.tone;
  }
};

struct TakeGlance {
  static constexpr int threads = tile_threads;
  static constexpr int length = Scene::length;
  using Shared = gp::CollectStorage<float4, threads>;

  Pyramid pyramid;
  const SceneMemory* memories;
  Glance* glances;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int target, Shared& shared) const {
    const SceneMemory& memory = memories[target];
    Glance& glance = glances[target];
    gp::PerThread<float, threads> brightness;
    gp::PerThread<float4, threads> sums;
    gp::PerThread<float4, threads> products;
    block.phase([&](int thread) {
      sums[thread] = products[thread] = {};
      if (thread >= length) return;
      products[thread] = {memory.previous.pattern[thread], memory.lastSeen.pattern[thread], 0, 0};
      sums[thread] = meanOfPart(thread / Scene::side, thread % Scene::side);
      brightness[thread] = sums[thread].y;
    });
    gp::reduceBlock(block, shared, sums, Plus{}, [&](int thread, float4 sum) {
      if (thread >= length) return;
      if (thread == 0) glance.now.tone = {sum.x / length, sum.y / length, sum.z / length, 0};
      const float own = brightness[thread] -= sum.y / length;
      products[thread] = {own * products[thread].x, own * products[thread].y, own * own, 0};
    });
    gp::reduceBlock(block, shared, products, Plus{}, [&](int thread, float4 sum) {
      const float scale = inverseRoot(sum.z + 1e-3F);
      if (thread < length) glance.now.pattern[thread] = brightness[thread] * scale;
      if (thread > 0) return;
      glance.now.tone.w = std::sqrt(sum.z / length);
      glance.likePrevious = sum.x * scale;
      glance.likeLastSeen = sum.y * scale;
    });
  }

 private:
  GPUPRIM_HD float4 meanOfPart(int y, int x) const {
    constexpr int samples = 4;
    constexpr int side = Scene::side * samples;
    const gp::CropBox frame{0, 0, pyramid.width(), pyramid.height()};
    const Level level = pyramid[Pyramid::levelFor(frame, side)];
    const auto colors = gp::loadAll<samples * samples>([&](int i) {
      return level.nearestColor({(real(x * samples + i % samples) + 0.5F) * frame.width / side,
                                 (real(y * samples + i / samples) + 0.5F) * frame.height / side});
    });
    using namespace gp::vec_math;
    float4 sum{};
    GPUPRIM_UNROLL
    for (int i = 0; i < samples * samples; ++i) sum += gp::saturate_cast<float4>(colors[i]);
    return sum * (1.F / (samples * samples));
  }
};

}  // namespace kcf::detail
