set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 QUIET COMPONENTS CXX)
if(NOT MPI_FOUND OR NOT MPIEXEC_EXECUTABLE)
  add_test(NAME mpi_filter.needs_mpi COMMAND "${CMAKE_COMMAND}" -E echo "SKIPPED: no MPI was found")
  set_tests_properties(mpi_filter.needs_mpi PROPERTIES LABELS package SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()

gpuprim_add_consumer_build(mpi_filter package
  -DMPI_FILTER_CUDA=${GPUPRIM_ENABLE_CUDA} "-DMPI_CXX_COMPILER=${MPI_CXX_COMPILER}")

function(gpuprim_add_mpi_test name label)
  add_test(NAME mpi_filter.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_mpi_filter"
    "${MPIEXEC_EXECUTABLE}" "${CMAKE_CURRENT_BINARY_DIR}/staging/mpi_filter/mpi_filter" ${ARGN})
  set_tests_properties(mpi_filter.${name} PROPERTIES LABELS ${label} FIXTURES_REQUIRED mpi_filter TIMEOUT 300)
endfunction()

gpuprim_add_mpi_test(on_host package results host)
gpuprim_add_mpi_test(failures package failures)
if(GPUPRIM_HAVE_GPU)
  gpuprim_add_mpi_test(on_gpu gpu results cuda)
endif()
