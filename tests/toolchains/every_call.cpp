// Every header, and the catalogue's calls with their default policies, for scripts/check-toolchains. nvcc compiles them
// for a stream. Other compilers make a program, whose launches refuse more shared memory than sm_75 has.
#include <cstdio>
#include <exception>
#include <gpuprim/fft/plan.hpp>
#include <gpuprim/gpuprim.hpp>
#include <gpuprim/interop/dlpack.hpp>
#include <gpuprim/interop/mdspan.hpp>
#include <gpuprim/interop/opencv.hpp>
#include <gpuprim/interop/pitched.hpp>
#include <gpuprim/interop/thrust.hpp>
#include <utility>

#if __has_include(<cufft.h>)
#include <gpuprim/fft/cufft.hpp>
#endif
#if __has_include(<fftw3.h>)
#include <gpuprim/fft/fftw.hpp>
#endif

#include "catalog/catalog.hpp"

using namespace gpuprim;

namespace {

#if defined(__CUDACC__)
constexpr Device exec{};
#else
constexpr Host exec{};
#endif

template <Element T>
using Image = MatFor<decltype(exec), T>;

template <Pixel T>
void callAll() {
  catalog::forEachEntry<T, catalog::Purpose::toolchains>([]<class Entry>(const Entry& entry) {
    const catalog::Sizes sizes = sizesOf(entry, {132, 132});  // More than any default tile.
    Image<T> src(sizes.src.rows, sizes.src.cols);
    Image<typename Entry::Result> dst(sizes.dst.rows, sizes.dst.cols);
    gridFill(src, T{}, exec);
    entry.call(std::as_const(src), dst, exec);
  });
}

/// A functor in an unnamed namespace gives the adaptors around it a visibility that compilers may warn about.
struct Unchanged {
  GPUPRIM_HD uchar operator()(uchar value) const { return value; }
};

}  // namespace

int main() try {
  Image<uchar> image(2, 2);
  gridFill(onStore(splitRows(image, 2), Unchanged{}), uchar{}, exec);
  callAll<uchar>();
#if !defined(__CUDACC__) || !defined(GPUPRIM_TEST_QUICK)
  callAll<MakeVec<double, 4>>();
#endif
#if !defined(__CUDACC__) && !defined(GPUPRIM_TEST_QUICK)
  // Default tiles shrink in steps, and these are the widest elements before each.
  callAll<float>();
  callAll<float2>();
  callAll<float3>();
  callAll<float4>();
#endif
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
