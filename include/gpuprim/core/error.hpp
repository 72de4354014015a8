#pragma once

#include <gpuprim/util/macros.hpp>

#if !defined(__CUDACC_RTC__)
#include <cuda_runtime_api.h>

#include <charconv>
#include <gpuprim/util/rect.hpp>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace gpuprim {

/// The base of everything that gpuprim throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A call was refused before it wrote anything.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// The CUDA runtime reported a failure.
class CudaError : public Error {
 public:
  CudaError(cudaError_t status, const std::string& context)
      : Error(context + ": " + cudaGetErrorString(status) + " (" + cudaGetErrorName(status) + ")"), status_(status) {}

  cudaError_t status() const { return status_; }

 private:
  cudaError_t status_;
};

/// Throws CudaError, with `context` in its message, unless `status` is cudaSuccess.
inline void checkCuda(cudaError_t status, const char* context) {
  if (status == cudaSuccess) return;
  // The exception reports it; left in the runtime, it would be blamed on the caller's next launch.
  static_cast<void>(cudaGetLastError());
  throw CudaError(status, context);
}

namespace detail {

template <class Part>
std::string text(const Part& part) {
  if constexpr (std::is_floating_point_v<Part>) {
    char digits[64];  // the shortest that read back as the same number
    return {digits, std::to_chars(digits, digits + sizeof(digits), part).ptr};
  } else if constexpr (std::is_integral_v<Part>) {
    return std::to_string(part);
  } else if constexpr (std::is_same_v<Part, Rect>) {
    return "{x " + text(part.x) + ", y " + text(part.y) + ", width " + text(part.width) + ", height " +
           text(part.height) + "}";
  } else {
    return part;
  }
}

/// A part of a message without its type, so that messages are put together in one place. It refers to the value.
struct MessagePart {
  const void* value;
  std::string (*spell)(const void*);

  template <class Part>
  explicit MessagePart(const Part* part) : value(static_cast<const void*>(part)), spell(spellAs<Part>) {}

  template <class Part>
  static std::string spellAs(const void* part) {
    return text(*static_cast<const Part*>(part));
  }
};

/// Throws InvalidArgument with the message "gpuprim::<function>: <parts>".
[[noreturn, gnu::cold, gnu::noinline]] inline void throwRefusal(const char* function,
                                                                std::initializer_list<MessagePart> parts) {
  std::string message = std::string("gpuprim::").append(function).append(": ");
  for (const MessagePart& part : parts) message += part.spell(part.value);
  throw InvalidArgument(message);
}

}  // namespace detail
}  // namespace gpuprim
#endif

namespace gpuprim::detail {

/// Refuses an argument. The host throws InvalidArgument with all the parts of the message. A kernel cannot, so it
/// fails as an assertion does, and quotes a message of one part.
template <class First, class... Rest>
[[noreturn]] GPUPRIM_HD void refuse(const char* function, [[maybe_unused]] First first, [[maybe_unused]] Rest... rest) {
#if !defined(__CUDA_ARCH__)
  throwRefusal(function, {MessagePart(&first), MessagePart(&rest)...});
#else
  const char* message = "an argument is invalid";
  if constexpr (sizeof...(Rest) == 0 && requires { message = first; }) message = first;
#if defined(__CUDACC_RTC__)
  __assertfail(message, "gpuprim", 0, function, 1);
#elif defined(__GNUC__)
  __assert_fail(message, "gpuprim", 0, function);
#endif
  __trap();
  __builtin_unreachable();
#endif
}

}  // namespace gpuprim::detail
