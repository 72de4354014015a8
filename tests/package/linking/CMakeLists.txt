# Two CUDA files and a C++ file that include every header and instantiate the same templates, linked in three ways.
list(TRANSFORM library_headers REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT every_header.hpp CONTENT "${includes}")

function(gpuprim_add_linking_part target)
  add_library(${target} OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(${target} PUBLIC gpuprim::gpuprim gpuprim_opencv gpuprim_test_fft)
  gpuprim_own_target(${target})
endfunction()

# Unoptimised, the templates stay separate functions that the linker has to merge.
set(CMAKE_CXX_FLAGS_RELEASE "")
set(CMAKE_CUDA_FLAGS_RELEASE "")
gpuprim_add_linking_part(linking_main main.cpp)
if(NOT GPUPRIM_ENABLE_CUDA)
  return()
endif()

gpuprim_add_linking_part(linking_first first.cu)
gpuprim_add_linking_part(linking_second second.cu)
gpuprim_add_linking_part(linking_relocatable first.cu second.cu)
set_target_properties(linking_relocatable PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_library(linking_library SHARED)
target_link_libraries(linking_library PRIVATE linking_second)

function(gpuprim_add_linking_test name)
  add_executable(linking_${name})
  target_link_libraries(linking_${name} PRIVATE linking_main ${ARGN})
  add_test(NAME package.linking_${name} COMMAND linking_${name})
  set_tests_properties(package.linking_${name} PROPERTIES LABELS package)
endfunction()

gpuprim_add_linking_test(plain linking_first linking_second)
gpuprim_add_linking_test(shared linking_first linking_library)
gpuprim_add_linking_test(rdc linking_relocatable)
set_target_properties(linking_rdc PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
