#include <nppi_color_conversion.h>
#include <nppi_filtering_functions.h>
#include <nppi_threshold_and_compare_operations.h>

#include <algorithm>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/threshold.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>

#include "harness/npp.hpp"

namespace bench {
namespace {

using gpuprim::brdReplicate;
using gpuprim::uchar;

/// A ramp that sums to 1: not symmetric, so no implementation can fold it.
struct Ramp {
  int count;
  std::vector<float> values;
  const float* onDevice = nullptr;
  /// For those of NPP's filters that convolve.
  const float* reversedOnDevice = nullptr;

  explicit Ramp(int tapCount) : count(tapCount) {
    for (int k = 1; k <= count; ++k) values.push_back(static_cast<float>(2.0 * k / (count * (count + 1))));
    onDevice = keepOnDevice(values);
    reversedOnDevice = keepOnDevice({values.rbegin(), values.rend()});
  }

  template <std::size_t N>
  std::array<float, N> part(std::size_t index = 0) const {
    std::array<float, N> fixed{};
    std::copy_n(&values[index * N], N, fixed.begin());
    return fixed;
  }
};

template <class T>
struct NppFilters;

template <>
struct NppFilters<float> {
  static constexpr auto row = nppiFilterRowBorder_32f_C1R_Ctx;
  static constexpr auto column = nppiFilterColumnBorder_32f_C1R_Ctx;
  static constexpr auto separable = nppiFilterGaussAdvancedBorder_32f_C1R_Ctx;
  static constexpr double tolerance = 1e-5;
};

// NPP rounds to 8 bits after each pass.
template <>
struct NppFilters<uchar> {
  static constexpr auto row = nppiFilterRowBorder32f_8u_C1R_Ctx;
  static constexpr auto column = nppiFilterColumnBorder32f_8u_C1R_Ctx;
  static constexpr auto separable = nppiFilterGaussAdvancedBorder_8u_C1R_Ctx;
  static constexpr double tolerance = 2;
};

template <>
struct NppFilters<uchar3> {
  static constexpr auto row = nppiFilterRowBorder32f_8u_C3R_Ctx;
  static constexpr auto column = nppiFilterColumnBorder32f_8u_C3R_Ctx;
  static constexpr auto separable = nppiFilterGaussAdvancedBorder_8u_C3R_Ctx;
  static constexpr double tolerance = 2;
};

template <>
struct NppFilters<uchar4> {
  static constexpr auto row = nppiFilterRowBorder32f_8u_C4R_Ctx;
  static constexpr auto column = nppiFilterColumnBorder32f_8u_C4R_Ctx;
  static constexpr auto separable = nppiFilterGaussAdvancedBorder_8u_C4R_Ctx;
  static constexpr double tolerance = 2;
};

/// A filter from one image to another. It may use the first image of the scratch memory.
using NppFilter = std::function<void(const Slot&, const std::byte* from, std::byte* to)>;

/// NPP's two ways to run a separable filter.
template <class T>
std::vector<std::pair<std::string, NppFilter>> nppSeparable(const Ramp& taps) {
  using Npp = NppFilters<T>;
  const auto twoCalls = [=](const Slot& slot, const std::byte* from, std::byte* to) {
    nppBordered<T>(Npp::row, slot, from, slot.scratch, taps.reversedOnDevice, taps.count, taps.count / 2);
    nppBordered<T>(Npp::column, slot, slot.scratch, to, taps.reversedOnDevice, taps.count, taps.count / 2);
  };
  const auto oneCall = [=](const Slot& slot, const std::byte* from, std::byte* to) {
    nppBordered<T>(Npp::separable, slot, from, to, taps.count, taps.onDevice);
  };
  // For five 8-bit taps, GaussAdvanced gives a wrong result with these asymmetric ones.
  if (std::same_as<T, uchar> && taps.count == 5) return {{"NPP row+column", twoCalls}};
  return {{"NPP row+column", twoCalls}, {"NPP GaussAdvanced", oneCall}};
}

template <class T, class TapForm>
Workload separable(const std::string& id, const Ramp& ramp, const TapForm& taps) {
  std::vector<Peer> peers;
  for (const auto& way : nppSeparable<T>(ramp)) {
    peers.push_back(
        {way.first, [way](const Slot& slot) { way.second(slot, slot.in, slot.out); }, NppFilters<T>::tolerance});
  }
  const auto ours = [=](const Slot& slot) {
    gridSeparableFilter(brdReplicate(slot.input<T>()), slot.output<T>(), taps, taps, slot.executor());
  };
  return imageWorkload<T>(id, ours, peers);
}

template <class T, int Count>
Workload separable(const std::string& type) {
  const Ramp ramp(Count);
  return separable<T>("separable_" + type + "_k" + std::to_string(Count), ramp, ramp.part<Count>());
}

template <class T>
Workload separableDynamic(const std::string& type, int count) {
  const Ramp ramp(count);
  return separable<T>("separable_" + type + "_k" + std::to_string(count) + "_dynamic", ramp, ramp.values);
}

template <int Count>
Workload separableInHalves() {
  const Ramp ramp(Count);
  return separable<uchar>("separable_u8_k" + std::to_string(Count) + "_half", ramp,
                          gpuprim::halfTaps(ramp.part<Count>()));
}

/// Five taps on `count` packed BGR images.
Workload separableOfShape(const char* id, int count, int height, int width) {
  const auto ours = [=, taps = Ramp(5).part<5>()](const Slot& slot) {
    gridSeparableFilter(brdReplicate(splitRows(slot.input<uchar3>(count * height, width), count)),
                        splitRows(slot.output<uchar3>(count * height, width), count), taps, taps, slot.stream);
  };
  const std::size_t bytes = sizeof(uchar3) * static_cast<std::size_t>(count * height * width);
  return {id, Numbers::bytes, bytes, Numbers::bytes, bytes, ours, {}};
}

Workload filter2DDynamic() {
  constexpr int side = 15;
  const Ramp ramp(side * side);
  const auto ours = [taps = gpuprim::Taps2D{ramp.values, side, side}](const Slot& slot) {
    gridFilter2D(brdReplicate(slot.input<uchar>()), slot.output<uchar>(), taps, slot.stream);
  };
  const auto npp = [=](const Slot& slot) {
    nppBordered<uchar>(nppiFilterBorder32f_8u_C1R_Ctx, slot, slot.in, slot.out, ramp.reversedOnDevice,
                       NppiSize{side, side}, NppiPoint{side / 2, side / 2});
  };
  return imageWorkload<uchar>("filter2d_u8_k15_dynamic", ours, {{"NPP", npp, 1}});
}

template <int Side>
Workload filter2D() {
  const Ramp ramp(Side * Side);
  std::array<std::array<float, Side>, Side> taps{};
  for (std::size_t i = 0; i < taps.size(); ++i) taps[i] = ramp.part<Side>(i);
  const auto ours = [=](const Slot& slot) {
    gridFilter2D(brdReplicate(slot.input<float>()), slot.output<float>(), taps, slot.stream);
  };
  const auto npp = [=](const Slot& slot) {
    nppBordered<float>(nppiFilterBorder_32f_C1R_Ctx, slot, slot.in, slot.out, ramp.reversedOnDevice,
                       NppiSize{Side, Side}, NppiPoint{Side / 2, Side / 2});
  };
  return imageWorkload<float>("filter2d_f32_k" + std::to_string(Side), ours,
                              {{"NPP", npp, NppFilters<float>::tolerance}});
}

template <class NppFunction>
Workload line(const char* id, const Ramp& ramp, Call ours, NppFunction function) {
  const auto npp = [=](const Slot& slot) {
    nppBordered<float>(function, slot, slot.in, slot.out, ramp.reversedOnDevice, ramp.count, ramp.count / 2);
  };
  return imageWorkload<float>(id, std::move(ours), {{"NPP", npp, NppFilters<float>::tolerance}});
}

void nppGray(const Slot& slot, std::byte* to) {
  const float bgrWeights[] = {0.114F, 0.587F, 0.299F};
  checkNpp(nppiColorToGray_8u_C3C1R_Ctx(slot.input<uchar>().data, 3 * cols, reinterpret_cast<uchar*>(to), cols,
                                        npp_size, bgrWeights, nppContext(slot)));
}

Workload gray() {
  const auto ours = [](const Slot& slot) {
    gridTransform(slot.input<uchar3>(), slot.output<uchar>(), gpuprim::BgrToGray{}, slot.stream);
  };
  return imageWorkload<uchar3, uchar>("gray_u8x3", ours,
                                      {{"NPP", [](const Slot& slot) { nppGray(slot, slot.out); }, 1}});
}

Workload hsv() {
  const auto ours = [](const Slot& slot) {
    gridTransform(slot.input<uchar3>(), slot.output<uchar3>(), gpuprim::RgbToHsv{}, slot.stream);
  };
  const auto npp = [](const Slot& slot) {
    checkNpp(nppiRGBToHSV_8u_C3R_Ctx(slot.input<uchar>().data, 3 * cols, slot.output<uchar>().data, 3 * cols, npp_size,
                                     nppContext(slot)));
  };
  // NPP's hues run to 255, and ours to 180, so only the other two channels are compared.
  return imageWorkload<uchar3>("hsv_u8x3", ours, {{"NPP", npp, 1, 1.001 / 3}});
}

Workload grayBlurThreshold() {
  constexpr uchar level = 128;
  const Ramp ramp(5);
  const auto ours = [taps = ramp.part<5>()](const Slot& slot) {
    gridSeparableFilter(brdReplicate(transformPtr(slot.input<uchar3>(), gpuprim::BgrToGray{})),
                        onStore(slot.output<uchar>(), gpuprim::Threshold{128}), taps, taps, slot.stream);
  };
  std::vector<Peer> peers;
  for (const auto& blur : nppSeparable<uchar>(ramp)) {
    const auto chain = [blur](const Slot& slot) {
      std::byte* grey = slot.scratch + pixels;
      std::byte* blurred = grey + pixels;
      nppGray(slot, grey);
      blur.second(slot, grey, blurred);
      checkNpp(nppiCompareC_8u_C1R_Ctx(reinterpret_cast<uchar*>(blurred), cols, level, slot.output<uchar>().data, cols,
                                       npp_size, NPP_CMP_GREATER, nppContext(slot)));
    };
    // Blurred noise crowds around the level, so NPP's roundings flip a few pixels in a hundred.
    peers.push_back({blur.first + " chain", chain, 0, 0.06});
  }
  return imageWorkload<uchar3, uchar>("fused_gray_blur_threshold", ours, peers);
}

}  // namespace

std::vector<Workload> filterWorkloads() {
  const Ramp nine(9);
  const Ramp thirteen(13);
  const auto taps = nine.part<9>();
  const auto row = [=](const Slot& slot) {
    gridRowFilter(brdReplicate(slot.input<float>()), slot.output<float>(), taps, slot.stream);
  };
  const auto column = [=](const Slot& slot) {
    gridColumnFilter(brdReplicate(slot.input<float>()), slot.output<float>(), taps, slot.stream);
  };
  return {
      line("row_f32_k9", nine, row, NppFilters<float>::row),
      line("column_f32_k9", nine, column, NppFilters<float>::column),
      separable<float, 5>("f32"),
      separable<float, 9>("f32"),
      separable<float>("separable_f32_k9_device_taps", nine, gpuprim::deviceTaps(nine.onDevice, nine.count)),
      separable<float, 15>("f32"),
      separable<float, 31>("f32"),
      separableDynamic<float>("f32", 31),
      separableDynamic<float>("f32", 101),
      separable<uchar, 5>("u8"),
      separable<uchar, 9>("u8"),
      separable<uchar, 15>("u8"),
      separable<uchar, 31>("u8"),
      separableDynamic<uchar>("u8", 13),
      separableDynamic<uchar>("u8", 63),
      separableInHalves<15>(),
      separableInHalves<31>(),
      separable<uchar3, 9>("u8x3"),
      separable<uchar3, 31>("u8x3"),
      separableDynamic<uchar3>("u8x3", 13),
      separable<uchar3>("separable_u8x3_k13_half", thirteen, gpuprim::halfTaps(thirteen.values)),
      separable<uchar4, 7>("u8x4"),
      separableOfShape("separable_u8x3_k5_wxga", 1, 768, 1366),
      separableOfShape("separable_u8x3_k5_tiny", 4096, 32, 32),
      separableOfShape("separable_u8x3_k5_8x8", 65536, 8, 8),
      filter2DDynamic(),
      filter2D<3>(),
      filter2D<5>(),
      filter2D<7>(),
      gray(),
      hsv(),
      grayBlurThreshold(),
  };
}

}  // namespace bench
