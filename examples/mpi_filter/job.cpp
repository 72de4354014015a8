#include "job.hpp"

#include <mpi.h>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <thread>

namespace {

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

/// Only calls on files return their errors. By default, any other MPI error ends the job.
void checkFile(int status, const std::string& path) {
  if (status == MPI_SUCCESS) return;
  int errorClass = 0;
  int length = 0;
  char text[MPI_MAX_ERROR_STRING];
  MPI_Error_class(status, &errorClass);
  MPI_Error_string(errorClass, text, &length);
  throw std::runtime_error("cannot write " + path + ": " + text);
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

void Job::write(const std::string& path, std::span<const float> pixels, Rows rows, int cols) {
  const RowType row(cols);
  const MPI_Offset offset = MPI_Offset{rows.begin} * cols * MPI_Offset{sizeof(float)};
  MPI_File file{};
  checkFile(MPI_File_open(MPI_COMM_WORLD, path.c_str(), MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file), path);
  checkFile(MPI_File_set_size(file, 0), path);
  MPI_Barrier(MPI_COMM_WORLD);  // No rank may write while another still truncates.
  checkFile(MPI_File_write_at(file, offset, pixels.data(), rows.count(), row.get(), MPI_STATUS_IGNORE), path);
  checkFile(MPI_File_close(&file), path);
}

void Job::abort(const std::string& message, int status) const {
  // In one piece, so that the lines of several ranks do not mix.
  std::cerr << "mpi_filter: rank " + std::to_string(rank_) + " of " + std::to_string(size_) + ": " + message + '\n';
  // A launcher drops the output that it has not yet passed on when the abort arrives.
  std::this_thread::sleep_for(std::chrono::milliseconds(250));
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}
