// The exact distance transform. Columns come first: each pixel's nearest zero in its own column is its site. A row's
// results then lie on the lower envelope of one parabola for each site.
#pragma once

#include <gpuprim/block/collect.hpp>
#include <gpuprim/grid/detail/bands.hpp>
#include <gpuprim/grid/detail/words.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/util/real.hpp>

namespace gpuprim::detail {

inline constexpr int no_site = highest<int>;

/// For each column of each band of 32 rows: its zeros as bits, and the rows of the nearest zeros outside the band.
struct ColumnZeros {
  BatchPtr<PtrStepSz<unsigned>> inBand;
  BatchPtr<PtrStepSz<int>> above;
  BatchPtr<PtrStepSz<int>> below;

  struct Band {
    unsigned bits;
    int above;
    int below;

    /// How far below row `y` the nearest zero lies, or `no_site`. A tie goes to the upper one.
    GPUPRIM_HD int siteFrom(int y) const {
      const int row = y % word_bits;
      const unsigned upper = bits << (word_bits - 1 - row);
      const unsigned lower = bits >> row;
      const int up = upper != 0 ? word_bits - 1 - lastBit(upper) : above == no_site ? no_site : y - above;
      const int down = lower != 0 ? firstBit(lower) : below == no_site ? no_site : below - y;
      return up <= down && up != no_site ? -up : down;
    }
  };
};

template <Readable Src>
struct BandZerosTile {
  static constexpr int threads = 128;
  static constexpr int length = lesser(packet_length<largest_element_bytes<Src>>, 4);
  using Shared = NoShared;

  Src src;
  ColumnZeros zeros;
  Bands<threads> places{zeros.inBand.rows, divideUp(zeros.inBand.cols, length)};

  TileGrid grid() const { return places.grid(countOf(src)); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const auto& image = itemOf(src, block.item);
    places.forEach(block, [&](int band, int place) {
      const int top = band * word_bits;
      const int x = place * length;
      Array<unsigned, length> bits{};
      readColumn<length>(image, x, [&](auto runs) {
        constexpr bool quick = decltype(runs)::access != Access::single && largest_element_bytes<Src> == 1;
        forEachLoaded<quick ? 16 : 4>(
            0, 1, lesser(image.rows - top, word_bits), [&](int row) { return runs.load(image, top + row, x); },
            [&](int row, const auto& run) {
              GPUPRIM_UNROLL
              for (int i = 0; i < length; ++i) bits[i] |= isSet(run[i]) ? 0 : 1U << row;
            });
      });
      writeRun(zeros.inBand[block.item], band, x, makePacket<length>([&](int i) { return bits[i]; }));
    });
  }
};

/// A thread carries the nearest zero down one column of bands, or in the second row of blocks, up.
struct CarryZerosTile {
  static constexpr int threads = 64;
  using Shared = NoShared;

  ColumnZeros zeros;

  TileGrid grid() const { return {divideUp(zeros.inBand.cols, threads), 2, zeros.inBand.count}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const bool downwards = block.y == 0;
    const PtrStepSz<unsigned> inBand = zeros.inBand[block.item];
    const PtrStepSz<int> outside = (downwards ? zeros.above : zeros.below)[block.item];
    const auto bandOf = [&](int i) { return downwards ? i : inBand.rows - 1 - i; };
    block.phase([&](int thread) {
      const int x = block.x * threads + thread;
      if (x >= inBand.cols) return;
      int nearest = no_site;
      forEachLoaded<16>(
          0, 1, inBand.rows, [&](int i) { return inBand(bandOf(i), x); },
          [&](int i, unsigned bits) {
            outside(bandOf(i), x) = nearest;
            if (bits != 0) nearest = bandOf(i) * word_bits + (downwards ? lastBit(bits) : firstBit(bits));
          });
    });
  }
};

/// The sites of some rows, laid end to end in whole words, and which of them are on their row's lower envelope.
struct Envelope {
  /// The room for a word's sites, which spreads words over the banks.
  static constexpr int site_pitch = word_bits + 1;
  static constexpr int ints_per_word = site_pitch + 2;

  struct Site {
    int place;
    std::uint64_t square;

    GPUPRIM_HD std::uint64_t squareFrom(int pixel) const { return square + squared(pixel - place); }
  };

  int* sites;
  unsigned* members;
  /// For each word, the first member in a later one.
  int* later;

  GPUPRIM_HD Envelope(int* memory, int words)
      : sites(memory + 2 * words), members(reinterpret_cast<unsigned*>(memory)), later(memory + words) {}

  GPUPRIM_HD static std::uint64_t squared(int value) { return static_cast<std::uint64_t>(std::int64_t{value} * value); }

  GPUPRIM_HD int& offsetAt(int place) const {
    return sites[static_cast<unsigned>(place) + static_cast<unsigned>(place) / word_bits];
  }
  GPUPRIM_HD Site siteAt(int place) const { return {place, squared(offsetAt(place))}; }

  /// Whether `b`, which lies between the others, is nowhere nearer than both. No product exceeds 2^62.
  GPUPRIM_HD static bool isHidden(Site a, Site b, Site c) {
    const auto left = static_cast<unsigned>(b.place - a.place);
    const auto right = static_cast<unsigned>(c.place - b.place);
    const std::uint64_t sag = std::uint64_t{left} * right;
    return sag <= b.square && c.square * left + a.square * right <= (b.square - sag) * (left + right);
  }

  /// Finds the envelope of one word's sites alone. Its bits are the stack.
  GPUPRIM_HD void build(int word, int count) const {
    const int first = word * word_bits;
    unsigned stack = 0;
    unsigned underTop = 0;
    Site top{};
    Site under{};
    // One loop both pushes and pops, so that a thread never waits for the pops of another.
    for (int i = 0; i < count;) {
      const int offset = sites[std::size_t{site_pitch} * static_cast<unsigned>(word) + static_cast<unsigned>(i)];
      const Site next{first + i, squared(offset)};
      if (offset == no_site) {
        ++i;
      } else if (underTop != 0 && isHidden(under, top, next)) {
        stack = underTop;
        underTop &= ~(1U << (under.place - first));
        top = under;
        if (underTop != 0) under = siteAt(first + lastBit(underTop));
      } else {
        underTop = stack;
        stack |= 1U << i++;
        under = top;
        top = next;
      }
    }
    members[word] = stack;
  }

  /// Joins the envelope of the words from `begin` up to `middle` with that from there up to `end`.
  GPUPRIM_HD void join(int begin, int middle, int end) const {
    Cursor<-1> left(*this, middle - 1, begin);
    Cursor<1> right(*this, middle, end - 1);
    Site b = left.take();
    Site c = right.take();
    if (b.place < 0 || c.place < 0) return;
    for (Site a = left.take(), d = right.take();;) {
      if (a.place >= 0 && isHidden(a, b, c)) {
        drop(b);
        b = a;
        a = left.take();
      } else if (d.place >= 0 && isHidden(b, c, d)) {
        drop(c);
        c = d;
        d = right.take();
      } else {
        return;
      }
    }
  }

  /// The first member from a place on, or `no_site`. It needs `later`.
  GPUPRIM_HD int memberFrom(int place) const {
    const unsigned rest = members[place >> 5] >> (place & (word_bits - 1));
    return rest != 0 ? place + firstBit(rest) : later[place >> 5];
  }

  GPUPRIM_HD int memberAfter(int place) const {
    const unsigned rest = members[place >> 5] >> (place & (word_bits - 1)) >> 1;
    return rest != 0 ? place + 1 + firstBit(rest) : later[place >> 5];
  }

 private:
  /// Hands out members to the left or the right, and then sites at place -1.
  template <int Step>
  class Cursor {
   public:
    GPUPRIM_HD Cursor(const Envelope& envelope, int first, int last)
        : envelope_(envelope), word_(first), last_(last), rest_(envelope.members[first]) {}

    GPUPRIM_HD Site take() {
      while (rest_ == 0 && word_ != last_) rest_ = envelope_.members[word_ += Step];
      if (rest_ == 0) return {-1, 0};
      const int bit = Step < 0 ? lastBit(rest_) : firstBit(rest_);
      rest_ &= ~(1U << bit);
      return envelope_.siteAt(word_ * word_bits + bit);
    }

   private:
    const Envelope& envelope_;
    int word_;
    int last_;
    unsigned rest_;
  };

  GPUPRIM_HD void drop(Site site) const { members[site.place >> 5] &= ~(1U << (site.place & (word_bits - 1))); }
};

/// A block finishes as many rows as give each thread a word. With WithNearest, it stores a Zipped of distance and
/// Point.
template <class Policy, std::floating_point Real, bool WithNearest, Images Dst>
struct DistanceTile {
  static constexpr int threads = Policy::threads;
  using Shared = SharedBytes;

  ColumnZeros zeros;
  Dst dst;
  Words words{dst.rows, dst.cols};
  int blockRows = clamp(threads / words.perRow.divisor(), 1, words.rows);
  /// For rows that are too long for shared memory, ints_per_word for each word of each block.
  BatchPtr<PtrStepSz<Array<int, Envelope::ints_per_word>>> spill{{}, 0, 0};

  int blockWords() const { return blockRows * words.perRow.divisor(); }
  bool spills() const { return blockWords() > (max_shared_bytes - int{sizeof(Collect)}) / word_bytes; }
  int sharedBytes() const { return int{sizeof(Collect)} + (spills() ? 0 : blockWords() * word_bytes); }
  TileGrid grid() const { return {1, divideUp(words.rows, blockRows), countOf(dst)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const int top = block.y * blockRows;
    const int perRow = words.perRow.divisor();
    const int count = lesser(words.rows - top, blockRows) * perRow;
    const Envelope envelope(spill.count > 0 ? spill[block.item](block.y, 0).values
                                            : reinterpret_cast<int*>(shared.data() + sizeof(Collect)),
                            count);
    block.phase([&](int thread) { loadSites(envelope, block.item, top, count, thread); });
    block.phase([&](int thread) {
      for (int word = thread; word < count; word += threads) {
        envelope.build(word, lesser(words.cols - words.placeOf(word).x, word_bits));
      }
    });
    for (int half = 1; half < perRow; half *= 2) {
      const int joinsPerRow = divideUp(perRow - half, 2 * half);
      block.phase([&](int thread) {
        for (int i = thread; i < words.perRow.divide(count).quotient * joinsPerRow; i += threads) {
          const int row = blockRows == 1 ? 0 : divideSmall(i, joinsPerRow);
          const int middle = row * perRow + (i - row * joinsPerRow) * 2 * half + half;
          envelope.join(middle - half, middle, lesser(middle + half, (row + 1) * perRow));
        }
      });
    }
    linkWords(block, *reinterpret_cast<Collect*>(shared.data()), envelope, count);
    const auto& image = itemOf(dst, block.item);
    block.phase([&](int thread) {
      for (int place = thread * length; place < count * word_bits; place += threads * length) {
        const Position at = pixelAt(place);
        if (at.x < words.cols) storeRun(envelope, image, place, {top + at.y, at.x});
      }
    });
  }

 private:
  using Collect = CollectStorage<int, threads>;
  using Site = Envelope::Site;
  static constexpr int length = Policy::cols_per_thread;
  static constexpr int word_bytes = Envelope::ints_per_word * int{sizeof(int)};

  struct Lesser {
    GPUPRIM_HD int operator()(int a, int b) const { return lesser(a, b); }
  };

  GPUPRIM_HD Position pixelAt(int place) const {
    const Position word = words.placeOf(place >> 5);
    return {word.y, word.x + (place & (word_bits - 1))};
  }

  GPUPRIM_HD void loadSites(const Envelope& envelope, int item, int top, int count, int thread) const {
    constexpr int run = 4;
    const auto bandsAt = [&](int i) {
      const Position at = pixelAt(i * run);
      const auto read = [&](const auto& images) {
        return readRun<run>(images[item], (top + at.y) / word_bits, lesser(at.x, alignDown(words.cols - 1, run)));
      };
      return makeZipped(read(zeros.inBand), read(zeros.above), read(zeros.below));
    };
    forEachLoaded<2>(thread, threads, count * (word_bits / run), bandsAt, [&](int i, const auto& bands) {
      const auto [bits, above, below] = bands;
      GPUPRIM_UNROLL
      for (int k = 0; k < run; ++k) {
        (&envelope.offsetAt(i * run))[k] =
            ColumnZeros::Band{bits[k], above[k], below[k]}.siteFrom(top + pixelAt(i * run).y);
      }
    });
  }

  /// Fills `later`, from the last word back.
  GPUPRIM_HD static void linkWords(const ThreadBlock<threads>& block, Collect& collect, const Envelope& envelope,
                                   int count) {
    int reached = no_site;
    for (int last = count - 1; last >= 0; last -= threads) {
      PerThread<int, threads> firsts;
      block.turns.template each<threads>([&](int thread) {
        const unsigned members = thread <= last ? envelope.members[last - thread] : 0;
        firsts[thread] = members == 0 ? no_site : (last - thread) * word_bits + firstBit(members);
      });
      const int beyond = reached;
      scanBlock(block, collect, firsts, int{no_site}, Lesser{}, [&](int thread, int after, int all) {
        if (thread <= last) envelope.later[last - thread] = lesser(after, beyond);
        reached = lesser(all, beyond);
      });
    }
  }

  /// The member that is nearest to a place in the row from `begin` up to `end`: the first that the next does not beat.
  GPUPRIM_HD static int nearestTo(const Envelope& envelope, int place, int begin, int end) {
    const int own = envelope.offsetAt(place);
    const int reach = own < 0 ? -own : own;
    int low = place - lesser(reach, place - begin);
    for (int high = place + lesser(reach, end - 1 - place); low < high;) {
      const int middle = low + (high - low) / 2;
      const int member = envelope.memberFrom(middle);
      const int next = member < high ? envelope.memberAfter(member) : no_site;
      if (next < end && envelope.siteAt(next).squareFrom(place) < envelope.siteAt(member).squareFrom(place)) {
        low = next;
      } else {
        high = middle;
      }
    }
    return envelope.memberFrom(low);
  }

  template <Images Image>
  GPUPRIM_HD void storeRun(const Envelope& envelope, const Image& image, int place, Position at) const {
    const int begin = place - at.x;
    const int end = begin + words.cols;
    // One that is not there is infinitely far.
    const auto siteOrNone = [&](int member) { return member < end ? envelope.siteAt(member) : Site{place, none}; };
    const auto following = [&](Site site) {
      return siteOrNone(site.square == none ? no_site : envelope.memberAfter(site.place));
    };
    Site nearest = siteOrNone(nearestTo(envelope, place, begin, end));
    Site next = following(nearest);
    constexpr int packet = lesser(length, store_length<largest_element_bytes<Dst>>);
    GPUPRIM_NO_UNROLL
    for (int done = 0; done < length; done += packet) {
      const auto results = makePacket<packet>([&](int i) {
        const int pixel = place + done + i;
        while (next.squareFrom(pixel) < nearest.squareFrom(pixel)) next = following(nearest = next);
        const bool found = nearest.square != none;
        const Real distance = found ? std::sqrt(static_cast<Real>(nearest.squareFrom(pixel))) : infinity<Real>;
        if constexpr (WithNearest) {
          return makeZipped(
              distance, found ? Point{nearest.place - begin, at.y + envelope.offsetAt(nearest.place)} : Point{-1, -1});
        } else {
          return distance;
        }
      });
      if (at.x + done < words.cols) writeRun(image, at.y, at.x + done, results);
    }
  }

  static constexpr std::uint64_t none = std::uint64_t{1} << 63;
};

}  // namespace gpuprim::detail
