// Images in shared memory, and how a piece of any source gets there.
#pragma once

#include <gpuprim/block/block.hpp>
#include <gpuprim/block/detail/stager.hpp>

namespace gpuprim {

/// The usual layout of a SharedTile: rows that are `bytes` apart.
template <class T>
struct RowPitch {
  int bytes;

  GPUPRIM_HD int operator()(int y, int x) const { return y * bytes + x * int{sizeof(T)}; }
};

/// A source and a sink in shared memory, which it does not own. `layout(y, x)` is an element's distance in bytes from
/// `corner`.
template <class T, class Layout = RowPitch<T>>
class SharedTile {
 public:
  using value_type = T;
  static constexpr bool has_plain_rows = std::same_as<Layout, RowPitch<T>>;

  int rows;
  int cols;

  GPUPRIM_HD SharedTile(int rowCount, int colCount, void* corner, Layout layout = {})
      : rows(rowCount), cols(colCount), corner_(static_cast<std::byte*>(corner)), layout_(layout) {}

  GPUPRIM_HD std::byte* bytesAt(int y, int x) const { return corner_ + layout_(y, x); }
  GPUPRIM_HD T& operator()(int y, int x) const { return *reinterpret_cast<T*>(bytesAt(y, x)); }

  template <detail::StorableAs<T> Value = T>
  GPUPRIM_HD void store(int y, int x, const Value& value) const {
    detail::assign((*this)(y, x), value);
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    constexpr int alignment = Packet<T, N>::alignment;
    return has_plain_rows && (detail::bytesPast(corner_, alignment) | layout_(1, 0)) % alignment == 0;
  }

  /// Where `packetsAligned`, and `x` is a multiple of N.
  template <int N>
  GPUPRIM_HD Packet<T, N> loadPacket(int y, int x) const {
    return Packet<T, N>::load(packetAt<N>(y, x));
  }

  template <int N>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<T, N>& packet) const {
    packet.store(packetAt<N>(y, x));
  }

  /// The part below and right of (y, x). At constant offsets from there, addresses cost nothing.
  GPUPRIM_HD SharedTile from(int y, int x) const { return {rows - y, cols - x, bytesAt(y, x), layout_}; }

 private:
  template <int N>
  GPUPRIM_HD T* packetAt(int y, int x) const {
    void* address = bytesAt(y, x);
#if defined(__CUDA_ARCH__)
    // The values of a zip move one by one, but the compiler can then join them.
    if constexpr (detail::StaysInRegisters<T>) address = __builtin_assume_aligned(address, Packet<T, N>::alignment);
#endif
    return static_cast<T*>(address);
  }

  std::byte* corner_;
  Layout layout_;
};

/// How a source is cut up. `cols` is a multiple of 16. A tile comes with `halo` more pixels on each side.
struct TileShape {
  int rows;
  int cols;
  int halo = 0;
};

/// A staged piece of a source, which can be read from `-halo` to `halo` past its size. `rows` and `cols` are less than
/// the shape's at the bottom and right of the image. In the halo, packets have at most 4 elements.
template <class T>
struct Tile : SharedTile<T> {
  /// Where its (0, 0) lies in the image.
  int top;
  int left;

  GPUPRIM_HD Tile(int rowCount, int colCount, void* corner, int pitch, int y, int x)
      : SharedTile<T>(rowCount, colCount, corner, {pitch}), top(y), left(x) {}
};

namespace detail {

/// A row pitch that is an odd multiple of `unit` bytes, which spreads consecutive rows over the banks.
GPUPRIM_HD constexpr int oddPitch(int rowBytes, int unit) { return alignUp(rowBytes, unit) | unit; }

/// How a body stages its areas of T. Stager says what the constants mean.
template <class T, int Granule, int Cols = 0, int Rows = 0, int InFlight = 3, bool WideHalo = false>
struct Stage {
  static constexpr int granule = Granule;
  static constexpr int cols = Cols;
  static constexpr int rows = Rows;
  static constexpr int in_flight = InFlight;
  static constexpr bool wide_halo = WideHalo;

  /// The room for a row with `left` elements before its column 0, and `rest` from there on.
  GPUPRIM_HD static constexpr int rowBytes(int left, int rest) {
    return (alignUp(left, Granule) + alignUp(rest, Granule)) * int{sizeof(T)};
  }

  GPUPRIM_HD static SharedTile<T> tileFor(const StagedArea& area, std::byte* memory, int pitch) {
    return {area.rows, area.cols, memory + rowBytes(area.left, 0), {pitch}};
  }

  /// One thread's part of the copy.
  template <int Threads, Source Src, Images Dst>
  GPUPRIM_HD static void copy(const Src& src, const StagedArea& area, const Dst& tile, int thread) {
    Stager<Stage, Threads, Src, Dst>{src, area, tile}.run(thread);
  }

  /// The same for a box of whole granules, which may lie far outside the image.
  template <int Threads, Source Src, Images Dst>
  GPUPRIM_HD static void copyBox(const Src& src, Rect box, const Dst& tile, int thread) {
    Stager<Stage, Threads, Src, Dst>{src, {box.x, box.y, box.width, box.height}, tile}.runAnywhere(thread);
  }

  /// The same for a thread that has other work before it calls `awaitCopies`.
  template <int Threads, Source Src, Images Dst>
  GPUPRIM_HD static void start(const Src& src, const StagedArea& area, const Dst& tile, int thread) {
    Stager<Stage, Threads, Src, Dst, false>{src, area, tile}.run(thread);
  }
};

/// For taps that may reach dozens of columns past a tile.
template <class T, int Granule>
using WideStage = Stage<T, Granule, 0, 0, 3, true>;

/// Halos are padded so that the tile's own columns start at whole words.
template <class T, int Cols = 0, int Rows = 0>
using TileStage = Stage<T, greater(elements_per_whole_words<T>, 4), Cols, Rows>;

template <class T>
GPUPRIM_HD constexpr int tilePitch(TileShape shape) {
  return TileStage<T>::rowBytes(shape.halo, shape.cols + shape.halo);
}

template <class T>
GPUPRIM_HD constexpr std::int64_t tileBytes(TileShape shape) {
  return std::int64_t{shape.rows + 2 * shape.halo} * tilePitch<T>(shape);
}

/// The block's tile of `src`, before it is filled. Past the image, its size is not positive.
template <Source Src>
GPUPRIM_HD Tile<ValueOf<Src>> placeTile(TileIndex block, std::byte* memory, const Src& src, TileShape shape) {
  const int top = block.y * shape.rows;
  const int left = block.x * shape.cols;
  const int pitch = tilePitch<ValueOf<Src>>(shape);
  std::byte* corner = memory + shape.halo * pitch + TileStage<ValueOf<Src>>::rowBytes(shape.halo, 0);
  return {lesser(shape.rows, src.rows - top), lesser(shape.cols, src.cols - left), corner, pitch, top, left};
}

/// Cols and Rows, which count the halo's rows, are those of the shape if it is known when compiling.
template <int Cols, int Rows, int Threads, class T, Source Src>
GPUPRIM_HD void fillTile(const ThreadBlock<Threads>& block, const Tile<T>& tile, const Src& src, int halo) {
  const StagedArea area{tile.left, tile.top - halo, tile.cols, tile.rows + 2 * halo, halo, halo};
  block.phase(
      [&](int thread) { TileStage<T, Cols, Rows>::template copy<Threads>(src, area, tile.from(-halo, 0), thread); });
}

}  // namespace detail

/// Shared memory for a tile of Rows x Cols values with a halo.
template <class T, int Rows, int Cols, int Halo = 0>
struct TileStorage {
  static_assert(Rows > 0 && Cols > 0 && Cols % 16 == 0 && Halo >= 0, "gpuprim: give a tile a multiple of 16 columns");

  alignas(detail::widest_access) std::byte bytes[detail::tileBytes<T>({Rows, Cols, Halo})];
};

/// A phase that copies tile (block.y, block.x) of image `block.item`, with its halo. Past the image, the tile is empty.
template <int Threads, class T, int Rows, int Cols, int Halo, Readable Src>
GPUPRIM_HD Tile<T> stageTile(const ThreadBlock<Threads>& block, TileStorage<T, Rows, Cols, Halo>& storage,
                             const Src& src) {
  static_assert(std::same_as<T, ValueOf<Src>>,
                "gpuprim: give the storage the source's ValueOf, or use castPtr<T>(src)");
  static_assert(Halo == 0 || Bordered<Src>, "gpuprim: a halo needs a border; wrap the source, as in brdReplicate(src)");
  const auto& image = detail::itemOf(src, block.item);
  Tile<T> tile = detail::placeTile(block, storage.bytes, image, {Rows, Cols, Halo});
  if (tile.rows > 0 && tile.cols > 0) detail::fillTile<Cols, Rows + 2 * Halo>(block, tile, image, Halo);
  tile.rows = tile.cols > 0 ? detail::greater(tile.rows, 0) : 0;
  return tile;
}

}  // namespace gpuprim
