#pragma once

#include <gpuprim/grid/detail/template_tile.hpp>
#include <gpuprim/grid/detail/window_call.hpp>

namespace gpuprim {

/// The most pixels of a template. Each of its sums then fits 32 bits.
inline constexpr int max_template_pixels = 1 << 16;

template <class T>
struct TemplateSumsTuning : WindowPolicy<128, 32> {};

GPUPRIM_PER_BUILD_BEGIN

/// What every kind of template matching is made of. With p the pixel `src(y + i, x + j)` and t the pixel `templ(i, j)`,
/// `dst(y, x)` is the `uint3` of the sums of p t, p and p p. `src` needs a border. A batch may have a template for each
/// image.
template <class Policy = DefaultWindowPolicy, Readable Src, Readable Templ, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<WindowPolicy, Policy, TemplateSumsTuning<PixelOf<Src>>>>
void gridTemplateSums(const Src& src, const Templ& templ, Dst&& dst, const Exec& executor) {
  constexpr const char* function = "gridTemplateSums";
  using Pattern = detail::PixelsOf<const Templ&>;
  using Out = std::remove_cvref_t<decltype(detail::viewOf(dst))>;
  static_assert(std::same_as<PixelOf<Src>, uchar> && std::same_as<ValueOf<Pattern>, uchar>,
                "gpuprim: template sums take one channel of bytes; convert to grey, or correlate with gridFilter2D");
  detail::checkUniform<Templ>();
  detail::checkReach<Exec, Templ>();
  const Pattern pattern = detail::pixelsOf(templ);
  const Out out = detail::viewOf(dst);
  detail::checkArgument(function, "templ", pattern);
  detail::checkWindowSize(function, templ.rows, templ.cols);
  if (templ.rows * templ.cols > max_template_pixels) {
    detail::refuse(function, "templ is ", templ.rows, "x", templ.cols, ", but may have at most ", max_template_pixels,
                   " pixels");
  }
  if (Batch<Templ> && detail::countOf(templ) != detail::countOf(src)) {
    detail::refuse(function, "src has ", detail::countOf(src), " images, but there are ", detail::countOf(templ),
                   " templates");
  }
  detail::withWindowChecks<uint3>(function, detail::pixelsOf(src), out, detail::wholeOf(templ),
                                  detail::canonical(executor), [&]<class In>(const In& in, const auto& exec) {
                                    detail::checkMemory<Exec>(function, {{"templ", pattern}});
                                    detail::checkApart(function, {"templ", pattern}, {"dst", out});
                                    launch(function, detail::TemplateTile<Resolved, In, Pattern, Out>{in, pattern, out},
                                           exec);
                                  });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
