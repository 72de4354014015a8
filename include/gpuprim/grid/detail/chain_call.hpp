// How a source with lazy stencils is computed:
// - what fits into the registers of a warp is one launch of ChainTile;
// - a larger stencil runs as its own primitive, with the element-wise rest of the expression at its store;
// - what is left over goes through scratch memory first.
#pragma once

#include <gpuprim/grid/chain_policy.hpp>
#include <gpuprim/grid/detail/chain_tile.hpp>
#include <gpuprim/grid/detail/copy_tile.hpp>
#include <gpuprim/grid/detail/same_values.hpp>
#include <gpuprim/grid/detail/scratch.hpp>
#include <gpuprim/ptr2d/transform.hpp>
#include <vector>

namespace gpuprim::detail {

/// The same operation over `change(input, index)` of each input.
template <class Operation, std::size_t... I, class... Inputs, class Change>
auto withInputs(const Pointwise<Operation, std::index_sequence<I...>, Inputs...>& src, const Change& change) {
  return PointwisePtr<Operation, decltype(change(fieldOf<I>(src.inputs), std::integral_constant<std::size_t, I>{}))...>{
      extentOf(src), src.operation, change(fieldOf<I>(src.inputs), std::integral_constant<std::size_t, I>{})...};
}

/// Stands in for values that are computed elsewhere, with their depth.
template <Readable Src, class Depth>
struct StandIn : Remapping<StandIn<Src, Depth>, Src> {
  Depth carried;

  GPUPRIM_HD StandIn(const Src& src, const Depth& ofValues) : StandIn::Remapping(src), carried(ofValues) {}

  GPUPRIM_HD static Position placeOf(int y, int x) { return {y, x}; }
  GPUPRIM_HD static Depth pixelDepth() { return {}; }
  GPUPRIM_HD Depth depth() const { return carried; }

  GPUPRIM_HD auto pitchedMemory() const
    requires Pitched<Src>
  {
    return this->inner.pitchedMemory();
  }

  template <Readable Item>
  GPUPRIM_HD StandIn<Item, Depth> over(const Item& item) const {
    return {item, carried};
  }
};

/// The place in an expression of the values that a primitive stores.
template <class T>
struct Gap {
  static constexpr std::size_t element_bytes = 1;

  int rows;
  int cols;

  GPUPRIM_HD T operator()(int /*y*/, int /*x*/) const { return {}; }
};

template <class P>
inline constexpr bool has_gap = false;
template <class T, class Depth>
inline constexpr bool has_gap<StandIn<Gap<T>, Depth>> = true;
template <class Operation, class Indices, class... Inputs>
inline constexpr bool has_gap<Pointwise<Operation, Indices, Inputs...>> = (has_gap<Inputs> || ...);

/// The operation of a sink that puts what it gets into the gap of an expression, and stores the result.
struct FillGap {
  static constexpr bool masks = true;
  static constexpr bool ends_depth = true;

  template <class...>
  GPUPRIM_HD static constexpr bool writes() {
    return true;
  }

  template <class T>
  GPUPRIM_HD static void write(const AtElement<T>& at, const T& value, const auto& /*depth*/, const Source auto& rest,
                               const Images auto& dst) {
    Packet<T, 1> one{};
    one.set(0, value);
    store(dst, at.y, at.x, filled<Aligned::no>(rest, at, one)[0]);
  }

  template <class T, int N, Aligned A>
  GPUPRIM_HD static void write(const AtPacket<T, N, A>& at, const Packet<T, N>& values, const auto& /*depth*/,
                               const Source auto& rest, const Images auto& dst) {
    storePacket<A>(dst, at.y, at.x, filled<A>(rest, at, values));
  }

  /// Aligned packets below each other. No load waits for the store above it.
  template <int Rows, Source Rest, Images Dst, class RowOf>
  GPUPRIM_HD static void writeRows(const Zipped<Rest, Dst>& parts, int y, int x, const RowOf& rowOf) {
    const auto results =
        loadAll<Rows>([&](int r) { return filled<Aligned::yes>(fieldOf<0>(parts), {y + r, x}, rowOf(r)); });
    GPUPRIM_UNROLL
    for (int r = 0; r < Rows; ++r) storePacket(fieldOf<1>(parts), y + r, x, results[r]);
  }

 private:
  template <Aligned A, Source P, class T, int N>
  GPUPRIM_HD static Packet<ValueOf<P>, N> filled(const P& src, Position at, const Packet<T, N>& values) {
    if constexpr (!has_gap<P>) {
      if constexpr (N == 1) {
        return gather<1>(src, at.y, at.x);
      } else {
        return loadAnywhere<N, A>(src, at.y, at.x);
      }
    } else if constexpr (is_pointwise<P>) {
      return filledInputs<A>(src, at, values, typename decltype(src.inputs)::Indices{});
    } else {
      return values;
    }
  }

  template <Aligned A, Source P, class T, int N, std::size_t... I>
  GPUPRIM_HD static Packet<ValueOf<P>, N> filledInputs(const P& src, Position at, const Packet<T, N>& values,
                                                       std::index_sequence<I...> /*inputs*/) {
    return src.template combineEach<N>(filled<A>(fieldOf<I>(src.inputs), at, values)...);
  }
};

/// Picks a stencil that is too large to march, or reaches Radius rows, and that has as many images as an expression.
template <bool Batched, int Radius = shortest_run + 1>
struct Large {
  template <class Src, class Stage>
  static constexpr bool picks =
      Batch<Src> == Batched && (Stage::radius_y >= Radius || !Marchable<StencilPtr<PtrStepSz<ValueOf<Src>>, Stage>>);
};

/// Whether an element-wise expression has such an operand.
template <class P, class Pick = Large<Batch<P>>>
inline constexpr bool has_large_stencil = false;
template <class Src, class Stage, class Pick>
inline constexpr bool has_large_stencil<StencilPtr<Src, Stage>, Pick> = Pick::template picks<Src, Stage>;
template <class Operation, class Indices, class... Inputs, class Pick>
inline constexpr bool has_large_stencil<Pointwise<Operation, Indices, Inputs...>, Pick> =
    (has_large_stencil<Inputs, Pick> || ...);

template <class Pick, class... Inputs>
constexpr std::size_t firstLargeOf(const Zipped<Inputs...>* /*inputs*/) {
  constexpr bool large[] = {has_large_stencil<Inputs, Pick>...};
  std::size_t index = 0;
  while (!large[index]) ++index;
  return index;
}

template <class P, class Pick>
inline constexpr std::size_t first_large = firstLargeOf<Pick>(static_cast<const decltype(P::inputs)*>(nullptr));

template <class Pick, Readable Src>
const auto& largeStencilOf(const Src& src) {
  if constexpr (is_stencil<Src>) {
    return src;
  } else {
    return largeStencilOf<Pick>(fieldOf<first_large<Src, Pick>>(src.inputs));
  }
}

/// Whether the user has chosen what lies around a source. A derivative only passes on the border of its input, so a
/// call with a default border gives it that, as it would to the stored derivative.
template <class P>
inline constexpr bool has_own_border = Bordered<P> && !is_stencil<P>;
template <class Operation, class Indices, class... Inputs>
inline constexpr bool has_own_border<Pointwise<Operation, Indices, Inputs...>> = (has_own_border<Inputs> && ...);

template <class P>
concept Rebuildable = Ours<P> && requires(const P& src) { src.over(src.inner); };

template <class P>
concept Samples = Ours<P> && Rebuildable<decltype(P::sampler)> && requires(const P& src) { src.over(src.sampler); };

template <class P>
concept SamplesAtMap = Ours<P> && Rebuildable<decltype(P::sampler)> && Readable<decltype(P::map)>;

/// For what is left when no stencil can march.
struct StagelessPolicy {
  static constexpr int threads = 256;
  static constexpr int packets_per_thread = 2;
};

/// A part of an expression that lies in scratch memory by now.
struct StoredPart {
  const void* type;
  const void* source;
  void* data;
  std::size_t step;
  std::size_t stride;
};

/// Its address stands for T.
template <class T>
inline constexpr char type_mark = 0;

/// Launches the parts of a chain. All but `store` give a source with the same values. It lives inside `withScratch`.
template <class Policy, Executor Exec>
struct ChainPlanner {
  const char* function;
  const Exec& executor;
  mutable std::vector<StoredPart> parts{};

  template <Readable Src, Images Dst>
  void store(const Src& src, const Dst& dst) const {
    // The largest window that can march does so only to save an image: alone, it is faster in shared memory.
    constexpr bool alone = WalkerOf<Src>::stages == 1 && !Ragged<Src> && !ForChains<Policy>;
    using Pick = Large<Batch<Src>, alone ? shortest_run : shortest_run + 1>;
    if constexpr (has_large_stencil<Src, Pick>) {
      const auto& large = largeStencilOf<Pick>(src);
      const auto input = settled<Stencils::shallow, true>(large.inner);
      if constexpr (is_stencil<Src>) {
        large.stage.runAlone(function, input, dst, executor);
      } else {
        large.stage.runAlone(function, input, pointwise(function, FillGap{}, withGap<Pick>(src), dst), executor);
      }
    } else {
      const auto chain = marchable(src);
      using Chain = std::remove_const_t<decltype(chain)>;
      using Tuning = ChainTuning<static_cast<int>(largest_element_bytes<Chain, Dst>), WalkerOf<Chain>::radius_y>;
      using Chosen = std::conditional_t<ForChains<Policy>, Policy, DefaultChainPolicy>;
      using Body = std::conditional_t<WalkerOf<Chain>::stages == 0, CopyTile<StagelessPolicy, Chain, Dst>,
                                      ChainTile<ResolvedPolicy<ChainPolicy, Chosen, Tuning>, Chain, Dst>>;
      launch(function, Body(chain, dst), executor);
    }
  }

  /// With no more than Most stencils left in it. Outside says whether it is read beyond the image.
  template <Stencils Most, bool Outside, Readable Src>
  auto settled(const Src& src) const {
    using T = ValueOf<Src>;
    constexpr bool worth_storing = is_stencil<Src> || Most == Stencils::none || (is_pointwise<Src> && Pixel<T>);
    if constexpr (stencils_of<Src> <= Most) {
      return src;
    } else if constexpr (!Outside && !is_masked<T> && worth_storing) {
      return stored(src);
    } else if constexpr (is_pointwise<Src>) {
      return withInputs(src, [this](const auto& input, auto /*index*/) { return settled<Most, Outside>(input); });
    } else if constexpr (SamplesAtMap<Src>) {
      return src.over(src.sampler.over(settled<Most, true>(src.sampler.inner)), settled<Most, false>(src.map));
    } else if constexpr (Samples<Src>) {
      return src.over(src.sampler.over(settled<Most, true>(src.sampler.inner)));
    } else {
      static_assert(Rebuildable<Src>,
                    "gpuprim: this adaptor would compute its lazy stencils anew for each value; split the chain "
                    "there, with gridCopy of the adaptor's source into an image");
      if constexpr (is_stencil<Src>) {
        return src.over(settled<Stencils::derivatives, true>(src.inner));
      } else if constexpr (AddsBorder<Src>) {
        return src.over(settled<(Most == Stencils::shallow ? Most : Stencils::none), false>(src.inner));
      } else {
        return src.over(settled<Most, Bordered<decltype(src.inner)>>(src.inner));
      }
    }
  }

 private:
  template <Readable Src, class T = ValueOf<Src>>
  BatchPtr<PtrStepSz<T>> imagesOf(const Src& src) const {
    for (const StoredPart& part : parts) {
      if (part.type != &type_mark<Src> || !sameValues(src, *static_cast<const Src*>(part.source))) continue;
      return {{src.rows, src.cols, static_cast<T*>(part.data), part.step}, countOf(src), part.stride};
    }
    const auto images = scratchImages<T>(function, extentOf(src), executor);
    if (!isEmpty(extentOf(src))) store(src, images);
    parts.push_back({&type_mark<Src>, &src, images.first.data, images.first.step, images.stride});
    return images;
  }

  template <Readable Src>
  auto stored(const Src& src) const {
    checkUniform<Src>();
    const auto images = imagesOf(src);
    if constexpr (Batch<Src>) {
      return StandIn<decltype(images.roi({})), DepthOf<Src>>(images, depthOf(src));
    } else {
      return StandIn<decltype(images[0]), DepthOf<Src>>(images[0], depthOf(src));
    }
  }

  /// Keeps as many of the last stages as fit.
  template <Readable Src>
  auto marchable(const Src& src) const {
    if constexpr (Marchable<Src>) {
      return src;
    } else if constexpr (is_pointwise<Src>) {
      const auto eachAlone = [this](const auto& input, auto /*index*/) { return marchable(input); };
      if constexpr (Marchable<decltype(withInputs(src, eachAlone))>) {
        return withInputs(src, eachAlone);
      } else {
        return withInputs(src, [this](const auto& input, auto) { return settled<Stencils::none, false>(input); });
      }
    } else if constexpr (!is_stencil<Src> || has_large_stencil<Src>) {
      return settled<Stencils::shallow, false>(src);
    } else if constexpr (!LocalBorder<decltype(src.inner)>) {
      return src.over(settled<Stencils::shallow, true>(src.inner));
    } else if constexpr (Marchable<decltype(src.over(src.inner.over(marchable(src.inner.inner))))>) {
      return src.over(src.inner.over(marchable(src.inner.inner)));
    } else {
      return src.over(src.inner.over(stored(src.inner.inner)));
    }
  }

  template <class Pick, Readable Src>
  auto withGap(const Src& src) const {
    if constexpr (is_stencil<Src>) {
      return StandIn<Gap<ValueOf<Src>>, DepthOf<Src>>({src.rows, src.cols}, depthOf(src));
    } else {
      return withInputs(src, [this](const auto& input, auto index) {
        if constexpr (index.value == first_large<Src, Pick>) {
          return withGap<Pick>(input);
        } else {
          return settled<Stencils::shallow, false>(input);
        }
      });
    }
  }
};

/// Stores a source that may hold stencils of any size.
template <class Policy, Readable Src, Images Dst, Executor Exec>
void storeChain(const char* function, const Src& src, const Dst& target, const Exec& executor) {
  const auto dst = withDepth<ValueOf<Src>>(target, depthOf(src));
  checkArguments<Exec, ValueOf<Src>, Sizes::ragged>(function, src, dst, extentOf(src));
  if (isEmpty(extentOf(src))) return;
  checkApart(function, {"src", src}, {"dst", dst}, InPlace::allowed);
  const auto run = [&] { ChainPlanner<Policy, Exec>{function, executor}.store(src, dst); };
  if constexpr (Marchable<Src>) {
    run();
  } else {
    withScratch(function, {{"src", src}, {"dst", dst}}, executor, run);
  }
}

/// For a primitive that reads values one by one or in packets. Calls `call(source, executor)` with the values of `src`,
/// in a source that has no deep stencils. It has one or two outputs. Halo says whether it reads beyond the image.
template <bool Halo = false, Readable Src, Executor Exec, class Call>
void withShallow([[maybe_unused]] const char* function, const Src& src, [[maybe_unused]] Arguments outputs,
                 const Exec& executor, const Call& call) {
  if constexpr (stencils_of<Src> == Stencils::deep) {
    checkReach<Exec, Src>();
    checkArgument(function, "src", src);
    if (!isEmpty(extentOf(src))) checkMemory<Exec>(function, {{"src", src}});
    for (const Argument& output : outputs) checkArgument(function, output);
    for (const Argument& output : outputs) checkApart(function, {"src", src}, output);
    withScratch(function, {{"src", src}, *outputs.begin(), *(outputs.end() - 1)}, executor, [&] {
      const ChainPlanner<DefaultChainPolicy, Exec> planner{function, executor};
      call(planner.template settled<Stencils::shallow, Halo>(src), executor);
    });
  } else {
    call(src, executor);
  }
}

}  // namespace gpuprim::detail
