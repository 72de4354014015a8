// Views that keep the memory of a temporary owner alive.
#pragma once

#include <gpuprim/ptr2d/glob.hpp>

#if !defined(__CUDACC_RTC__)
#include <gpuprim/util/host_atomics.hpp>

namespace gpuprim {
namespace detail {

/// A share in an object, which ends with the last share on the host. Unlike a std::shared_ptr it can go into a kernel,
/// whose copies do not count: freeing memory that the GPU can reach waits for the GPU.
class Share {
 public:
  Share() = default;

  template <std::movable Object>
  static Share in(Object object) {
    Share first;
    first.shared_ = new Holder<Object>(std::move(object));
    return first;
  }

  GPUPRIM_HD Share(const Share& other) noexcept : shared_(other.shared_) {
#if !defined(__CUDA_ARCH__)
    if (shared_ != nullptr) hostAtomicAdd(shared_->shares, 1L);
#endif
  }

  GPUPRIM_HD Share& operator=(Share other) noexcept {
    Counted* const own = shared_;
    shared_ = other.shared_;
    other.shared_ = own;
    return *this;
  }

  GPUPRIM_HD ~Share() { release(shared_); }

 private:
  struct Counted {
    long shares = 1;
    virtual ~Counted() = default;
  };

  template <class Object>
  struct Holder : Counted {
    Object object;
    explicit Holder(Object&& held) : object(std::move(held)) {}
  };

  GPUPRIM_HD static void release([[maybe_unused]] Counted* shared) {
#if !defined(__CUDA_ARCH__) && !defined(__clang_analyzer__)  // which cannot follow the count
    if (shared != nullptr && hostAtomicAdd(shared->shares, -1L) == 1) delete shared;
#endif
  }

  Counted* shared_ = nullptr;
};

}  // namespace detail

/// A temporary one may become a plain view unless it is the `Last` to keep the memory, or was found `alone` with it.
template <Element T, Reach Where, bool Last = true>
struct KeptPtr : ResidentPtr<T, Where> {
  static constexpr bool keeps_memory = Last;

  detail::Share memory;
  bool alone;

  GPUPRIM_HD KeptPtr(const PtrStepSz<T>& view, const detail::Share& share, bool unshared = Last)
      : ResidentPtr<T, Where>(view), memory(share), alone(unshared) {}

  GPUPRIM_HD KeptPtr roi(Rect rect) const { return {PtrStepSz<T>::roi(rect), memory, alone}; }
};

}  // namespace gpuprim
#endif
