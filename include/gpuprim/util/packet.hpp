// Runs of neighbouring elements that move to and from memory in words of up to 16 bytes.
#pragma once

#include <gpuprim/util/array.hpp>
#include <gpuprim/util/integer.hpp>
#include <gpuprim/util/saturate_cast.hpp>

namespace gpuprim {
namespace detail {

inline constexpr int widest_access = 16;

template <int Bytes>
struct alignas(Bytes) GPUPRIM_MAY_ALIAS Word {
  using Unit = std::conditional_t<Bytes == 1, std::uint8_t, std::conditional_t<Bytes == 2, std::uint16_t, unsigned>>;
  Unit units[Bytes / sizeof(Unit)];
};

/// Values that only pass from one adaptor to the next, and so gain nothing from being packed.
template <class T>
concept StaysInRegisters = T::stays_in_registers;

/// A copy that is returned where one might expect a reference. Assigning to it would do nothing, so does not compile.
template <class T>
using Unassignable = std::conditional_t<std::is_class_v<T>, const T, T>;

/// The widest access that tiles `bytes` bytes.
GPUPRIM_HD constexpr int accessWidth(std::size_t bytes) {
  return static_cast<int>(lesser<std::size_t>(lowestBit(bytes), widest_access));
}

/// How many elements of this size a thread should move at once: about 16 bytes' worth, and a power of two.
template <std::size_t ElementBytes>
inline constexpr int packet_length =
    static_cast<int>(greater<std::size_t>(1, widest_access / std::bit_floor(ElementBytes)));

/// The same for stores. A packet of three words is written as three strided stores, and the shorter the stride, the
/// fewer partial sectors reach the L2 cache.
template <std::size_t ElementBytes>
inline constexpr int store_length =
    std::has_single_bit(ElementBytes) ? packet_length<ElementBytes> : 4 / lesser(accessWidth(ElementBytes), 4);

/// The fewest elements of T that fill whole 16-byte words.
template <class T>
inline constexpr int elements_per_whole_words = widest_access / accessWidth(sizeof(T));

}  // namespace detail

/// N consecutive elements of a row.
template <class T, int N>
class Packet {
 public:
  static constexpr int alignment = detail::accessWidth(sizeof(T) * N);

  GPUPRIM_HD static Packet load(const T* address) {
    Packet packet{};
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) packet.values_[i] = address[i];
    return packet;
  }

  GPUPRIM_HD void store(T* address) const {
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) address[i] = values_[i];
  }

  GPUPRIM_HD detail::Unassignable<T> operator[](int i) const { return values_[i]; }
  GPUPRIM_HD void set(int i, const T& value) { values_[i] = value; }

 private:
  T values_[N];
};

/// Elements that can live in memory are kept as 32-bit words, or the GPU would spend a register on every byte.
template <class T, int N>
  requires(std::is_trivially_copyable_v<T> && !detail::StaysInRegisters<T>)
class Packet<T, N> {
 public:
  /// What `load` and `store` require of their address.
  static constexpr int alignment = detail::accessWidth(sizeof(T) * N);

  GPUPRIM_HD static Packet load(const T* address) {
    Packet packet{};
    GPUPRIM_UNROLL
    for (int i = 0; i < bytes / alignment; ++i) {
      const Access access = reinterpret_cast<const Access*>(address)[i];
      packet.write(i, access);
    }
    return packet;
  }

  GPUPRIM_HD void store(T* address) const {
    GPUPRIM_UNROLL
    for (int i = 0; i < bytes / alignment; ++i) reinterpret_cast<Access*>(address)[i] = read<Access>(i);
  }

  GPUPRIM_HD detail::Unassignable<T> operator[](int i) const { return read<T>(i); }
  GPUPRIM_HD void set(int i, const T& value) { write(i, value); }

 private:
  using Access = detail::Word<alignment>;
  static constexpr int bytes = int{sizeof(T)} * N;

  // An Item as the largest pieces that never straddle two words.
  template <class Item>
  struct Pieces {
    using Piece = typename detail::Word<detail::accessWidth(sizeof(Item))>::Unit;
    static constexpr int count = int{sizeof(Item)} / int{sizeof(Piece)};
    static constexpr int per_word = 4 / sizeof(Piece);
    Piece values[count];
  };

  template <class Item>
  GPUPRIM_HD Item read(int index) const {
    using Split = Pieces<Item>;
    Split pieces;
#if defined(__CUDA_ARCH__)
    GPUPRIM_UNROLL
    for (int i = 0; i < Split::count; ++i) {
      const int piece = index * Split::count + i;
      unsigned value = words_[piece / Split::per_word];
      if constexpr (Split::per_word > 1) {
        // One instruction, where a shift and a mask take two. Selector 4 is a byte of zeros.
        const unsigned place = piece % Split::per_word;
        value = __byte_perm(value, 0, Split::per_word == 4 ? 0x4440 + place : 0x4410 + 0x22 * place);
        __builtin_assume(value <= detail::highest<typename Split::Piece>);
      }
      pieces.values[i] = static_cast<typename Split::Piece>(value);
    }
#else
    std::memcpy(&pieces, reinterpret_cast<const char*>(words_) + index * int{sizeof(Item)}, sizeof(Item));
#endif
    return __builtin_bit_cast(Item, pieces);
  }

  template <class Item>
  GPUPRIM_HD void write(int index, const Item& item) {
#if defined(__CUDA_ARCH__)
    using Split = Pieces<Item>;
    const auto pieces = __builtin_bit_cast(Split, item);
    GPUPRIM_UNROLL
    for (int i = 0; i < Split::count; ++i) {
      const int piece = index * Split::count + i;
      unsigned& word = words_[piece / Split::per_word];
      if constexpr (Split::per_word == 1) {
        word = pieces.values[i];
      } else {
        // A byte selector that keeps the word (0x3210), except at the piece's place, which takes bytes 4 and 5.
        constexpr unsigned mask = Split::per_word == 4 ? 0xF : 0xFF;
        const int place = piece % Split::per_word * (16 / Split::per_word);
        word = __byte_perm(word, pieces.values[i], (0x3210U & ~(mask << place)) | ((0x54U & mask) << place));
      }
    }
#else
    std::memcpy(reinterpret_cast<char*>(words_) + index * int{sizeof(Item)}, &item, sizeof(Item));
#endif
  }

  unsigned words_[(bytes + 3) / 4];
};

namespace detail {

/// Asks for memory to be brought into the L2 cache. That cache is coherent, so the memory may change meanwhile.
GPUPRIM_HD void prefetch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/// The packet of `make(0)` to `make(N - 1)`.
template <int N, class Make>
GPUPRIM_HD auto makePacket(const Make& make) {
  Packet<std::remove_cvref_t<decltype(make(0))>, N> packet{};
  GPUPRIM_UNROLL
  for (int i = 0; i < N; ++i) packet.set(i, make(i));
  return packet;
}

/// Each hexadecimal digit of `selector` picks a byte of the result: 0 to 3 from `low`, and 4 to 7 from `high`.
GPUPRIM_HD unsigned pickBytes(unsigned low, unsigned high, int selector) {
#if defined(__CUDA_ARCH__)
  return __byte_perm(low, high, selector);
#else
  const std::uint64_t both = std::uint64_t{high} << 32 | low;
  const auto byte = [&](int i) { return static_cast<unsigned>(both >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i; };
  return byte(0) | byte(1) | byte(2) | byte(3);
#endif
}

inline constexpr float byte_bias = 0x1p23F;

/// `byte_bias` plus byte `i` of a word, which only has to become the low bits of that float.
GPUPRIM_HD float biasedByte(unsigned word, unsigned i) {
#if defined(__CUDA_ARCH__)
  return __uint_as_float(__byte_perm(word, 0x4B000000, 0x7440 + i));
#else
  return byte_bias + static_cast<float>(word >> 8 * i & 0xFF);
#endif
}

#if defined(__CUDA_ARCH__)
/// Saturates and packs four values in two instructions rather than eight.
__device__ __forceinline__ unsigned packBytes(int a, int b, int c, int d) {
  unsigned word;
  asm("cvt.pack.sat.u8.s32.b32 %0, %2, %1, 0;" : "=r"(word) : "r"(c), "r"(d));
  asm("cvt.pack.sat.u8.s32.b32 %0, %2, %1, %0;" : "+r"(word) : "r"(a), "r"(b));
  return word;
}

__device__ __forceinline__ unsigned packBytes(float a, float b, float c, float d) {
  return packBytes(__float2int_rn(a), __float2int_rn(b), __float2int_rn(c), __float2int_rn(d));
}

/// Four bytes as floats. Unlike a conversion, the subtraction runs at the full rate.
__device__ __forceinline__ float4 unpackBytes(unsigned word) {
  const auto unpack = [&](unsigned i) { return biasedByte(word, i) - byte_bias; };
  return {unpack(0), unpack(1), unpack(2), unpack(3)};
}

template <class Bytes, class Wide, int N, class Channel = float>
concept WordsOfBytes =
    std::same_as<ChannelOf<Bytes>, uchar> && std::same_as<ChannelOf<Wide>, Channel> && (N * sizeof(Bytes) % 4 == 0);
#endif

template <class To, CastableTo<To> From, int N>
GPUPRIM_HD Packet<To, N> castPacket(const Packet<From, N>& packet) {
  if constexpr (std::same_as<From, To>) {
    return packet;
#if defined(__CUDA_ARCH__)
  } else if constexpr (WordsOfBytes<From, To, N>) {
    constexpr int word_count = N * sizeof(From) / 4;
    const auto in = __builtin_bit_cast(Packet<unsigned, word_count>, packet);
    const auto out = makePacket<word_count>([&](int i) { return unpackBytes(in[i]); });
    return __builtin_bit_cast(Packet<To, N>, out);
  } else if constexpr (WordsOfBytes<To, From, N> || WordsOfBytes<To, From, N, int>) {
    constexpr int word_count = N * sizeof(To) / 4;
    const auto in = __builtin_bit_cast(Packet<MakeVec<ChannelOf<From>, 4>, word_count>, packet);
    const auto out = makePacket<word_count>([&](int i) { return packBytes(in[i].x, in[i].y, in[i].z, in[i].w); });
    return __builtin_bit_cast(Packet<To, N>, out);
#endif
  } else {
    return makePacket<N>([&](int i) { return saturate_cast<To>(packet[i]); });
  }
}

}  // namespace detail
}  // namespace gpuprim
