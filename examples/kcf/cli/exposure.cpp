#include "kcf/cli/exposure.hpp"

#include <algorithm>
#include <utility>

#include "common/levels.hpp"

namespace kcf::cli {
namespace {

/// Dead and hot pixels must not set the levels.
constexpr double outliers = 0.005;

/// The box, and half its size on each side.
gpuprim::Rect surroundings(const Box& box) {
  const auto whole = [](float value) { return static_cast<int>(std::clamp(value, -1e9F, 1e9F)); };
  return {whole(box.x - box.width / 2), whole(box.y - box.height / 2), whole(2 * box.width + 1),
          whole(2 * box.height + 1)};
}

}  // namespace

examples::Image Exposure::toBgr(examples::Image frame, const std::vector<Target>& targets) {
  if (frame.bits == 8) return converted(std::move(frame), 3, 8);
  std::vector<gpuprim::Rect> regions;
  regions.reserve(targets.size());
  for (const Target& target : targets) regions.push_back(surroundings(target.box));
  const examples::Levels used = usedLevels(frame, regions, outliers);
  const examples::Levels fresh = levelsToShow(used, 2);
  const bool serves = levels_ && levels_->black <= used.black && used.white <= levels_->white &&
                      levels_->white - levels_->black <= 8 * (fresh.white - fresh.black);
  if (!serves) levels_ = fresh;
  return converted(std::move(frame), 3, 8, *levels_);
}

}  // namespace kcf::cli
