#pragma once

#include <gpuprim/block/tile.hpp>
#include <gpuprim/block/window.hpp>
#include <gpuprim/grid/detail/words.hpp>

namespace gpuprim {

/// How the strength of an edge follows from its gradient: `|dx| + |dy|`, or the length.
enum class GradientNorm { l1, l2 };

namespace detail {

/// Marks the ridges of the gradient's magnitude above a low and a high threshold. A thread walks down a strip that is
/// one byte of bits wide. All values are whole numbers that floats hold exactly.
template <Bordered Src>
struct RidgeTile {
  static constexpr int length = 8;
  static constexpr int strip_rows = 16;
  static constexpr int lanes = 32;
  static constexpr int threads = 128;
  static constexpr int tile_rows = threads / lanes * strip_rows;
  static constexpr int tile_cols = lanes * length;
  using Shared = TileStorage<uchar, tile_rows, tile_cols, 2>;

  Src src;
  BitImages weak;
  BitImages strong;
  GradientNorm norm;
  /// For the L2 norm, these and the magnitudes are squares.
  float low;
  float high;

  TileGrid grid() const { return {divideUp(weak.cols, tile_cols), divideUp(weak.rows, tile_rows), countOf(src)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const Tile<uchar> tile = stageTile(block, shared, src);
    block.phase([&](int thread) {
      const int top = thread / lanes * strip_rows;
      const int x = thread % lanes * length;
      if (top >= tile.rows || x >= alignUp(tile.cols, word_bits)) return;
      const int inImage = clamp(tile.cols - x, 0, length);
      RowWindow<Pixels, 3> pixels;
      RowWindow<Gradients, 3> gradients;
      GPUPRIM_UNROLL
      for (int y = top - 2; y < top + 2; ++y) advance(tile, y, x, pixels, gradients);
      GPUPRIM_UNROLL_BY(2)
      for (int y = top; y < lesser(top + strip_rows, tile.rows); ++y) {
        advance(tile, y + 2, x, pixels, gradients);
        unsigned weakBits = 0;
        unsigned strongBits = 0;
        GPUPRIM_UNROLL
        for (int i = 0; i < length; ++i) {
          weakBits |= gradients[1].magnitude[i] > barAt(gradients, i) ? 1U << i : 0;
          strongBits |= gradients[1].magnitude[i] > high ? 1U << i : 0;
        }
        weakBits &= (1U << inImage) - 1;
        const int word = (tile.top + y) * weak.perRow.divisor();
        weak.storePiece<length>(block.item, word, tile.left + x, weakBits);
        strong.storePiece<length>(block.item, word, tile.left + x, weakBits & strongBits);
      }
    });
  }

 private:
  using Pixels = Line<float, length, 2>;

  struct Gradients {
    Line<float, length, 1> dx;
    Line<float, length, 1> dy;
    Line<float, length, 1> magnitude;
  };

  /// Takes in row `y` of the tile, which completes the gradients of the row above. Outside the image they are 0.
  GPUPRIM_HD void advance(const Tile<uchar>& tile, int y, int x, RowWindow<Pixels, 3>& pixels,
                          RowWindow<Gradients, 3>& gradients) const {
    pixels.push(readLine<float, length, 2>(tile, y, x));
    const auto smoothed = [&](int i) { return pixels[0][i] + 2 * pixels[1][i] + pixels[2][i]; };
    const auto rise = [&](int i) { return pixels[2][i] - pixels[0][i]; };
    const int first = tile.left + x == 0 ? 0 : -1;
    const int end = inRange(tile.top + y - 1, weak.rows) ? weak.cols - tile.left - x : -1;
    Gradients row;
    GPUPRIM_UNROLL
    for (int i = -1; i <= length; ++i) {
      const float dx = row.dx[i] = smoothed(i + 1) - smoothed(i - 1);
      const float dy = row.dy[i] = rise(i - 1) + 2 * rise(i) + rise(i + 1);
      row.magnitude[i] = norm == GradientNorm::l2 ? dx * dx + dy * dy : std::fabs(dx) + std::fabs(dy);
    }
    if (first == 0 || end <= length) {
      GPUPRIM_UNROLL
      for (int i = -1; i <= length; ++i) row.magnitude[i] = i >= first && i < end ? row.magnitude[i] : 0;
    }
    gradients.push(row);
  }

  /// What a pixel of the middle row must exceed to be a ridge. As in OpenCV, it may equal the one to its right or
  /// below.
  GPUPRIM_HD float barAt(const RowWindow<Gradients, 3>& rows, int i) const {
    constexpr float flat_slope = 13573 * 0x1p-15F;  // tan 22.5 degrees, to OpenCV's 15 bits
    const float dx = rows[1].dx[i];
    const float dy = rows[1].dy[i];
    const float past = std::fabs(dy) - flat_slope * std::fabs(dx);
    const bool flat = past < 0;
    const bool steep = past > 2 * std::fabs(dx);
    const bool falling = dx * dy >= 0;
    const auto at = [&](int row, int across) { return rows[row].magnitude[i + across]; };
    const float diagonal = falling ? std::fmax(at(0, -1), at(2, 1)) : std::fmax(at(0, 1), at(2, -1));
    const float straight = std::fmax(flat ? at(1, -1) : at(0, 0), (flat ? at(1, 1) : at(2, 0)) - 1);
    return std::fmax(flat || steep ? straight : diagonal, low);
  }
};

}  // namespace detail
}  // namespace gpuprim
