// Element-wise primitives: copy, fill and transform.
#pragma once

#include <gpuprim/grid/copy_policy.hpp>
#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/gather_call.hpp>
#include <gpuprim/grid/detail/small_copy_tile.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/constant.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {

namespace detail {

/// With AnyBody, the source may choose another body than Policy is for.
template <class Policy, bool AnyBody = false, Readable Src, Images Dst, Executor Exec>
void copy(const char* function, const Src& src, const Dst& dst, Extent result, const Exec& executor) {
  checkCall<Exec, ValueOf<Src>, Sizes::ragged>(function, src, dst, result);
  if (isEmpty(result)) return;
  checkApart(function, {"src", src}, {"dst", dst}, InPlace::allowed);
  if constexpr (AnyBody && HasOwnBody<Src, Dst, Exec>) {
    launchGather(function, src, dst, executor);
  } else {
    launchCopy<Policy>(function, src, dst, executor);
  }
}

template <class Policy, class T>
using CopyPolicyFor = ResolvedPolicy<CopyPolicy, Unchained<Policy, DefaultCopyPolicy>, CopyTuning<T>>;

/// Policy is as the user gave it.
template <class Policy, class Resolved, Readable Src, Images Dst, Executor Exec>
void copyAny(const char* function, const Src& src, const Dst& dst, const Exec& executor) {
  if constexpr (RunsAsChain<Policy, DefaultCopyPolicy, Src>) {
    storeChain<Policy>(function, src, dst, executor);
  } else {
    constexpr bool is_default = std::same_as<Policy, DefaultCopyPolicy>;
    using Chosen = std::conditional_t<is_default && BlendsInLoop<Src>, CopyPolicy<Resolved::threads, 1>, Resolved>;
    copy<Chosen, is_default>(function, src, withDepth<ValueOf<Src>>(dst, depthOf(src)), extentOf(src), executor);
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
