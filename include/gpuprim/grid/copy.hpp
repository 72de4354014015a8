// Element-wise primitives: copy, fill and transform.
#pragma once

#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/copy_tile.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/constant.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {

/// A block has `threads` threads, each of which moves `packets_per_thread` packets of about 16 bytes.
template <int Threads, int PacketsPerThread>
struct CopyPolicy {
  static_assert(Threads >= 1 && Threads <= detail::max_block_threads, "gpuprim: choose threads from 1 to 1024");
  static_assert(PacketsPerThread >= 1 && PacketsPerThread <= 16, "gpuprim: choose packets_per_thread from 1 to 16");

  static constexpr int threads = Threads;
  static constexpr int packets_per_thread = PacketsPerThread;
};

/// Stands for CopyTuning, or for a histogram HistogramTuning, of the source's value type.
struct DefaultCopyPolicy {};
GPUPRIM_POLICY_FAMILY(CopyPolicy, DefaultCopyPolicy, threads, packets_per_thread);

template <class T>
struct CopyTuning : std::conditional_t<sizeof(T) == 1, CopyPolicy<128, 4>, CopyPolicy<256, 2>> {};

namespace detail {

template <class Policy, Readable Src, Images Dst, Executor Exec>
void copy(const char* function, const Src& src, const Dst& dst, Extent result, const Exec& executor) {
  checkCall<Exec, ValueOf<Src>, Sizes::ragged>(function, src, dst, result);
  if (isEmpty(result)) return;
  checkApart(function, {"src", src}, {"dst", dst}, InPlace::allowed);
  launch(function, CopyTile<Policy, Src, Dst>(src, dst), executor);
}

template <class Policy, class T>
using CopyPolicyFor = ResolvedPolicy<CopyPolicy, Unchained<Policy, DefaultCopyPolicy>, CopyTuning<T>>;

/// Policy is as the user gave it.
template <class Policy, class Resolved, Readable Src, Images Dst, Executor Exec>
void copyAny(const char* function, const Src& src, const Dst& dst, const Exec& executor) {
  if constexpr (RunsAsChain<Policy, DefaultCopyPolicy, Src>) {
    storeChain<Policy>(function, src, dst, executor);
  } else {
    copy<Resolved>(function, src, withDepth<ValueOf<Src>>(dst, depthOf(src)), extentOf(src), executor);
  }
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// `dst(y, x) = saturate_cast(src(y, x))`, which evaluates a lazy source. `dst` may be exactly an image that `src`
/// reads element by element; any other overlap is refused.
template <class Policy = DefaultCopyPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::CopyPolicyFor<Policy, ValueOf<Src>>>
void gridCopy(const Src& src, Dst&& dst, const Exec& executor) {
  detail::copyAny<Policy, Resolved>("gridCopy", detail::viewOf(src), detail::viewOf(dst), detail::canonical(executor));
}

/// `dst(y, x) = saturate_cast(value)`.
template <class Policy = DefaultCopyPolicy, Images Dst, std::copy_constructible Value, Executor Exec,
          class Resolved = detail::ResolvedPolicy<CopyPolicy, Policy, CopyTuning<Value>>>
void gridFill(Dst&& dst, const Value& value, const Exec& executor) {
  detail::checkArgument("gridFill", "dst", detail::viewOf(dst));
  detail::copy<Resolved>("gridFill", constantPtr(value, dst.rows, dst.cols), detail::viewOf(dst), detail::extentOf(dst),
                         detail::canonical(executor));
}

/// `dst(y, x) = saturate_cast(op(src(y, x)))`. For several inputs, pass a zipPtr. Overlap is as for gridCopy.
template <class Policy = DefaultCopyPolicy, Readable Src, Images Dst, class Op, Executor Exec,
          class Resolved = detail::CopyPolicyFor<Policy, ValueOf<Src>>>
void gridTransform(const Src& src, Dst&& dst, const Op& op, const Exec& executor) {
  detail::copyAny<Policy, Resolved>("gridTransform", transformPtr(src, op), detail::viewOf(dst),
                                    detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
