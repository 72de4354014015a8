#pragma once

#include <gpuprim/grid/copy.hpp>

namespace gpuprim {

namespace detail {

template <class Policy, Readable Src, class Method, Images Dst, Executor Exec>
void launchResize(const char* function, const ResizePtr<Src, Method>& result, const Dst& dst, const Exec& executor) {
  using Resized = ResizePtr<Src, Method>;
  checkUniform<Dst>();
  checkCall<Exec, ValueOf<Resized>, Sizes::ragged>(function, result, dst, extentOf(result));
  if (isEmpty(extentOf(dst))) return;
  checkApart(function, {"src", result.inner}, {"dst", dst});

  launchResizeBody<Policy>(function, result, dst, executor);
}

template <class Policy, Readable Src, class Method, Images Dst, Executor Exec>
void resize(const ResizePtr<Src, Method>& result, Dst& dst, const Exec& executor) {
  constexpr const char* function = "gridResize";
  const auto out = withDepthOf<ResizePtr<Src, Method>>(dst, depthOf(result.inner));
  withShallow(function, result.inner, {{"dst", out}}, executor, [&]<class In>(const In& in, const Exec& exec) {
    launchResize<Policy>(function, ResizePtr<In, Method>(in, result.rows, result.cols, result.resizer), out, exec);
  });
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Resizes `src` to the size of `dst`, which must not overlap it. The bits are those of `resizePtr`.
template <class Policy = DefaultResizePolicy, Readable Src, Images Dst, ResizeMethod<ValueOf<Src>> Method,
          Executor Exec,
          class Resolved = detail::ResolvedPolicy<ResizePolicy, Policy, ResizeTuning<ValueOf<Src>, Method>>>
void gridResize(const Src& src, Dst&& dst, Method /*method*/, const Exec& executor) {
  if constexpr (detail::NeedsSampler<Src, Method>) {
    detail::checkUniform<Dst>();
    const auto result = detail::stretched<Method>("gridResize", src, dst.rows, dst.cols);
    // Each thread reads and checks its item's view, so it should make several results.
    detail::copy<CopyPolicy<Resolved::threads, (std::same_as<Method, Linear> ? 1 : 2) * Resolved::tile_rows>>(
        "gridResize", result, detail::withDepthOf<decltype(result)>(dst, detail::depthOf(result)),
        detail::extentOf(result), detail::canonical(executor));
  } else {
    detail::checkArgument("gridResize", "dst", detail::viewOf(dst));
    detail::resize<Resolved>(detail::resized<Method>("gridResize", detail::viewOf(src), dst.rows, dst.cols), dst,
                             detail::canonical(executor));
  }
}

/// The same by `factors`, which must give the size of `dst`.
template <class Policy = DefaultResizePolicy, Readable Src, Images Dst, ResizeMethod<ValueOf<Src>> Method,
          Executor Exec,
          class Resolved = detail::ResolvedPolicy<ResizePolicy, Policy, ResizeTuning<ValueOf<Src>, Method>>>
void gridResize(const Src& src, Dst&& dst, ResizeFactors factors, Method /*method*/, const Exec& executor) {
  detail::resize<Resolved>(detail::resized<Method>("gridResize", detail::viewOf(src), factors), dst,
                           detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
