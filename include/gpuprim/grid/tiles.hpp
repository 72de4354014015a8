// Your own primitive as a tile body: gpuprim supplies the tiling, the halo, the border, batches and both executors.
#pragma once

#include <gpuprim/block/tile.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/outbox.hpp>
#include <gpuprim/ptr2d/glob.hpp>

namespace gpuprim {

/// A body's destination. It converts with saturate_cast, and drops what falls outside.
template <Images Dst, class Outbox = detail::NoOutbox>
class ClippedSink {
 public:
  int rows;
  int cols;

  GPUPRIM_HD explicit ClippedSink(const Dst& dst, const Outbox& outbox = {})
      : rows(dst.rows), cols(dst.cols), dst_(dst), outbox_(outbox) {}

  template <class Value>
  GPUPRIM_HD void store(int y, int x, const Value& value) const {
    detail::checkWritable<Dst, Value>();
    if (outbox_.template takes<1>(y, x, [&](auto) { return detail::makePacket<1>([&](int) { return value; }); }))
      return;
    writeValue(dst_, y, x, value);
  }

  /// `x` is a multiple of N.
  template <class Value, int N>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<Value, N>& packet) const {
    detail::checkWritable<Dst, Value>();
    if (outbox_.template takes<1>(y, x, [&](int /*row*/) { return packet; })) return;
    writeRun(dst_, y, x, packet);
  }

  /// One packet below the other from row `y` on, which is not negative. Chooses only once how to store them.
  template <class Value, int N, int Rows>
  GPUPRIM_HD void storeRows(int y, int x, const detail::Array<Packet<Value, N>, Rows>& packets) const {
    detail::checkWritable<Dst, Value>();
    if (outbox_.template takes<Rows>(y, x, [&](int row) { return packets[row]; })) return;
    writeColumn<N>(dst_, x, cols, [&](const auto& write) {
      GPUPRIM_UNROLL
      for (int i = 0; i < Rows; ++i) {
        if (y + i < rows) write(y + i, packets[i]);
      }
    });
  }

 private:
  const Dst& dst_;
  Outbox outbox_;
};

/// `threads` threads run `body(block, tile, dst)`, or `body(block, tile, dst, shared)` if it has a type `Shared`.
template <class Body>
concept TileBody = requires(const Body& body) {
  requires Body::threads >= 1 && Body::threads <= detail::max_block_threads;
  { body.shape() } -> std::same_as<TileShape>;
};

namespace detail {

/// For a body that stages its source itself: the tiles of a policy that cover `dst`, and the part of an image in one.
/// That has no area if the image is a smaller one of a ragged batch.
template <class Policy, Images Dst>
TileGrid tilesOver(const Dst& dst, int tileCols = Policy::tile_cols) {
  return {divideUp(int{dst.cols}, tileCols), divideUp(int{dst.rows}, int{Policy::tile_rows}), countOf(dst)};
}

template <class Policy, Images Dst>
GPUPRIM_HD Rect tileOf(TileIndex block, const Dst& dst, int tileCols = Policy::tile_cols) {
  const int x = block.x * tileCols;
  const int y = block.y * Policy::tile_rows;
  return {x, y, lesser(tileCols, dst.cols - x), lesser(int{Policy::tile_rows}, dst.rows - y)};
}

template <class Body>
concept HasShared = requires { typename Body::Shared; };

/// One of our bodies that makes a result for each pixel. The border extends a ragged item to the size of its `dst`.
template <class Body>
concept FillsDestination = Body::fills_destination;

/// A shape that is known when compiling gets straight-line code.
template <class Body>
concept HasFixedShape = requires { typename std::integral_constant<int, Body::shape().rows>; };

template <class Body>
inline constexpr TileShape fixed_shape_of{};
template <HasFixedShape Body>
inline constexpr TileShape fixed_shape_of<Body> = Body::shape();

/// One of our bodies may promise to store, in runs, each pixel of a tile of `dst` and no other. It then gets an outbox.
struct ResultTile {
  int rows = 0;
  int cols = 0;
  int run = 1;
};

template <class Body>
inline constexpr ResultTile result_tile_of{};
template <class Body>
  requires std::same_as<decltype(Body::result_tile), const ResultTile>
inline constexpr ResultTile result_tile_of<Body> = Body::result_tile;

template <TileBody Body, Readable Src, Images Dst>
class StagedBody {
 public:
  static constexpr int threads = Body::threads;
  static constexpr bool needs_idle_gpu = [] {
    if constexpr (requires { Body::needs_idle_gpu; }) return Body::needs_idle_gpu;
    return false;
  }();
  using Shared = SharedBytes;

  StagedBody(const char* function, const Body& body, const Src& src, const Dst& dst)
      : body_(body), src_(src), dst_(dst), shape_(body.shape()) {
    const auto [rows, cols, halo] = shape_;
    if (rows < 1 || cols < 1 || cols % 16 != 0 || halo < 0 || (halo > 0 && !Bordered<Src>)) {
      refuse(function, "the tile is ", rows, "x", cols, " with a halo of ", halo,
             ", but needs a row, a multiple of 16 columns, and for a halo a source with a border");
    }
    const bool huge = greater(rows, greater(cols, halo)) > max_shared_bytes;
    if (huge || own_bytes + tileBytes<T>(shape_) > max_shared_bytes) {
      refuse(function, "a tile of ", rows, "x", cols, " with a halo of ", halo, " needs more than ", max_shared_bytes,
             " bytes of shared memory");
    }
    outbox_ = {dst, result_rows, result_cols, own_bytes + static_cast<int>(tileBytes<T>(shape_))};
  }

  int sharedBytes() const { return outbox_.sharedBytes(); }

  TileGrid grid() const {
    return {divideUp(int{src_.cols}, shape_.cols), divideUp(int{src_.rows}, shape_.rows), countOf(src_)};
  }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& dst = itemOf(dst_, block.item);
    const auto& src = itemOf(src_, block.item);
    constexpr TileShape fixed = fixed_shape_of<Body>;
    const TileShape shape = HasFixedShape<Body> ? fixed : TileShape(shape_);
    Tile<T> tile = placeTile(block, shared.data() + own_bytes, src, shape);
    if constexpr (Ragged<Src> && FillsDestination<Body>) {
      tile.rows = lesser(shape.rows, dst.rows - tile.top);
      tile.cols = lesser(shape.cols, dst.cols - tile.left);
    }
    if (tile.rows <= 0 || tile.cols <= 0) return;
    fillTile<fixed.cols, fixed.rows + 2 * fixed.halo>(block, tile, src, shape.halo);
    const Position corner{block.y * result_rows, block.x * result_cols};
    const auto outbox = outbox_.outboxFor(
        dst, {corner.x, corner.y, lesser(result_cols, dst.cols - corner.x), lesser(result_rows, dst.rows - corner.y)},
        shared);
    const ClippedSink sink(dst, outbox);
    if constexpr (HasShared<Body>) {
      detail::invoke(body_, block, tile, sink, *reinterpret_cast<typename Body::Shared*>(shared.data()));
    } else {
      detail::invoke(body_, block, tile, sink);
    }
    outbox.send(block, dst);
  }

 private:
  using T = ValueOf<Src>;
  static constexpr int result_rows = result_tile_of<Body>.rows;
  static constexpr int result_cols = result_tile_of<Body>.cols;
  static constexpr int own_bytes = [] {
    if constexpr (HasShared<Body>) return alignUp(int{sizeof(typename Body::Shared)}, sector_bytes);
    return 0;
  }();

  Body body_;
  Src src_;
  Dst dst_;
  TileShape shape_;
  OutboxPlan<Dst, result_tile_of<Body>.run> outbox_;
};

template <Readable Src, Images Dst, TileBody Body, Executor Exec>
void tiles(const char* function, const Src& src, const Dst& dst, const Body& body, const Exec& executor) {
  static_assert(Element<ValueOf<Src>>, "gpuprim: a tile holds values that are trivially copyable");
  checkReach<Exec, Src, Dst, Body>();
  checkArgument(function, "src", src);
  checkDestination(function, {"dst", dst}, {dst.rows, dst.cols, countOf(src)});
  const StagedBody<Body, Src, Dst> staged(function, body, src, dst);
  if (isEmpty(extentOf(src))) return;
  checkMemory<Exec>(function, {{"src", src}, {"dst", dst}});
  const int halo = body.shape().halo;
  checkApart(function, {"src", src, {-halo, -halo, src.cols + 2 * halo, src.rows + 2 * halo}}, {"dst", dst});
  launch(function, staged, executor);
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Runs `body` on each tile of each image of `src`. `dst` has as many images, of any size. docs/extending.md explains
/// how to write a body.
template <Readable Src, Images Dst, TileBody Body, Executor Exec>
void gridTiles(const Src& src, Dst&& dst, const Body& body, const Exec& executor) {
  const auto& out = detail::viewOf(dst);
  detail::withShallow<Bordered<Src>>(
      "gridTiles", detail::viewOf(src), {{"dst", out}}, detail::canonical(executor),
      [&](const auto& in, const auto& exec) { detail::tiles("gridTiles", in, out, body, exec); });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
