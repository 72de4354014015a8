// Reduces layers, which are the rows of an image or the planes of a batch, to one layer of results.
#pragma once

#include <cstdint>
#include <gpuprim/block/runs.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/accumulate.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>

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
  static constexpr int registers = OnlyMemory<Src> && length > 1 && in_flight == 8 ? 64 : 0;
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

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto placeOf = [&](int lane) {
      const Division place = packetsPerRow_.divide(block.x * lanes + lane);
      return Place{block.item, place.quotient, place.remainder * length};
    };
    block.phase([&](int thread) {
      const Place place = placeOf(thread % lanes);
      if (place.y >= dst_.rows) return;
      const int first = block.y * partLayers_;
      const auto tallies = tallyLayers(place, first + thread / lanes, first + lesser(partLayers_, layers_ - first));
      GPUPRIM_UNROLL
      for (int i = 0; i < length; ++i) shared[i][thread] = tallies[i].total(accumulator_);
    });
    block.phase([&](int thread) {
      for (int element = thread; element < lanes * length; element += threads) {
        const Place place = placeOf(element / length);
        const int x = place.x + element % length;
        if (place.y >= dst_.rows || x >= dst_.cols) continue;
        const State* column = &shared[element % length][element / length];
        Tally<Accumulator> tally;
        tally.start(accumulator_);
        GPUPRIM_UNROLL
        for (int slice = 0; slice < slices; ++slice) {
          tally.round = slice == 0 ? column[0] : accumulator_(tally.round, column[slice * lanes]);
          if (slice % 8 == 7 || slice == slices - 1) tally.endRound(accumulator_);
        }
        const State state = tally.total(accumulator_);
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
  GPUPRIM_HD Array<Tally<Accumulator>, length> tallyLayers(Place place, int first, int end) const {
    Array<Tally<Accumulator>, length> tallies;
    GPUPRIM_UNROLL
    for (int i = 0; i < length; ++i) tallies[i].start(accumulator_);
    GPUPRIM_NO_UNROLL
    for (; first < end; first += in_flight * slices) {
      const auto loaded = load(place, [&](int k) { return lesser(first + k * slices, end - 1); });
      GPUPRIM_UNROLL
      for (int i = 0; i < length; ++i) {
        GPUPRIM_UNROLL
        for (int k = 0; k < in_flight; ++k) {
          const int layer = first + k * slices;
          addIf(layer < end, tallies[i].round,
                [&](State& sum) { addValue(accumulator_, sum, loaded[k][i], rowOf(place, layer), place.x + i); });
        }
        tallies[i].endRound(accumulator_);
      }
    }
    return tallies;
  }

  template <class LayerOf>
  GPUPRIM_HD auto load(Place place, const LayerOf& layerOf) const {
    bool aligned = true;
    GPUPRIM_UNROLL
    for (int k = 1; k < in_flight; ++k) aligned = aligned && packetsAligned<length>(imageOf(place, layerOf(k)));
    Array<Packet<ValueOf<Src>, length>, in_flight> loaded;
    const auto loadWith = [&](auto runs) {
      loaded = loadAll<in_flight>(
          [&](int k) { return runs.load(imageOf(place, layerOf(k)), rowOf(place, layerOf(k)), place.x); });
    };
    readColumn<length>(imageOf(place, layerOf(0)), place.x, loadWith, aligned);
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
