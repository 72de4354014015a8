# NVRTC compiles each header of the layers that kernels use, and kernels that call them. It needs no GPU.
add_executable(gpuprim_nvrtc_compile compile.cpp)
target_link_libraries(gpuprim_nvrtc_compile PRIVATE gpuprim::gpuprim CUDA::nvrtc)
gpuprim_own_target(gpuprim_nvrtc_compile)

set(device_headers ${library_headers})
list(FILTER device_headers INCLUDE REGEX "^gpuprim/(util|functional|ptr2d|block)/")
list(TRANSFORM device_headers REPLACE "(.+)" "#include <\\1>\n")
list(JOIN device_headers "" includes)
file(CONFIGURE OUTPUT headers.cu CONTENT "${includes}")

set(options -std=c++20 -default-device -arch=compute_${GPUPRIM_OLDEST_ARCHITECTURE} "-I${PROJECT_SOURCE_DIR}/include"
  "-I${PROJECT_SOURCE_DIR}/examples" "-I${CMAKE_CURRENT_SOURCE_DIR}")
foreach(directory IN LISTS CUDAToolkit_INCLUDE_DIRS)
  list(APPEND options "-I${directory}" "-I${directory}/cccl")
endforeach()
foreach(source IN ITEMS "${CMAKE_CURRENT_BINARY_DIR}/headers.cu" "${CMAKE_CURRENT_SOURCE_DIR}/makers.cu"
                        "${PROJECT_SOURCE_DIR}/examples/cupy/sharpness.cu")
  cmake_path(GET source STEM name)
  add_test(NAME nvrtc.${name} COMMAND gpuprim_nvrtc_compile "${source}" ${options})
  set_tests_properties(nvrtc.${name} PROPERTIES LABELS nvrtc)
endforeach()

if(GPUPRIM_HAVE_GPU)
  find_package(Python3 QUIET COMPONENTS Interpreter)
  if(Python3_FOUND)
    add_test(NAME nvrtc.cupy COMMAND "${Python3_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/examples/cupy/sharpness.py")
    set_tests_properties(nvrtc.cupy PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "No module named 'cupy'")
  endif()
endif()
