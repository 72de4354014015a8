#include "job.hpp"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <random>
#include <stdexcept>
#include <thread>

namespace {

namespace fs = std::filesystem;

/// One row as an MPI type, which keeps the counts of large strips within an int.
class RowType {
 public:
  explicit RowType(int cols) {
    MPI_Type_contiguous(cols, MPI_FLOAT, &type_);
    MPI_Type_commit(&type_);
  }
  ~RowType() { MPI_Type_free(&type_); }
  RowType(const RowType&) = delete;
  RowType& operator=(const RowType&) = delete;

  MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_{};
};

/// Empty on success. Only calls on files return their errors: by default, any other MPI error ends the job.
std::string problemOf(int status) {
  if (status == MPI_SUCCESS) return {};
  int errorClass = 0;
  int length = 0;
  char text[MPI_MAX_ERROR_STRING];
  MPI_Error_class(status, &errorClass);
  MPI_Error_string(errorClass, text, &length);
  return text;
}

constexpr const char* cut_short = "the write was cut short; the disk may be full, or the size of files limited";

/// Says what went wrong on this rank, if anything. All ranks must call it.
std::string writeRows(const fs::path& path, std::span<const float> pixels, Rows rows, int cols) {
  const RowType row(cols);
  const MPI_Offset offset = MPI_Offset{rows.begin} * cols * MPI_Offset{sizeof(float)};
  MPI_File file{};
  const int opened =
      MPI_File_open(MPI_COMM_WORLD, path.c_str(), MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  if (opened != MPI_SUCCESS) return problemOf(opened);
  MPI_Status status{};
  const int written = MPI_File_write_at(file, offset, pixels.data(), rows.count(), row.get(), &status);
  const int closed = MPI_File_close(&file);
  if (written != MPI_SUCCESS || closed != MPI_SUCCESS) return problemOf(written != MPI_SUCCESS ? written : closed);
  // Open MPI calls a short write a success.
  int count = 0;
  MPI_Get_count(&status, row.get(), &count);
  return rows.count() == 0 || count == rows.count() ? "" : cut_short;
}

/// Gives a whole file its name, and the permissions of the one that it replaces. Says what went wrong, if anything.
std::string publish(const fs::path& temporary, const fs::path& destination, std::size_t bytes) try {
  if (fs::file_size(temporary) != bytes) return cut_short;
  if (fs::exists(destination)) fs::permissions(temporary, fs::status(destination).permissions());
  fs::rename(temporary, destination);
  return {};
} catch (const fs::filesystem_error& error) {
  return error.code().message();
}

}  // namespace

Job::Job(int& argc, char**& argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm machine{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &localRank_);
  MPI_Comm_free(&machine);
}

Job::~Job() { MPI_Finalize(); }

void Job::exchange(const std::vector<Message>& outgoing, std::vector<Message>& incoming, int cols) {
  const RowType row(cols);
  std::vector<MPI_Request> requests(incoming.size() + outgoing.size());
  MPI_Request* request = requests.data();
  for (Message& message : incoming) {
    MPI_Irecv(message.pixels.data(), message.rows.count(), row.get(), message.peer, 0, MPI_COMM_WORLD, request++);
  }
  for (const Message& message : outgoing) {
    MPI_Isend(message.pixels.data(), message.rows.count(), row.get(), message.peer, 0, MPI_COMM_WORLD, request++);
  }
  for (MPI_Request& pending : requests) MPI_Wait(&pending, MPI_STATUS_IGNORE);
}

void Job::gatherBytes(const void* value, void* all, int bytes) {
  MPI_Allgather(value, bytes, MPI_BYTE, all, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

void Job::write(const std::string& path, std::span<const float> pixels, Rows rows, int cols) const {
  const fs::path destination = fs::weakly_canonical(path);
  if (fs::exists(destination) && !fs::is_regular_file(destination)) {  // Renaming would replace a device or a pipe.
    throw std::runtime_error("cannot write " + path + ": it is not a regular file");
  }
  const fs::path temporary =
      destination.parent_path() / ("." + std::to_string(gather(std::random_device{}())[0]) + ".tmp");
  const auto check = [&](const std::string& problem) {
    const std::vector<std::size_t> lengths = gather(problem.size());
    if (std::ranges::max(lengths) == 0) return;
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw std::runtime_error("cannot write " + path + ": " + (problem.empty() ? "another rank failed to" : problem));
  };

  std::signal(SIGXFSZ, SIG_IGN);  // A write past the limit then fails, and is cleared up.
  const std::vector<std::size_t> sizes = gather(pixels.size_bytes());
  check(writeRows(temporary, pixels, rows, cols));
  check(rank_ == 0 ? publish(temporary, destination, std::reduce(sizes.begin(), sizes.end())) : "");
}

void Job::abort(const std::string& message, int status) const {
  // In one piece, so that the lines of several ranks do not mix.
  std::cerr << "mpi_filter: rank " + std::to_string(rank_) + " of " + std::to_string(size_) + ": " + message + '\n';
  // A launcher drops the output that it has not yet passed on when the abort arrives.
  std::this_thread::sleep_for(std::chrono::milliseconds(250));
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}
