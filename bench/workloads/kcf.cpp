// A frame that is on the GPU already, to the targets' boxes, with their models updated.
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <memory>
#include <optional>

#include "harness/workload.hpp"
#include "kcf/tracker.hpp"

namespace bench {
namespace {

/// Random squares of three sizes, so that there is something to hold for targets of any size. The frames differ by a
/// small shift: on unrelated noise, the boxes would wander off to other sizes.
struct Patchwork {
  int shiftX;
  int shiftY;

  GPUPRIM_HD uchar3 operator()(int /*item*/, int y, int x) const {
    unsigned bytes = 0;
    for (int side = 5; side < 50; side *= 3) {
      auto bits = static_cast<unsigned>(((y + shiftY) / side * 4096 + (x + shiftX) / side) * side);
      for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 15) * 0x2C9277B5U + 1;
      bytes += bits >> 8 & 0x3F3F3F;
    }
    return {static_cast<gpuprim::uchar>(bytes), static_cast<gpuprim::uchar>(bytes >> 8),
            static_cast<gpuprim::uchar>(bytes >> 16)};
  }
};

/// Each side steps through 20 to 200 pixels at a pace of its own, and the boxes lie on a grid of 16 x 16.
kcf::Box boxOf(int index, int height, int width) {
  const int boxWidth = 20 + (index * 67 + 80) % 181;
  const int boxHeight = 20 + (index * 113 + 80) % 181;
  const int x = (width - boxWidth) * ((index + 8) % 16) / 15;
  const int y = (height - boxHeight) * ((index / 16 + 8) % 16) / 15;
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(boxWidth), static_cast<float>(boxHeight)};
}

Workload tracking(const char* id, int height, int width, int targets) {
  // Made by the first call, which is not timed, so that runs of other rows do not pay for it.
  const auto tracker = std::make_shared<std::optional<kcf::Tracker<gpuprim::Device>>>();
  const auto call = [=](const Slot& slot) {
    const auto frame = slot.input<uchar3>(height, width);
    if (!*tracker) {
      tracker->emplace(height, width, targets, kcf::Settings{}, gpuprim::Device{slot.stream});
      (*tracker)->setFrame(frame);
      for (int i = 0; i < targets; ++i) (*tracker)->add(boxOf(i, height, width));
    }
    (*tracker)->enqueue(frame, {slot.stream});
  };
  const auto draw = [=](std::byte* frame, int index, cudaStream_t stream) {
    gridCopy(gpuprim::functionPtr(Patchwork{index % 3, index % 2}, height, width),
             gpuprim::PtrStepSz(height, width, reinterpret_cast<uchar3*>(frame)), stream);
  };
  // The cost of a crop grows with its area, so the boxes must still cover what they did at the start.
  const auto verify = [=]() -> std::optional<std::string> {
    float growth = 0;
    int lost = 0;
    for (int i = 0; i < targets; ++i) {
      const kcf::Target target = (*tracker)->target(i);
      growth += target.box.width / boxOf(i, height, width).width / static_cast<float>(targets);
      lost += target.lost ? 1 : 0;
    }
    if (lost == 0 && std::abs(growth - 1) < 0.1F) return std::nullopt;
    return std::to_string(lost) + " targets were lost, and sizes changed by a factor of " + std::to_string(growth);
  };
  const std::size_t bytes = static_cast<std::size_t>(height * width) * sizeof(uchar3);
  return {id, Numbers::bytes, bytes, Numbers::bytes, 0, call, {}, draw, verify};
}

}  // namespace

std::vector<Workload> kcfWorkloads() {
  return {tracking("kcf_one_target", 480, 640, 1), tracking("kcf_256_targets", 1080, 1920, 256)};
}

}  // namespace bench
