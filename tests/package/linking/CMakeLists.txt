# Two CUDA files and a C++ file that include every header and instantiate the same templates, linked in four ways.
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

function(gpuprim_add_symbols_test name build target)
  set(objects "$<FILTER:$<TARGET_OBJECTS:${target}>,EXCLUDE,cmake_pch>") # A precompiled header is listed too.
  add_test(NAME package.symbols_${name} COMMAND_EXPAND_LISTS
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_symbols" "${CMAKE_OBJDUMP}" ${build} "${objects}")
  set_tests_properties(package.symbols_${name} PROPERTIES LABELS package)
endfunction()

gpuprim_add_symbols_test(host built_for_host linking_main)
gpuprim_add_symbols_test(every_primitive "built_for_(openmp_)?host" gpuprim_host_tests)
if(NOT GPUPRIM_ENABLE_CUDA)
  return()
endif()

gpuprim_add_linking_part(linking_first first.cu)
gpuprim_add_linking_part(linking_second second.cu)
gpuprim_add_linking_part(linking_relocatable first.cu second.cu)
set_target_properties(linking_relocatable PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
gpuprim_add_linking_part(linking_foreign foreign.cu)
set_target_properties(linking_foreign PROPERTIES CUDA_ARCHITECTURES 80-real)
target_compile_options(linking_second PRIVATE --default-stream=per-thread)
gpuprim_add_symbols_test(sm_80 built_for_cuda800 linking_foreign)
gpuprim_add_symbols_test(per_thread built_for_per_thread_cuda linking_second)
foreach(part IN ITEMS first second foreign)
  add_library(linking_${part}_library SHARED)
  target_link_libraries(linking_${part}_library PRIVATE linking_${part})
endforeach()

function(gpuprim_add_linking_test name)
  add_executable(linking_${name})
  target_link_libraries(linking_${name} PRIVATE linking_main ${ARGN})
  add_test(NAME package.linking_${name} COMMAND linking_${name})
  set_tests_properties(package.linking_${name} PROPERTIES LABELS package)
endfunction()

gpuprim_add_linking_test(plain linking_first linking_second)
gpuprim_add_linking_test(shared linking_first linking_second_library)
# The library that is loaded first has code for sm_80 alone, and is never called.
gpuprim_add_linking_test(architectures -Wl,--no-as-needed linking_foreign_library linking_first_library
  linking_second_library)
gpuprim_add_linking_test(rdc linking_relocatable)
set_target_properties(linking_rdc PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
