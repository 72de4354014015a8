// gpuprim tuning header, format 1. Name it in GPUPRIM_TUNING_HEADER.
// Written by search_test.cpp
#pragma once

namespace gpuprim {
struct Nearest;
struct Linear;
struct Cubic;
struct Area;
}  // namespace gpuprim

template <>
struct gpuprim::TransposeTuning<float> {
  static constexpr int tile_dim = 16, block_dim_y = 4;
};

template <>
struct gpuprim::ResizeTuning<uchar3, gpuprim::Area> {
  static constexpr int threads = 64, tile_rows = 5;
};
