// A tuning header, as a user would write it.
#pragma once

template <>
struct gpuprim::TransposeTuning<float> {
  static constexpr int tile_dim = 8;
  static constexpr int block_dim_y = 2;
};
