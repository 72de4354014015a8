// The way out for a tile of results whose rows are not aligned. Stored as runs, each sector would reach the L2 cache in
// several parts, and a part takes as long as the whole. So they wait in shared memory, and leave it word by word.
#pragma once

#include <gpuprim/block/tile.hpp>
#include <gpuprim/ptr2d/batch.hpp>

namespace gpuprim::detail {

/// For a destination that cannot have one.
struct NoOutbox {
  template <int Rows>
  GPUPRIM_HD static bool takes(int /*y*/, int /*x*/, const auto& /*runOf*/) {
    return false;
  }

  GPUPRIM_HD static void send(const auto& /*block*/, const auto& /*dst*/) {}
};

/// Room for the `results` of one block. It is closed if its pitch is 0.
template <Pixel T>
class Outbox {
 public:
  GPUPRIM_HD Outbox(Rect results, std::byte* memory, int pitch) : results_(results), memory_(memory), pitch_(pitch) {}

  /// If it is open, takes the packets `runOf(i)` for the Rows rows from (y, x), which may lie past the image.
  template <int Rows, class RunOf>
  GPUPRIM_HD bool takes(int y, int x, const RunOf& runOf) const {
    if (pitch_ == 0) return false;
    const auto room =
        SharedTile<T>(results_.height, results_.width, memory_, {pitch_}).from(y - results_.y, x - results_.x);
    GPUPRIM_UNROLL
    for (int i = 0; i < Rows; ++i) room.storePacket(i, 0, castPacket<T>(runOf(i)));
    return true;
  }

  /// If it is open, a phase that stores all its results.
  template <int Threads, InMemory Dst>
  GPUPRIM_HD void send(const ThreadBlock<Threads>& block, const Dst& dst) const {
    if (pitch_ == 0) return;
    const GlobPtr<std::byte> target(reinterpret_cast<std::byte*>(&dst(results_.y, results_.x)), dst.step);
    block.phase([&](int thread) {
      sendWords<Threads>(target, thread);
      if constexpr (unit < word) sendEnds<Threads>(target, thread);
    });
  }

 private:
  static constexpr int word = 4;
  static constexpr int unit = lesser(int{alignof(T)}, word);

  GPUPRIM_HD int rowBytes() const { return results_.width * int{sizeof(T)}; }

  /// The bytes before a row's first whole word.
  GPUPRIM_HD static int leadOf(const std::byte* row) { return unit < word ? -bytesPast(row, word) & (word - 1) : 0; }

  template <int Threads>
  GPUPRIM_HD void sendWords(GlobPtr<std::byte> target, int thread) const {
    forEachColumn<Threads>(thread, rowBytes() / word, [&](int column, int firstRow, int rowStep) {
      const int first = column * word;
      std::size_t down = static_cast<unsigned>(firstRow) * target.step;
      GPUPRIM_UNROLL_BY(2)
      for (int y = firstRow; y < results_.height; y += rowStep, down += static_cast<unsigned>(rowStep) * target.step) {
        std::byte* to = target.data + first + down;
        const auto* words = reinterpret_cast<const Word<word>*>(memory_ + y * pitch_ + first);
        const int lead = leadOf(to);
        const unsigned value = wordAcross(words[0].units[0], unit < word ? words[1].units[0] : 0, lead);
        if (unit == word || lead <= rowBytes() - first - word) *reinterpret_cast<Word<word>*>(to + lead) = {value};
      }
    });
  }

  /// What lies before and after the whole words of each row: one word's worth, or under two if the length is odd.
  template <int Threads>
  GPUPRIM_HD void sendEnds(GlobPtr<std::byte> target, int thread) const {
    const int shift = (unit == 1 ? 2 : 1) + (rowBytes() % word == 0 ? 0 : 1);
    GPUPRIM_NO_UNROLL
    for (int i = thread; i < results_.height << shift; i += Threads) {
      const int y = i >> shift;
      const int lead = lesser(leadOf(target.row(y)), rowBytes());
      int byte = (i - (y << shift)) * unit;
      if (byte >= lead) byte += alignDown(rowBytes() - lead, word);
      if (byte >= rowBytes()) continue;
      *reinterpret_cast<Word<unit>*>(target.row(y) + byte) =
          *reinterpret_cast<Word<unit>*>(memory_ + y * pitch_ + byte);
    }
  }

  Rect results_;
  std::byte* memory_;
  int pitch_;
};

/// Decides for a launch whether its blocks, which store runs of Run pixels, have an outbox, and places that.
template <Images Dst, int Run>
class OutboxPlan {
  /// Runs of three channels gain nothing, since their lanes join them into words anyway.
  static constexpr bool serves = [] {
    if constexpr (InMemory<Dst> || is_strided_batch<Dst>) {
      if constexpr (Pixel<ValueOf<Dst>>) return Run > 1 && channel_count<ValueOf<Dst>> != 3;
    }
    return false;
  }();

 public:
  OutboxPlan() = default;

  /// For tiles of `rows` x `cols`, whose body uses `bodyBytes` of shared memory.
  OutboxPlan([[maybe_unused]] const Dst& dst, [[maybe_unused]] int rows, [[maybe_unused]] int cols, int bodyBytes)
      : offset_(alignUp(bodyBytes, widest_access)), sharedBytes_(bodyBytes) {
    if constexpr (serves) {
      if (packetsAligned<Run>(itemOf(dst, 0)) && packetsAligned<Run>(itemOf(dst, countOf(dst) > 1 ? 1 : 0))) return;
      // The last word of a row is read with the one after it.
      const int pitch = oddPitch(cols * int{sizeof(ValueOf<Dst>)} + 1, widest_access);
      // With more, too few blocks would share a multiprocessor.
      if (rows > (max_shared_bytes / 2 - offset_) / pitch) return;
      pitch_ = pitch;
      sharedBytes_ = offset_ + rows * pitch;
    }
  }

  /// The body's and the outbox's together.
  int sharedBytes() const { return sharedBytes_; }

  /// For `results` of `image`. It is closed if that item of a batch happens to be aligned.
  template <Images Item>
  GPUPRIM_HD auto outboxFor([[maybe_unused]] const Item& image, [[maybe_unused]] Rect results,
                            [[maybe_unused]] SharedBytes& shared) const {
    if constexpr (serves) {
      return Outbox<ValueOf<Dst>>(results, shared.data() + offset_, packetsAligned<Run>(image) ? 0 : pitch_);
    } else {
      return NoOutbox{};
    }
  }

 private:
  int offset_ = 0;
  int pitch_ = 0;
  int sharedBytes_ = 0;
};

}  // namespace gpuprim::detail
