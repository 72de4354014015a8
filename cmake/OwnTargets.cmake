# How our own examples, tests and benchmarks are compiled. None of this reaches a consumer.
option(GPUPRIM_ENABLE_CUDA "Compile our own programs with nvcc; if off, they have the host executor only" ON)
option(GPUPRIM_WARNINGS_AS_ERRORS "Treat warnings in our own programs as errors" OFF)
option(GPUPRIM_SANITIZE "Build the host tests and the examples with ASan and UBSan" OFF)
option(GPUPRIM_COMPILE_ONLY "Without a GPU, build the GPU tests and benchmarks unoptimised and as PTX alone" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# With PTX, so that what is built without a GPU runs on any supported one.
set(GPUPRIM_OLDEST_ARCHITECTURE 75)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(GPUPRIM_CHOOSE_ARCHITECTURES ON) # DetectGpu.cmake does so.
  set(CMAKE_CUDA_ARCHITECTURES ${GPUPRIM_OLDEST_ARCHITECTURE})
endif()
if(GPUPRIM_ENABLE_CUDA)
  enable_language(CUDA)
endif()

# Passes options to the host compiler, whether it is called directly or by nvcc.
function(gpuprim_host_options target)
  list(TRANSFORM ARGN PREPEND "-Xcompiler=" OUTPUT_VARIABLE through_nvcc)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${ARGN}>" "$<$<COMPILE_LANGUAGE:CUDA>:${through_nvcc}>")
endfunction()

# Turns on the project's warnings.
function(gpuprim_own_target target)
  gpuprim_host_options(${target} -Wall -Wextra -Wshadow -Wconversion)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    gpuprim_host_options(${target} -Wno-restrict) # A false alarm on "text" + std::string.
  endif()
  if(GPUPRIM_WARNINGS_AS_ERRORS)
    gpuprim_host_options(${target} -Werror)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
  endif()
endfunction()

# Adds ASan and UBSan if GPUPRIM_SANITIZE is on. The first finding ends the program.
function(gpuprim_sanitize target)
  if(GPUPRIM_SANITIZE)
    set(sanitizers -fsanitize=address -fsanitize=undefined -fsanitize=float-cast-overflow)
    gpuprim_host_options(${target} ${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    target_link_options(${target} PUBLIC "$<HOST_LINK:${sanitizers}>")
  endif()
endfunction()

# Lets the host executor use all cores, where the compiler has OpenMP.
function(gpuprim_use_openmp target)
  if(OpenMP_CXX_FOUND)
    separate_arguments(flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
    gpuprim_host_options(${target} ${flags})
    target_link_libraries(${target} PRIVATE ${OpenMP_CXX_LIBRARIES})
  endif()
endfunction()

# Gives .cpp sources to nvcc, for all targets of the calling directory.
function(gpuprim_compile_as_cuda)
  if(GPUPRIM_ENABLE_CUDA)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
  endif()
endfunction()

# For a directory whose programs need a GPU: under GPUPRIM_COMPILE_ONLY, keeps nvcc's front ends and the linker, and
# drops the optimisers. Call it before adding targets.
function(gpuprim_allow_compile_only)
  if(GPUPRIM_COMPILE_ONLY AND NOT GPUPRIM_HAVE_GPU)
    set(CMAKE_CXX_FLAGS_RELEASE "-DNDEBUG" PARENT_SCOPE)
    set(CMAKE_CUDA_FLAGS_RELEASE "-DNDEBUG --Ofast-compile=max" PARENT_SCOPE)
    list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+[a-z]?)(-real)?$" "\\1-virtual")
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES} PARENT_SCOPE)
  endif()
endfunction()
