// Reduces layers, which are the rows of an image or the planes of a batch, to one layer of results.
#pragma once

#include <cstdint>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/accumulate.hpp>
#include <gpuprim/grid/detail/edges.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

enum class Layers { rows, planes };

/// A block has `lanes` neighbouring packets of the result, and `slices` threads for each, which share its layers.
/// Part p of the layers of result image i goes to image `i * parts + p` of `dst`.
template <class Policy, Layers Kind, Readable Src, class Accumulator, Images Dst>
class ReduceAcrossTile {
  using State = typename Accumulator::State;
  static constexpr int lanes = Policy::lanes;
  static constexpr int slices = Policy::slices;
  static constexpr int in_flight = Policy::loads_per_thread;

 public:
  /// Wide elements and states have enough bytes in flight, and need enough registers, one at a time.
  static constexpr int length = largest_element_bytes<Src> <= 4 && sizeof(State) <= 8 ? 4 : 1;
  static constexpr int threads = lanes * slices;
  static constexpr bool precedes_small_launch = requires { Accumulator::has_second_pass; };
  using Shared = Array<Array<State, threads>, length>;
  static_assert(sizeof(Shared) <= max_shared_bytes,
                "gpuprim: these states need more than 64 KiB of shared memory; lower lanes or slices");

  static std::int64_t blocksPerLayer(int rows, int cols) {
    return divideUp<std::int64_t>(std::int64_t{rows} * divideUp(cols, length), lanes);
  }

  ReduceAcrossTile(const Src& src, const Accumulator& accumulator, const Dst& dst, int layers, int parts)
      : src_(src),
        accumulator_(accumulator),
        dst_(dst),
        layers_(layers),
        parts_(parts),
        partLayers_(divideUp(layers, parts)),
        packetsPerRow_(divideUp(int{dst.cols}, length)) {}

  TileGrid grid() const {
    return {static_cast<int>(blocksPerLayer(dst_.rows, dst_.cols)), parts_, countOf(dst_) / parts_};
  }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& shared) const {
    const auto placeOf = [&](int lane) {
      const Division place = packetsPerRow_.divide(block.x * lanes + lane);
      return Place{block.item, place.quotient, place.remainder * length};
    };
    block.phase([&](int thread) {
      const Place place = placeOf(thread % lanes);
      if (place.y >= dst_.rows) return;
      const int first = block.y * partLayers_;
      const auto states = reduceLayers(place, first + thread / lanes, first + lesser(partLayers_, layers_ - first));
      GPUPRIM_UNROLL
      for (int i = 0; i < length; ++i) shared[i][thread] = states[i];
    });
    block.phase([&](int thread) {
      for (int element = thread; element < lanes * length; element += threads) {
        const Place place = placeOf(element / length);
        const int x = place.x + element % length;
        if (place.y >= dst_.rows || x >= dst_.cols) continue;
        const State* column = &shared[element % length][element / length];
        State state = column[0];
        GPUPRIM_UNROLL
        for (int slice = 1; slice < slices; ++slice) state = accumulator_(state, column[slice * lanes]);
        store(itemOf(dst_, block.item * parts_ + block.y), place.y, x, accumulator_.finish(state));
      }
    });
  }

 private:
  struct Place {
    int item;
    int y;
    int x;
  };

  GPUPRIM_HD decltype(auto) imageOf(Place place, int layer) const {
    return itemOf(src_, Kind == Layers::rows ? place.item : place.item * layers_ + layer);
  }

  GPUPRIM_HD static int rowOf(Place place, int layer) { return Kind == Layers::rows ? layer : place.y; }

  /// Every `slices`-th layer from `first` up to `end`.
  GPUPRIM_HD Array<State, length> reduceLayers(Place place, int first, int end) const {
    Array<State, length> states;
    GPUPRIM_UNROLL
    for (int i = 0; i < length; ++i) states[i] = accumulator_.start();
    GPUPRIM_NO_UNROLL
    for (; first < end; first += in_flight * slices) {
      // Layers past the end load the last one again, because a branch would make the loads wait for each other.
      const auto loaded = load(place, [&](int k) { return lesser(first + k * slices, end - 1); });
      GPUPRIM_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        const int layer = first + k * slices;
        GPUPRIM_UNROLL
        for (int i = 0; i < length; ++i) {
          addIf(layer < end, states[i],
                [&](State& sum) { addValue(accumulator_, sum, loaded[k][i], rowOf(place, layer), place.x + i); });
        }
      }
    }
    return states;
  }

  template <class LayerOf>
  GPUPRIM_HD auto load(Place place, const LayerOf& layerOf) const {
    Array<Packet<ValueOf<Src>, length>, in_flight> loaded;
    bool whole = length > 1 && place.x + length <= dst_.cols;
    GPUPRIM_UNROLL
    for (int k = 0; k < in_flight; ++k) whole = whole && packetsAligned<length>(imageOf(place, layerOf(k)));
    const auto loadEach = [&](auto aligned) {
      GPUPRIM_UNROLL
      for (int k = 0; k < in_flight; ++k)
        loaded[k] = loadRun<length, aligned.value>(imageOf(place, layerOf(k)), rowOf(place, layerOf(k)), place.x);
      return loaded;
    };
    if (whole) return loadEach(std::integral_constant<Aligned, Aligned::yes>{});
    if constexpr (length > 1 && has_narrow_elements<Src>) {
      if (clearOfEdges<length>(dst_, place.x)) return loadEach(std::integral_constant<Aligned, Aligned::no>{});
    }
    GPUPRIM_UNROLL
    for (int k = 0; k < in_flight; ++k) {
      const auto& image = imageOf(place, layerOf(k));
      loaded[k] = makePacket<length>(
          [&](int i) { return image(rowOf(place, layerOf(k)), lesser(place.x + i, dst_.cols - 1)); });
    }
    return loaded;
  }

  Src src_;
  Accumulator accumulator_;
  Dst dst_;
  int layers_;
  int parts_;
  int partLayers_;
  FastDivisor packetsPerRow_;
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
