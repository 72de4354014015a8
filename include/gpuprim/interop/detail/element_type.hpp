// Element types as values, to compare T with a type that another library knows only at run time.
#pragma once

#include <climits>
#include <concepts>
#include <cstdint>
#include <gpuprim/core/error.hpp>
#include <gpuprim/util/vec_traits.hpp>
#include <string>
#include <string_view>
#include <type_traits>

namespace gpuprim::detail {

/// A pixel type that may be const.
template <class T>
concept StoredPixel = Pixel<std::remove_const_t<T>>;

/// With `bits`, a `kind` spells a name such as uint8 or bfloat16.
struct ChannelType {
  std::string_view kind;
  int bits;

  bool operator==(const ChannelType&) const = default;
};

template <Scalar T>
constexpr ChannelType channelType() {
  constexpr int bits = sizeof(T) * CHAR_BIT;
  if constexpr (std::same_as<T, bool>) {
    return {"bool", bits};
  } else if constexpr (std::is_integral_v<T>) {
    return {std::is_signed_v<T> ? "int" : "uint", bits};
  } else {
    return {std::same_as<T, __nv_bfloat16> ? "bfloat" : "float", bits};
  }
}

inline std::string elementName(ChannelType type, std::int64_t channels) {
  return text(channels) + " x " + std::string(type.kind) + text(type.bits);
}

/// Refuses an argument whose elements are not T's. A complex number counts as two channels.
template <StoredPixel T>
void checkElementType(const char* function, const char* argument, ChannelType type, std::int64_t channels) {
  using Value = std::remove_const_t<T>;
  constexpr ChannelType wanted = channelType<ChannelOf<Value>>();
  if (type != wanted || channels != channel_count<Value>) {
    refuse(function, argument, " has the element type ", elementName(type, channels).c_str(), ", but the view's is ",
           elementName(wanted, channel_count<Value>).c_str());
  }
}

}  // namespace gpuprim::detail
