cmake_minimum_required(VERSION 3.25)
project(mpi_filter LANGUAGES CXX)

option(MPI_FILTER_CUDA "Compile with nvcc; if off, the program has the host executor only" ON)
if(MPI_FILTER_CUDA)
  enable_language(CUDA)
  set_source_files_properties(filter.cpp PROPERTIES LANGUAGE CUDA)
endif()

find_package(gpuprim 0.1 REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 REQUIRED COMPONENTS CXX)

# A library of its own, because MPI may bring compiler flags that nvcc rejects.
add_library(job STATIC job.cpp)
target_compile_features(job PUBLIC cxx_std_20)
target_link_libraries(job PRIVATE MPI::MPI_CXX)

add_executable(mpi_filter filter.cpp input.cpp main.cpp options.cpp)
target_link_libraries(mpi_filter PRIVATE gpuprim::gpuprim job)
