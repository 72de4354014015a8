// An image as words of 32 pixels in raster order, which is how lists and labels see it.
#pragma once

#include <gpuprim/block/runs.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/util/bits.hpp>

namespace gpuprim::detail {

/// Numbers the words. Each row starts a new one.
struct Words {
  int rows;
  int cols;
  FastDivisor perRow;
  int count;

  Words(int rowCount, int colCount)
      : rows(rowCount),
        cols(colCount),
        perRow(greater(divideUp(cols, word_bits), 1)),
        count(cols == 0 ? 0 : rows * perRow.divisor()) {}

  /// That of a word's first pixel.
  GPUPRIM_HD Position placeOf(int word) const {
    const Division at = perRow.divide(word);
    return {at.quotient, at.remainder * word_bits};
  }
};

/// A bit for each pixel, with a row of words for each image of a batch. Bits past the last column are clear.
struct BitImages : Words {
  PtrStepSz<unsigned> bits;

  /// Stores Length bits, from a column that is a multiple of that.
  template <int Length>
  GPUPRIM_HD void storePiece(int item, int word, int offset, unsigned piece) const {
    using Piece = Word<Length / 8>;
    reinterpret_cast<Piece*>(&bits(item, word))[offset / Length] = {static_cast<typename Piece::Unit>(piece)};
  }
};

/// Cuts words into stretches, one to a block, which are so few that each block can add up the counts of the others.
struct Chunks {
  static constexpr int most = 1024;

  int words;
  int length;
  int count;

  /// `length` becomes a multiple of `unit`.
  Chunks(int wordCount, int unit)
      : words(wordCount),
        length(divideUp(greater(divideUp(words, most), 1), unit) * unit),
        count(greater(divideUp(words, length), 1)) {}

  GPUPRIM_HD int begin(int chunk) const { return chunk * length; }
  GPUPRIM_HD int end(int chunk) const { return lesser(begin(chunk) + length, words); }
};

/// Whether a pixel counts as part of a mask.
template <class Value>
GPUPRIM_HD bool isSet(const Value& value) {
  if constexpr (is_masked<Value>) {
    return value.selected && isSet(value.value);
  } else {
    return saturate_cast<bool>(value);
  }
}

/// Which pixels of a piece are set.
struct SetBits {
  unsigned bits = 0;

  template <class Value, int N>
  GPUPRIM_HD void add(const Packet<Value, N>& run, int offset) {
    if constexpr (std::integral<Value> && sizeof(Value) == 1 && N % 4 == 0) {
      const auto fours = __builtin_bit_cast(Packet<unsigned, N / 4>, run);
      GPUPRIM_UNROLL
      for (int i = 0; i < N / 4; ++i) {
        // The sum carries into the top bit of each byte that is not zero, and the product gathers those.
        const unsigned tops = (((fours[i] & 0x7F7F7F7FU) + 0x7F7F7F7FU) | fours[i]) & 0x80808080U;
        bits |= tops * 0x00204081U >> 28 << (offset + 4 * i);
      }
    } else {
      GPUPRIM_UNROLL
      for (int i = 0; i < N; ++i) bits |= isSet(run[i]) ? 1U << (offset + i) : 0;
    }
  }
};

/// A block reads words in rounds. Each thread takes pieces of them: whole packets, of at least Least pixels.
template <class Policy, Readable Src, int Least>
struct Pieces {
  static constexpr int threads = Policy::threads;
  static constexpr int packet = packet_length<largest_element_bytes<Src>>;
  static constexpr int length = greater(packet, Least);
  static constexpr int per_word = word_bits / length;
  static constexpr int per_thread = greater(Policy::packets_per_thread * packet / length, 1);
  static constexpr int round_words = threads * per_thread / per_word;
  static_assert(threads % warp_size == 0, "gpuprim: choose a multiple of 32 for threads");

  /// Asks for the round that starts at word `first`, where that reads no memory.
  GPUPRIM_HD static void prefetchFrom([[maybe_unused]] const Src& src, [[maybe_unused]] const Words& words,
                                      [[maybe_unused]] int item, [[maybe_unused]] int first,
                                      [[maybe_unused]] int thread) {
    if constexpr (Pitched<ItemOf<Src>> && (!Batch<Src> || is_strided_batch<Src>)) {
      constexpr int step = greater(2 * sector_bytes / int{sizeof(ValueOf<Src>)} / word_bits, 1);
      for (int word = first + thread * step; word < lesser(first + round_words, words.count); word += threads * step) {
        const Position at = words.placeOf(word);
        prefetch(&itemOf(src, item).pitchedMemory()(at.y, at.x));
      }
    }
  }

  /// One thread's part of the words from `first` up to `end`, which are at most a round. Calls `use(piece, summary)`
  /// with the number of each piece in the round, and a Summary that has been given its pixels by `add(run, offset)`.
  template <class Summary, Source Image, class Use>
  GPUPRIM_HD static void summarize(const Image& src, const Words& words, int first, int end, int thread,
                                   const Use& use) {
    const int pieces = (end - first) * per_word;
    const auto placeOf = [&](int piece) {
      const Position word = words.placeOf(first + piece / per_word);
      return Position{word.y, word.x + piece % per_word * length};
    };
    unsigned done = 0;
    tryPackets<packet, Src>(packetsAligned<packet>(src), [&](auto runs) {
      const int last = alignDown(src.cols - runs.margin, length) - length;
      constexpr int least = alignUp(decltype(runs)::margin, length);
      if (last < least) return false;
      constexpr int packets = length / packet;
      const auto loaded = loadAll<per_thread * packets>([&](int i) {
        const Position at = placeOf(lesser(thread + i / packets * threads, pieces - 1));
        return runs.load(src, at.y, clamp(at.x, least, last) + i % packets * packet);
      });
      GPUPRIM_UNROLL
      for (int i = 0; i < per_thread; ++i) {
        Summary summary;
        GPUPRIM_UNROLL
        for (int k = 0; k < packets; ++k) summary.add(loaded[i * packets + k], k * packet);
        const int piece = thread + i * threads;
        const int x = placeOf(lesser(piece, pieces - 1)).x;
        if (piece >= pieces || x < least || x > last) continue;
        use(piece, summary);
        done |= 1U << i;
      }
      return true;
    });
    forEachBit(bitsThrough(per_thread - 1) & ~done, [&](int i) {
      const int piece = thread + i * threads;
      if (piece >= pieces) return;
      const Position at = placeOf(piece);
      Summary summary;
      forEachLoaded<4>(
          0, 1, lesser(src.cols - at.x, length), [&](int k) { return Singles::load(src, at.y, at.x + k); },
          [&](int k, const auto& pixel) { summary.add(pixel, k); });
      use(piece, summary);
    });
  }
};

}  // namespace gpuprim::detail
