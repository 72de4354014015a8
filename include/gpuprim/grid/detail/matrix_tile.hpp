// The filters of 8-bit pixels on the matrix units.
#pragma once

#include <gpuprim/grid/detail/banded.hpp>

namespace gpuprim::detail {

/// What both bodies do first: they lay out shared memory, and stage a tile with the tables of its taps.
template <int Parts, Readable Src, Images Dst>
class MatrixBody : public MatrixTiling<ValueOf<Src>, Parts> {
  using Tiling = MatrixTiling<ValueOf<Src>, Parts>;

 public:
  using Shared = SharedBytes;

  /// If not, the taps leave no room for pixels.
  bool fits() const { return tileRows_ > 0; }
  int sharedBytes() const { return sharedBytes_; }

  TileGrid grid() const {
    return {divideUp(int{dst_.cols}, Tiling::tile_cols), divideUp(int{dst_.rows}, tileRows_), countOf(dst_)};
  }

 protected:
  /// The start of shared memory. The tables follow, and then the staged pixels.
  struct alignas(widest_access) Header {
    std::byte rooms[Tiling::warps][greater(Tiling::template regroup_bytes<Dst>, widest_access)];
    int exponents[2];
  };

  struct Layout {
    int pitch;
    int entries;
    bool partsSideBySide;

    GPUPRIM_HD BandTable tables(Header& header) const {
      return {reinterpret_cast<Word<8>*>(&header + 1), partsSideBySide ? Parts : 1, partsSideBySide ? 1 : entries};
    }

    GPUPRIM_HD int stagedOffset() const {
      return alignUp(int{sizeof(Header)} + entries * int{sizeof(BandEntry<Parts>)}, sector_bytes);
    }
  };

  /// `waveBlocks` is how many blocks the GPU holds at once, if that is few.
  MatrixBody(const Src& src, const Dst& dst, Layout layout, int haloRows, int mostRows, int waveBlocks = 0)
      : src_(src), dst_(dst) {
    const int fitting = alignDown((max_shared_bytes - layout.stagedOffset()) / layout.pitch - haloRows, matrix_side);
    if (fitting <= 0) return;
    tileRows_ = Tiling::tileRowsFor(extentOf(dst), lesser(mostRows, fitting));
    // A second wave that is half empty costs more than taller tiles do.
    for (int rows = lesser(2 * mostRows, fitting); rows > tileRows_; rows -= matrix_side) {
      if (Tiling::tilesOf(extentOf(dst), rows - matrix_side) <= waveBlocks) continue;
      if (Tiling::tilesOf(extentOf(dst), rows) <= waveBlocks) tileRows_ = rows;
      break;
    }
    sharedBytes_ = layout.stagedOffset() + (tileRows_ + haloRows) * layout.pitch;
  }

  /// Fills the tables with `entryAt(i)`. Then calls `work(warp, inputs, rows, store)` for each strip that has results.
  /// `inputs` starts at the first that the strip's tables weigh, and `store(top, sums, scale)` takes 16 rows.
  template <class Y, class X, class EntryAt, class Work>
  GPUPRIM_HD void run(const ThreadBlock<Tiling::threads>& block, Header& header, Layout layout, const Y& y, const X& x,
                      const EntryAt& entryAt, const Work& work) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const int left = block.x * Tiling::tile_cols;
    const int top = block.y * tileRows_;
    const int cols = lesser(Tiling::tile_cols, dst.cols - left);
    const int rows = lesser(tileRows_, dst.rows - top);
    if (cols <= 0 || rows <= 0) return;

    // What lies past this area meets only taps of 0, and any byte is finite.
    const StagedArea area{left, top - y.anchor, cols, rows + y.count - 1, x.anchor, x.count - 1 - x.anchor};
    const auto staged =
        Tiling::Staging::tileFor(area, reinterpret_cast<std::byte*>(&header) + layout.stagedOffset(), layout.pitch);
    block.phase([&](int thread) {
      Tiling::Staging::template start<Tiling::threads>(src, area, staged, thread);
      GPUPRIM_NO_UNROLL
      for (int i = thread; i < layout.entries; i += Tiling::threads) {
        const BandEntry<Parts> entry = entryAt(i);
        GPUPRIM_UNROLL
        for (int part = 0; part < Parts; ++part) layout.tables(header)(i, part) = entry[part];
      }
      awaitCopies();
    });
    eachWarp(block, [&](const Warp& warp) {
      const int col = warp.index * Tiling::strip_cols;
      if (col >= cols) return;
      work(warp, staged.from(0, col - Tiling::leadOf(x.anchor)), rows, [&](int row, const auto& sums, float scale) {
        Tiling::store(warp, dst, top + row, left + col, sums, scale, header.rooms[warp.index]);
      });
    });
  }

 private:
  Src src_;
  Dst dst_;
  int sharedBytes_ = 0;
  int tileRows_ = 0;
};

/// A separable filter whose bands reach up to HaloAcross and HaloDown inputs past a square. The sums of the row pass
/// come out in the very lanes in which the column pass needs them, so they stay in registers.
template <int Parts, int HaloAcross, int HaloDown, Readable Src, Images Dst, class RowTaps, class ColumnTaps>
class SeparableMatrixTile : public MatrixBody<Parts, Src, Dst> {
  using Body = MatrixBody<Parts, Src, Dst>;
  using Tiling = MatrixTiling<ValueOf<Src>, Parts>;
  static constexpr int across = Tiling::stepsFor(HaloAcross);
  static constexpr int down = Tiling::stepsFor(HaloDown);

 public:
  /// Three blocks to a multiprocessor, for the bodies that need the most.
  static constexpr int registers =
      Parts == 2 && across > 2 && down > 2 && Tiling::channels == 1 && OnlyMemory<Src, Dst> ? 168 : 0;

  SeparableMatrixTile(const Src& src, const Dst& dst, const RowTaps& rowTaps, const ColumnTaps& columnTaps)
      : Body(src, dst, layout(), (down - 1) * matrix_side, most_squares * matrix_side,
             registers > 0 ? 3 * multiprocessors : 0),
        row_(rowTaps),
        column_(columnTaps) {}

  GPUPRIM_HD void operator()(const ThreadBlock<Tiling::threads>& block, SharedBytes& shared) const {
    auto& header = *reinterpret_cast<typename Body::Header*>(shared.data());
    const auto& x = row_.taps.x;
    const auto& y = column_.taps.y;
    const int rowExponent = row_.exponent(block, header.exponents[0]) + Tiling::tap_exponent;
    const int columnExponent = column_.exponent(block, header.exponents[1]) + Tiling::tap_exponent;
    const float scale = powerOfTwo(-rowExponent) * powerOfTwo(-columnExponent) * powerOfTwo(-Tiling::pixel_exponent);
    const auto entryAt = [&](int i) {
      const int skipped = matrix_side + Tiling::leadOf(x.anchor) - x.anchor;
      if (i < row_entries)
        return row_.template entryAt<Parts>(0, x.count, i - skipped, Tiling::apart_across, powerOfTwo(rowExponent));
      return column_.template entryAt<Parts>(0, y.count, i - row_entries - matrix_side, Tiling::apart_down,
                                             powerOfTwo(columnExponent));
    };
    this->run(block, header, layout(), y, x, entryAt,
              [&](const Warp& warp, const auto& inputs, int rows, const auto& store) {
                Bands bands;
                if constexpr (keeps_bands) bands = bandsOf(warp, layout().tables(header));
                // Whole turns of the ring are unrolled, which spares moving its rows.
                Array<Filtered, down> ring{};
                GPUPRIM_NO_UNROLL
                for (int first = (1 - down) * matrix_side;; first += unrolled * matrix_side) {
                  GPUPRIM_UNROLL
                  for (int i = 0; i < unrolled; ++i) {
                    const int top = first + i * matrix_side;
                    if (top >= rows) return;
                    if constexpr (!keeps_bands) bands = bandsOf(warp, layout().tables(header));
                    ring[i % down] = filterRows(warp, bands, inputs.from(top + (down - 1) * matrix_side, 0));
                    if (top >= 0) store(top, filterColumns(warp, bands, ring, i + 1), scale);
                  }
                }
              });
  }

 private:
  static constexpr int planes = Tiling::planes;
  static constexpr int row_entries = Tiling::tableSize(across);
  /// The inputs that the last step takes.
  static constexpr int last_across = HaloAcross % matrix_side == 0 ? matrix_side : matrix_side / 2;
  static constexpr int last_down = HaloDown % matrix_side == 0 ? matrix_side : matrix_side / 2;
  static_assert(last_across == matrix_side || Tiling::channels % 2 == 0, "half a step must load whole words");
  /// Or they are read again for each square, to leave their registers to the rows.
  static constexpr bool keeps_bands = Parts * planes * down <= 16;
  static constexpr int most_squares = down <= 2 ? (Tiling::channels == 1 ? 3 : 2) + Parts : down == 3 ? 6 : 9;
  static constexpr int unrolled = down == 3 && Tiling::channels == 1 ? 2 * down : down;

  GPUPRIM_HD static typename Body::Layout layout() {
    return {Tiling::pitchFor(across), row_entries + Tiling::tableSize(down), false};
  }

  struct Bands {
    Array<typename Tiling::Band, across> ofRow;
    Array<typename Tiling::Band, down> ofColumn;
  };

  /// 16 rows after the row pass. They are laid out as Sums, but in parts.
  using Filtered = Array<Array<PerLane<RightFactor>, Parts>, 2 * planes>;

  GPUPRIM_HD static Bands bandsOf(const Warp& warp, BandTable tables) {
    Bands bands;
    GPUPRIM_UNROLL
    for (int k = 0; k < across; ++k) {
      const BandTable table = tables.from(k * matrix_side);
      // NOLINTBEGIN(misc-redundant-expression): they differ for half a step
      bands.ofRow[k] = k < across - 1 ? Tiling::template bandAt<Tiling::apart_across>(warp, table)
                                      : Tiling::template bandAt<Tiling::apart_across, last_across>(warp, table);
      // NOLINTEND(misc-redundant-expression)
    }
    GPUPRIM_UNROLL
    for (int k = 0; k < down; ++k) {
      bands.ofColumn[k] = Tiling::template bandAt<Tiling::apart_down>(warp, tables.from(row_entries + k * matrix_side));
    }
    return bands;
  }

  template <int LastDepth>
  GPUPRIM_HD static void addStep(const Warp& warp, bool last, PerLane<MatrixSum>& sum, const PerLane<LeftFactor>& band,
                                 const PerLane<RightFactor>& inputs) {
    if (LastDepth < matrix_side && last) return multiplyAdd<LastDepth>(warp, sum, band, inputs);
    multiplyAdd(warp, sum, band, inputs);
  }

  // Both passes add the small parts first, since the GPU rounds each sum towards zero.

  GPUPRIM_HD static Filtered filterRows(const Warp& warp, const Bands& bands, const SharedTile<ValueOf<Src>>& inputs) {
    Filtered filtered;
    GPUPRIM_UNROLL
    for (int half = 0; half < 2; ++half) {
      Array<typename Tiling::Pixels, across + Tiling::squares - 1> pixels;
      GPUPRIM_UNROLL
      for (int k = 0; k < across + Tiling::squares - 1; ++k) {
        // NOLINTBEGIN(misc-redundant-expression): they differ for half a step
        pixels[k] = k < across - 1 ? Tiling::pixelsAt(warp, inputs, 8 * half, k * matrix_side)
                                   : Tiling::template pixelsAt<last_across>(warp, inputs, 8 * half, k * matrix_side);
        // NOLINTEND(misc-redundant-expression)
      }
      GPUPRIM_UNROLL
      for (int plane = 0; plane < planes; ++plane) {
        PerLane<MatrixSum> sum{};
        GPUPRIM_UNROLL
        for (int i = Parts * across - 1; i >= 0; --i) {
          addStep<last_across>(warp, i % across == across - 1, sum, bands.ofRow[i % across][i / across],
                               pixels[plane / Tiling::channels + i % across][plane % Tiling::channels]);
        }
        warp.lanes.each<warp_size>([&](int lane) {
          GPUPRIM_UNROLL
          for (int i = 0; i < 2; ++i) {
            const auto split = splitPair<Parts>(sum[lane].values[2 * i], sum[lane].values[2 * i + 1]);
            GPUPRIM_UNROLL
            for (int part = 0; part < Parts; ++part) filtered[2 * plane + i][part][lane].words[half] = split[part];
          }
        });
      }
    }
    return filtered;
  }

  GPUPRIM_HD static auto filterColumns(const Warp& warp, const Bands& bands, const Array<Filtered, down>& ring,
                                       int oldest) {
    typename Tiling::Sums sums{};
    // Term 0 is the product of the large parts. That of the small ones is left out.
    GPUPRIM_UNROLL
    for (int i = (2 * Parts - 1) * down - 1; i >= 0; --i) {
      const int term = i / down;
      GPUPRIM_UNROLL
      for (int j = 0; j < 2 * planes; ++j) {
        addStep<last_down>(warp, i % down == down - 1, sums[j / 2][j % 2], bands.ofColumn[i % down][term % 2],
                           ring[(oldest + i) % down][j][term / 2]);
      }
    }
    return sums;
  }

  ScaledTaps<RowTaps> row_;
  ScaledTaps<ColumnTaps> column_;
};

/// A row or a plane of taps: a banded product for each of its rows.
template <int Parts, Readable Src, Images Dst, class Taps>
class StencilMatrixTile : public MatrixBody<Parts, Src, Dst> {
  using Body = MatrixBody<Parts, Src, Dst>;
  using Tiling = MatrixTiling<ValueOf<Src>, Parts>;

 public:
  StencilMatrixTile(const Src& src, const Dst& dst, const Taps& taps)
      : Body(src, dst, layoutFor(taps), taps.y.count - 1, 3 * matrix_side), taps_(taps) {}

  GPUPRIM_HD void operator()(const ThreadBlock<Tiling::threads>& block, SharedBytes& shared) const {
    auto& header = *reinterpret_cast<typename Body::Header*>(shared.data());
    const auto& x = taps_.taps.x;
    const auto& y = taps_.taps.y;
    const int steps = Tiling::stepsFor(Tiling::haloAcross(x));
    const int size = Tiling::tableSize(steps);
    const int exponent = taps_.exponent(block, header.exponents[0]) + Tiling::tap_exponent;
    const auto entryAt = [&](int i) {
      const int row = divideSmall(i, size);
      const int skipped = row * size + matrix_side + Tiling::leadOf(x.anchor) - x.anchor;
      return taps_.template entryAt<Parts>(row * x.count, x.count, i - skipped, Tiling::apart_across,
                                           powerOfTwo(exponent));
    };
    this->run(block, header, layoutFor(taps_.taps), y, x, entryAt,
              [&](const Warp& warp, const auto& inputs, int rows, const auto& store) {
                GPUPRIM_NO_UNROLL
                for (int top = 0; top < rows; top += matrix_side) {
                  typename Tiling::Sums sums{};
                  GPUPRIM_NO_UNROLL
                  for (int k = 0; k < steps; ++k) {
                    GPUPRIM_UNROLL_BY(2)
                    for (int row = 0; row < y.count; ++row) {
                      addStep(warp, sums, layoutFor(taps_.taps).tables(header).from(row * size + k * matrix_side),
                              inputs.from(top + row, k * matrix_side));
                    }
                  }
                  store(top, sums, powerOfTwo(-exponent) * powerOfTwo(-Tiling::pixel_exponent));
                }
              });
  }

 private:
  GPUPRIM_HD static typename Body::Layout layoutFor(const Taps& taps) {
    const int steps = Tiling::stepsFor(Tiling::haloAcross(taps.x));
    return {Tiling::pitchFor(steps), taps.y.count * Tiling::tableSize(steps), true};
  }

  /// Here the pixels are the left factor, which leaves the sums in rows. Their pairs swap places, to meet the taps
  /// as those are stored.
  GPUPRIM_HD static void addStep(const Warp& warp, typename Tiling::Sums& sums, BandTable table,
                                 const SharedTile<ValueOf<Src>>& inputs) {
    const auto band = Tiling::template bandAt<Tiling::apart_across>(warp, table);
    GPUPRIM_UNROLL
    for (int square = 0; square < Tiling::squares; ++square) {
      const auto upper = Tiling::pixelsAt(warp, inputs, 0, square * matrix_side);
      const auto lower = Tiling::pixelsAt(warp, inputs, 8, square * matrix_side);
      GPUPRIM_UNROLL
      for (int i = 0; i < Tiling::channels * Parts * 2; ++i) {
        const int channel = i / (2 * Parts);
        PerLane<LeftFactor> pixels;
        PerLane<RightFactor> taps;
        warp.lanes.each<warp_size>([&](int lane) {
          const unsigned* above = upper[channel][lane].words;
          const unsigned* below = lower[channel][lane].words;
          const unsigned* weights = band[i / 2 % Parts][lane].words + 2 - i % 2 * 2;
          pixels[lane] = {{above[1], below[1], above[0], below[0]}};
          taps[lane] = {{weights[0], weights[1]}};
        });
        multiplyAdd(warp, sums[square * Tiling::channels + channel][i % 2], pixels, taps);
      }
    }
  }

  ScaledTaps<Taps> taps_;
};

}  // namespace gpuprim::detail
