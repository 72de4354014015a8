// A warp's matrix multiply-add: 16x16 halves times 16x8 halves, added to 16x8 floats.
#pragma once

#include <gpuprim/block/warp.hpp>
#include <gpuprim/util/array.hpp>

namespace gpuprim {

// The lanes hold a matrix between them. Below, `group` is `lane / 4`, and `pair` is `lane % 4 * 2`.

/// Word `i` holds two halves of row `group + i % 2 * 8`, from column `pair + i / 2 * 8`.
struct LeftFactor {
  unsigned words[4];
};

/// Word `i` holds two halves of column `group`, from row `pair + i * 8`.
struct RightFactor {
  unsigned words[2];
};

/// Value `i` is at row `group + i / 2 * 8` and column `pair + i % 2`.
struct MatrixSum {
  float values[4];
};

/// Rounds two floats to halves, the first in the low bits.
GPUPRIM_HD unsigned packHalves(float first, float second) {
  const __half2_raw halves = __floats2half2_rn(first, second);
  return __builtin_bit_cast(unsigned, halves);
}

GPUPRIM_HD float2 unpackHalves(unsigned word) { return __half22float2(__builtin_bit_cast(__half2_raw, word)); }

/// `sum += left * right`. Products are exact. The GPU rounds their sum towards zero, and the host to nearest. With a
/// Depth of 8, only so many columns of `left` and rows of `right` count: the first half of their words.
template <int Depth = 16>
  requires(Depth == 8 || Depth == 16)
GPUPRIM_HD void multiplyAdd(const Warp& /*warp*/, PerLane<MatrixSum>& sum, const PerLane<LeftFactor>& left,
                            const PerLane<RightFactor>& right) {
#if defined(__CUDA_ARCH__)
  float* c = sum[0].values;
  const unsigned* a = left[0].words;
  const unsigned* b = right[0].words;
  if constexpr (Depth == 16 && __CUDA_ARCH__ >= 800) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  } else {
    GPUPRIM_UNROLL
    for (int i = 0; i < Depth / 8; ++i) {
      asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                   : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                   : "r"(a[2 * i]), "r"(a[2 * i + 1]), "r"(b[i]));
    }
  }
#else
  float rows[16][16];
  float columns[8][16];
  for (int lane = 0; lane < warp_size; ++lane) {
    const auto unpackInto = [&](float* line, int from, unsigned word) {
      const float2 both = word == 0 ? float2{} : unpackHalves(word);
      line[from + lane % 4 * 2] = both.x;
      line[from + lane % 4 * 2 + 1] = both.y;
    };
    for (int i = 0; i < 4; ++i) unpackInto(rows[lane / 4 + i % 2 * 8], i / 2 * 8, left.values[lane].words[i]);
    for (int i = 0; i < 2; ++i) unpackInto(columns[lane / 4], i * 8, right.values[lane].words[i]);
  }
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int i = 0; i < 4; ++i) {
      const float* row = rows[lane / 4 + i / 2 * 8];
      const float* column = columns[lane % 4 * 2 + i % 2];
      double total = sum.values[lane].values[i];
      for (int k = 0; k < Depth; ++k) total += row[k] * column[k];
      sum.values[lane].values[i] = static_cast<float>(total);
    }
  }
#endif
}

}  // namespace gpuprim
