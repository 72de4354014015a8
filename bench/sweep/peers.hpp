// NPP's forms of the sweep's calls.
#pragma once

#include <nppi_data_exchange_and_initialization.h>
#include <nppi_filtering_functions.h>
#include <nppi_geometry_transforms.h>
#include <nppi_morphological_operations.h>

#include "harness/npp.hpp"

namespace bench {

/// NPP has none of them for halves.
template <class T>
struct Npp {};

#define BENCH_NPP_FOR(Pixel, suffix, filter)                                 \
  template <>                                                                \
  struct Npp<Pixel> {                                                        \
    static constexpr auto transpose = nppiTranspose_##suffix##R_Ctx;         \
    static constexpr auto mirror = nppiMirror_##suffix##R_Ctx;               \
    static constexpr auto row = nppiFilterRowBorder##filter##R_Ctx;          \
    static constexpr auto column = nppiFilterColumnBorder##filter##R_Ctx;    \
    static constexpr auto plane = nppiFilterBorder##filter##R_Ctx;           \
    static constexpr auto erode = nppiErode3x3Border_##suffix##R_Ctx;        \
    static constexpr auto resize = nppiResizeSqrPixel_##suffix##R_Ctx;       \
    static constexpr auto affine = nppiWarpAffine_##suffix##R_Ctx;           \
    static constexpr auto perspective = nppiWarpPerspective_##suffix##R_Ctx; \
  }

BENCH_NPP_FOR(gpuprim::uchar, 8u_C1, 32f_8u_C1);
BENCH_NPP_FOR(uchar3, 8u_C3, 32f_8u_C3);
BENCH_NPP_FOR(uchar4, 8u_C4, 32f_8u_C4);
BENCH_NPP_FOR(unsigned short, 16u_C1, 32f_16u_C1);
BENCH_NPP_FOR(float, 32f_C1, _32f_C1);

template <class T>
concept NppPixel = requires { Npp<T>::row; };

/// The arguments that NPP's functions take for one call on packed images of T.
template <NppPixel T>
struct NppCall : Npp<T> {
  using Channel = gpuprim::ChannelOf<T>;

  const Channel* in;
  Channel* out;
  Channel* scratch;
  NppiSize size;
  NppiRect whole;
  NppStreamContext context;

  NppCall(const Slot& slot, int rowCount, int colCount)
      : in(slot.input<Channel>().data),
        out(slot.output<Channel>().data),
        scratch(reinterpret_cast<Channel*>(slot.scratch)),
        size{colCount, rowCount},
        whole{0, 0, colCount, rowCount},
        context(nppContext(slot)) {}

  static int stepOf(int colCount) { return colCount * int{sizeof(T)}; }
  int step() const { return stepOf(size.width); }

  template <class Function, class... Arguments>
  void bordered(Function function, const Channel* from, Channel* to, Arguments... arguments) const {
    checkNpp(function(from, step(), size, {0, 0}, to, step(), size, arguments..., NPP_BORDER_REPLICATE, context));
  }

  template <class Function, class Matrix>
  void warp(Function function, const Matrix& forward) const {
    checkNpp(function(in, size, step(), whole, out, step(), whole, forward.m, NPPI_INTER_LINEAR, context));
  }
};

}  // namespace bench
