# Finds the libraries of the parts that are switched on. What is missing is fetched if that is allowed, and otherwise
# named in an error and in missing-packages.txt, from which the scripts install it.
option(GPUPRIM_FETCH_DEPENDENCIES "Download and build the libraries that are not installed" ON)
option(GPUPRIM_REQUIRE_CUFFT "Count cuFFT as missing, rather than leave out the tracker's sizes that need it" OFF)
include("${CMAKE_CURRENT_LIST_DIR}/FetchLibrary.cmake")

set(missing_packages_file "${PROJECT_BINARY_DIR}/missing-packages.txt")
file(REMOVE "${missing_packages_file}")

function(gpuprim_report_missing conda_package description)
  file(APPEND "${missing_packages_file}" "${conda_package} ${description}\n")
endfunction()

# A macro, so that find_package sets its variables for the caller.
macro(gpuprim_require package)
  cmake_parse_arguments(required "" "VERSION;CONDA;DESCRIPTION" "FETCH" ${ARGN})
  find_package(${package} ${required_VERSION} QUIET)
  if(NOT ${package}_FOUND)
    gpuprim_report_missing("${required_CONDA}" "${required_DESCRIPTION}")
    if(GPUPRIM_FETCH_DEPENDENCIES)
      gpuprim_fetch_library(${package} ${required_FETCH})
      find_package(${package} ${required_VERSION} REQUIRED)
    endif()
  endif()
endmacro()

# NPP and cuBLAS may lie outside the toolkit, where FindCUDAToolkit finds their libraries but not their headers.
function(gpuprim_find_toolkit_library library header found)
  find_path(GPUPRIM_${library}_INCLUDE_DIR ${header} HINTS ${CUDAToolkit_INCLUDE_DIRS}
    PATH_SUFFIXES targets/x86_64-linux/include targets/sbsa-linux/include)
  if(TARGET CUDA::${library} AND GPUPRIM_${library}_INCLUDE_DIR)
    target_include_directories(CUDA::${library} SYSTEM INTERFACE "${GPUPRIM_${library}_INCLUDE_DIR}")
    set(${found} ON PARENT_SCOPE)
  else()
    set(${found} OFF PARENT_SCOPE)
  endif()
endfunction()

function(gpuprim_require_toolkit_library library header conda_package description)
  gpuprim_find_toolkit_library(${library} ${header} found)
  if(NOT found)
    gpuprim_report_missing(${conda_package} "${description}")
  endif()
endfunction()

if(GPUPRIM_BUILD_BENCHMARKS)
  if(NOT GPUPRIM_ENABLE_CUDA)
    message(FATAL_ERROR "GPUPRIM_BUILD_BENCHMARKS needs GPUPRIM_ENABLE_CUDA")
  endif()
  gpuprim_require_toolkit_library(nppc npp.h libnpp-dev "NPP (part of the CUDA toolkit)")
  gpuprim_require_toolkit_library(cublas cublas_v2.h libcublas-dev "cuBLAS (part of the CUDA toolkit)")
  if(EXISTS "${missing_packages_file}")
    set(GPUPRIM_FETCH_DEPENDENCIES OFF) # These two have no source to fetch, so the rest would be in vain.
  endif()
  # Google Benchmark and Catch2 are pinned to conda-forge builds made with g++ 12, the oldest that we support.
  gpuprim_require(benchmark CONDA benchmark=1.8.4 DESCRIPTION "Google Benchmark (Debian: libbenchmark-dev)"
    FETCH https://github.com/google/benchmark.git v1.8.4 -DBENCHMARK_ENABLE_TESTING=OFF -DBENCHMARK_ENABLE_WERROR=OFF)
endif()

# cuFFT has no source to fetch. If it cannot be installed, what needs it is left out, and its tests skip.
if(GPUPRIM_ENABLE_CUDA AND NOT GPUPRIM_HAVE_CUFFT AND (GPUPRIM_BUILD_TESTS OR GPUPRIM_BUILD_BENCHMARKS OR GPUPRIM_REQUIRE_CUFFT))
  gpuprim_report_missing(libcufft-dev "cuFFT (part of the CUDA toolkit)")
endif()
message(STATUS "FFT libraries: cuFFT ${GPUPRIM_HAVE_CUFFT}, FFTW ${GPUPRIM_HAVE_FFTW}")

if(GPUPRIM_BUILD_TESTS)
  gpuprim_require(Catch2 VERSION 3.4 CONDA catch2=3.4.0 DESCRIPTION "Catch2 3.4 or newer"
    FETCH https://github.com/catchorg/Catch2.git v3.4.0 -DCATCH_INSTALL_DOCS=OFF)
  include("${CMAKE_CURRENT_LIST_DIR}/OpenCVOracle.cmake")
  gpuprim_find_toolkit_library(nvrtc nvrtc.h GPUPRIM_HAVE_NVRTC)
  if(NOT GPUPRIM_HAVE_NVRTC)
    gpuprim_report_missing(cuda-nvrtc-dev "NVRTC (part of the CUDA toolkit)")
  endif()
endif()

if(GPUPRIM_BUILD_EXAMPLES OR GPUPRIM_BUILD_TUNER)
  gpuprim_require(CLI11 VERSION 2.1 CONDA cli11 DESCRIPTION "CLI11 2.1 or newer (Debian: libcli11-dev)"
    FETCH https://github.com/CLIUtils/CLI11.git v2.4.2
          -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_DOCS=OFF)
endif()

if(GPUPRIM_BUILD_EXAMPLES)
  gpuprim_require(JPEG CONDA libjpeg-turbo DESCRIPTION "libjpeg-turbo (Debian: libjpeg-dev)"
    FETCH https://github.com/libjpeg-turbo/libjpeg-turbo.git 3.0.4 -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF)
  gpuprim_require(ZLIB CONDA zlib DESCRIPTION "zlib (Debian: zlib1g-dev)"
    FETCH https://github.com/madler/zlib.git v1.3.1 -DZLIB_BUILD_EXAMPLES=OFF)
  gpuprim_require(PNG VERSION 1.6.31 CONDA libpng DESCRIPTION "libpng 1.6.31 or newer (Debian: libpng-dev)"
    FETCH https://github.com/pnggroup/libpng.git v1.6.50 -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_TOOLS=OFF)
endif()

if(EXISTS "${missing_packages_file}" AND NOT GPUPRIM_FETCH_DEPENDENCIES)
  file(READ "${missing_packages_file}" missing)
  string(REGEX REPLACE "([^ \n]+) ([^\n]+)" "  \\2; conda-forge: \\1" missing "${missing}")
  message(FATAL_ERROR "Please install:\n${missing}")
endif()
file(REMOVE "${missing_packages_file}")

find_package(OpenMP QUIET COMPONENTS CXX)
find_package(Threads REQUIRED)
