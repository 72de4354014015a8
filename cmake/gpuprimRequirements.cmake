# gpuprim::requirements: C++20 and the CUDA runtime. It is made in the consumer's build, not exported, because it
# depends on the consumer's CMake and toolkit. Needs find_package(CUDAToolkit).
if(TARGET gpuprim::requirements)
  return()
endif()
add_library(gpuprim::requirements INTERFACE IMPORTED)

# A consumer may have enabled CUDA alone, and then knows no C++ features.
target_compile_features(gpuprim::requirements INTERFACE "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>")
if(CMAKE_VERSION VERSION_LESS 3.25.2) # These do not know that nvcc has C++20.
  target_compile_options(gpuprim::requirements INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
else()
  target_compile_features(gpuprim::requirements INTERFACE cuda_std_20)
endif()

# The headers make a call of host-only code from a kernel an error. This does so for code before them too.
target_compile_options(gpuprim::requirements INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--diag-error=20011,20013,20014,20015>")

block()
  # CUDA 13 moved libcu++ to a folder that only nvcc searches by itself.
  foreach(directory IN LISTS CUDAToolkit_INCLUDE_DIRS)
    if(EXISTS "${directory}/cccl")
      target_include_directories(gpuprim::requirements INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${directory}/cccl>")
    endif()
  endforeach()

  # Follow the consumer's choice of runtime, so that a program never links two.
  set(runtime "$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>")
  target_include_directories(gpuprim::requirements INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(gpuprim::requirements INTERFACE
    "$<$<STREQUAL:${runtime},SHARED>:CUDA::cudart>"
    "$<$<OR:$<STREQUAL:${runtime},STATIC>,$<STREQUAL:${runtime},>>:CUDA::cudart_static>")
endblock()
