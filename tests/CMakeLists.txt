# Tests are compiled far more often than they are slow.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
if(GPUPRIM_SANITIZE) # Instrumented code is slow to optimise.
  set(CMAKE_CXX_FLAGS_RELEASE "-Og -DNDEBUG")
endif()
set(CMAKE_CUDA_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# The FFT libraries that are installed. Tests of the others skip.
add_library(gpuprim_test_fft INTERFACE IMPORTED)
foreach(library IN ITEMS cufft fftw)
  string(TOUPPER ${library} name)
  if(GPUPRIM_HAVE_${name})
    target_link_libraries(gpuprim_test_fft INTERFACE gpuprim::${library})
    target_compile_definitions(gpuprim_test_fft INTERFACE GPUPRIM_TEST_${name}=1)
  else()
    list(APPEND unusable_headers gpuprim/fft/${library}.hpp)
  endif()
endforeach()

function(gpuprim_add_catch_executable target)
  add_executable(${target} ${ARGN})
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/tests" "${PROJECT_SOURCE_DIR}/tools" "${PROJECT_SOURCE_DIR}/examples")
  target_link_libraries(${target} PRIVATE
    gpuprim::gpuprim gpuprim_opencv gpuprim_test_fft Catch2::Catch2WithMain Threads::Threads)
  gpuprim_own_target(${target})
  gpuprim_use_openmp(${target})
endfunction()

# Shuffling spreads the slow cases over the shards; all shards must share the seed.
function(gpuprim_add_shards target label count)
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    add_test(NAME ${label}.shard${index}
      COMMAND ${target} --order rand --rng-seed 1 --shard-count ${count} --shard-index ${index})
    # The shards run side by side, so their OpenMP threads must not crowd each other out.
    set_tests_properties(${label}.shard${index} PROPERTIES
      LABELS ${label} COST 100 TIMEOUT 900 ENVIRONMENT "OMP_NUM_THREADS=2;OMP_WAIT_POLICY=passive")
  endforeach()
endfunction()

set(folders support util core functional ptr2d block grid fft interop tune recipes)
list(TRANSFORM folders APPEND "/*.cpp" OUTPUT_VARIABLE portable_patterns)
list(TRANSFORM folders APPEND "/*.cu" OUTPUT_VARIABLE cuda_patterns)
file(GLOB portable_sources CONFIGURE_DEPENDS ${portable_patterns})
file(GLOB cuda_sources CONFIGURE_DEPENDS ${cuda_patterns})
file(GLOB_RECURSE library_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
  "${PROJECT_SOURCE_DIR}/include/*.hpp")
list(REMOVE_ITEM library_headers ${unusable_headers})

gpuprim_add_catch_executable(gpuprim_host_tests ${portable_sources})
gpuprim_sanitize(gpuprim_host_tests)
target_precompile_headers(gpuprim_host_tests PRIVATE
  <catch2/catch_template_test_macros.hpp> <catch2/catch_test_macros.hpp> <catch2/generators/catch_generators.hpp>
  <catch2/matchers/catch_matchers_string.hpp> <cuda_bf16.h> <cuda_fp16.h> <cuda_runtime.h>
  <cuda/std/complex> <algorithm> <random> <span> <sstream> <vector>)
gpuprim_add_shards(gpuprim_host_tests host 4)

# A program of its own, since it takes the place of the CUDA runtime.
gpuprim_add_catch_executable(gpuprim_runtime_tests runtime/gpus_test.cpp)
gpuprim_sanitize(gpuprim_runtime_tests)
add_test(NAME host.runtime COMMAND gpuprim_runtime_tests)
set_tests_properties(host.runtime PROPERTIES LABELS host)

add_executable(gpuprim_fast_math_test runtime/fast_math_test.cpp)
target_link_libraries(gpuprim_fast_math_test PRIVATE gpuprim::gpuprim)
target_compile_options(gpuprim_fast_math_test PRIVATE -O3 -ffast-math)
gpuprim_own_target(gpuprim_fast_math_test)
add_test(NAME host.fast_math COMMAND gpuprim_fast_math_test)
set_tests_properties(host.fast_math PROPERTIES LABELS host)

if(GPUPRIM_ENABLE_CUDA)
  add_subdirectory(gpu)
  add_subdirectory(torch)
endif()
if(GPUPRIM_BUILD_EXAMPLES)
  add_subdirectory(examples)
  add_subdirectory(fuzz)
endif()
if(GPUPRIM_HAVE_NVRTC)
  add_subdirectory(nvrtc)
endif()
add_subdirectory(bench)
add_subdirectory(docs)
add_subdirectory(package)
if(GPUPRIM_INSTALL)
  add_subdirectory(consumers)
endif()
include(cmake/CompileFailTests.cmake)
include(cmake/HeaderCheck.cmake)
