// Annotations that let one piece of code build with nvcc and with a plain C++ compiler.
#pragma once

#include <gpuprim/version.hpp>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "gpuprim needs sm_75 or newer: pass -arch=sm_75 to nvcc, or set CMAKE_CUDA_ARCHITECTURES to 75"
#endif

#if defined(__CUDACC__)
/// Marks a function that both executors may call.
#define GPUPRIM_HD __host__ __device__ __forceinline__
// nvcc only warns when GPU code calls a host-only function, and then leaves the call out of the kernel. The mistake is
// usually in a user's functor, so these stay errors to the end of the file.
#pragma nv_diag_error 20011, 20013, 20014, 20015
#else
#define GPUPRIM_HD inline
#endif

#if defined(__CUDACC_RTC__)
#define GPUPRIM_OFFSET_OF(Type, member) __INTADDR__(&static_cast<Type*>(nullptr)->member)
#define GPUPRIM_MAY_ALIAS
#else
#define GPUPRIM_OFFSET_OF offsetof
#define GPUPRIM_MAY_ALIAS [[gnu::may_alias]]
#endif

/// As std::forward, without a template instance for each type.
#define GPUPRIM_FORWARD(name) static_cast<decltype(name)&&>(name)

#if defined(__CUDA_ARCH__)
/// Unrolls the next loop on the GPU, where an array stays in registers only if its indices are constants.
#define GPUPRIM_UNROLL _Pragma("unroll")
/// Keeps the next loop rolled on the GPU.
#define GPUPRIM_NO_UNROLL _Pragma("unroll 1")
/// Unrolls the next loop on the GPU by a factor that is a constant expression.
#define GPUPRIM_UNROLL_BY(factor) GPUPRIM_PRAGMA(unroll factor)
#define GPUPRIM_PRAGMA(text) _Pragma(#text)
#else
#define GPUPRIM_UNROLL_BY(factor)
#define GPUPRIM_UNROLL
#define GPUPRIM_NO_UNROLL
#endif
