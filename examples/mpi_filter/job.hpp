// All the MPI of this program. It is given host memory only, so it need not know CUDA.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "rows.hpp"

/// Whole rows on their way to or from another rank.
struct Message {
  int peer;
  Rows rows;
  std::vector<float> pixels;
};

/// Keeps MPI initialised.
class Job {
 public:
  Job(int& argc, char**& argv);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }

  /// This rank's number among those on its machine.
  int localRank() const { return localRank_; }

  /// Sends all of `outgoing`, and fills the pixels of all of `incoming`. Only their peers need call it too.
  static void exchange(const std::vector<Message>& outgoing, std::vector<Message>& incoming, int cols);

  /// Every rank's `value`, in the order of the ranks. All ranks must call it.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::vector<T> gather(const T& value) const {
    std::vector<T> all(static_cast<std::size_t>(size_));
    gatherBytes(&value, all.data(), sizeof(T));
    return all;
  }

  /// Writes each rank's rows to their place in one file, which appears whole or not at all. All ranks must call it.
  void write(const std::string& path, std::span<const float> pixels, Rows rows, int cols) const;

  /// Prints the message and ends all ranks. Ending this one alone would leave the others waiting for it.
  [[noreturn]] void abort(const std::string& message, int status) const;

 private:
  static void gatherBytes(const void* value, void* all, int bytes);

  int rank_ = 0;
  int size_ = 0;
  int localRank_ = 0;
};
