# A user's project. It sets no language standard and no flag: gpuprim::gpuprim must bring all that it needs.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

if(WAY STREQUAL "find_package")
  find_package(gpuprim 0.1 REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory("${GPUPRIM_SOURCE}" gpuprim)
elseif(WAY STREQUAL "fetch_content")
  include(FetchContent)
  FetchContent_Declare(gpuprim GIT_REPOSITORY "file://${GPUPRIM_REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(gpuprim)
endif()

get_property(found GLOBAL PROPERTY PACKAGES_FOUND)
get_property(not_found GLOBAL PROPERTY PACKAGES_NOT_FOUND)
set(searched ${found} ${not_found})
list(REMOVE_ITEM searched gpuprim CUDAToolkit Threads Git)
if(searched)
  message(FATAL_ERROR "gpuprim made its consumer look for ${searched}")
endif()

if(WAY STREQUAL "find_package" AND LANGUAGE STREQUAL "CUDA")
  try_compile(compiled SOURCES "${CMAKE_CURRENT_SOURCE_DIR}/host_only_functor.cu"
    LINK_LIBRARIES gpuprim::gpuprim OUTPUT_VARIABLE output)
  if(compiled OR NOT output MATCHES "error[^\n]*calling a __host__ function")
    message(FATAL_ERROR "The installed headers let a kernel call a host-only functor:\n${output}")
  endif()
endif()

set_source_files_properties(main.cpp PROPERTIES LANGUAGE ${LANGUAGE})
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE gpuprim::gpuprim)

# The FFT target for this language, where its library is installed, brings all that it needs too.
set(fft gpuprim::fftw)
if(LANGUAGE STREQUAL "CUDA")
  set(fft gpuprim::cufft)
endif()
if(TARGET ${fft})
  set_source_files_properties(fft.cpp PROPERTIES LANGUAGE ${LANGUAGE})
  add_executable(fft_consumer fft.cpp)
  target_link_libraries(fft_consumer PRIVATE ${fft})
endif()
