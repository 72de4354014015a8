// Keeps apart the code of files that were compiled in different ways. The linker would merge it by its names.
#pragma once

#if defined(__CUDACC__)
#define GPUPRIM_BUILD_TARGETS cuda, __CUDA_ARCH_LIST__
#else
#define GPUPRIM_BUILD_TARGETS host
#endif

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define GPUPRIM_BUILD_STREAM per_thread_
#else
#define GPUPRIM_BUILD_STREAM
#endif

#if defined(_OPENMP)
#define GPUPRIM_BUILD_THREADS openmp_
#else
#define GPUPRIM_BUILD_THREADS
#endif

#define GPUPRIM_JOIN_PADDED(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, ...) \
  a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p##q##r##s##t
#define GPUPRIM_JOIN(...) GPUPRIM_JOIN_PADDED(__VA_ARGS__, , , , , , , , , , , , , , , , , , , , )

/// Such as built_for_cuda750900, or built_for_openmp_host.
#define GPUPRIM_BUILD_NAME GPUPRIM_JOIN(built_for_, GPUPRIM_BUILD_STREAM, GPUPRIM_BUILD_THREADS, GPUPRIM_BUILD_TARGETS)

// Shared libraries must not see each other's either: two with one list of architectures may hold different code.
#if defined(__GNUC__) && !defined(_WIN32)
#define GPUPRIM_BUILD_VISIBILITY __attribute__((visibility("hidden")))
#else
#define GPUPRIM_BUILD_VISIBILITY
#endif

/// Surround inline functions and templates that lead to a launch. Types that files exchange stay outside.
#define GPUPRIM_PER_BUILD_BEGIN inline namespace GPUPRIM_BUILD_NAME GPUPRIM_BUILD_VISIBILITY {
#define GPUPRIM_PER_BUILD_END }
