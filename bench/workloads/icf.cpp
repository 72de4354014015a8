// A BGR frame that is on the GPU already, to its ten integral channels.
#include <concepts>
#include <memory>
#include <optional>

#include "harness/workload.hpp"
#include "icf/fused.hpp"
#include "icf/stepwise.hpp"

namespace bench {
namespace {

template <std::invocable<icf::Frames, icf::Tables, gpuprim::Device> Version>
Call callOf(const icf::Layout& layout) {
  // Made by the first call, which is not timed, so that runs of other rows do not pay for it.
  const auto version = std::make_shared<std::optional<Version>>();
  return [=](const Slot& slot) {
    if (!*version) version->emplace(layout);
    const auto stacked = slot.output<int>(layout.channels() * (layout.cellRows() + 1), layout.cellCols() + 1);
    (**version)(splitRows(slot.input<uchar3>(layout.rows, layout.cols), 1), splitRows(stacked, layout.channels()),
                gpuprim::Device{slot.stream});
  };
}

Workload channels(const char* id, const icf::Layout& layout) {
  const int sums = layout.channels() * (layout.cellRows() + 1) * (layout.cellCols() + 1);
  return {id,
          Numbers::bytes,
          static_cast<std::size_t>(layout.rows * layout.cols) * sizeof(uchar3),
          Numbers::bytes,
          static_cast<std::size_t>(sums) * sizeof(int),
          callOf<icf::Fused<gpuprim::Device>>(layout),
          {{"one launch per step", callOf<icf::Stepwise<gpuprim::Device>>(layout)}}};
}

}  // namespace

std::vector<Workload> icfWorkloads() {
  return {channels("icf_640x480", {.rows = 480, .cols = 640}), channels("icf_1920x1080", {.rows = 1080, .cols = 1920})};
}

}  // namespace bench
