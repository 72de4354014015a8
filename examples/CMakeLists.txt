if(GPUPRIM_SANITIZE) # Optimising instrumented code takes minutes, and the tests' images are tiny.
  set(CMAKE_CXX_FLAGS_RELEASE "")
  set(CMAKE_CUDA_FLAGS_RELEASE "")
endif()

add_subdirectory(common)

# An example is a folder of sources, and a program of the same name in bin/.
function(gpuprim_add_example name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE gpuprim::gpuprim gpuprim_examples_common)
  gpuprim_own_target(${name})
  gpuprim_sanitize(${name})
  gpuprim_use_openmp(${name})
endfunction()

gpuprim_add_example(draw_test_chart draw_test_chart/main.cpp)

gpuprim_compile_as_cuda(image_filter/filter.cpp)
gpuprim_add_example(image_filter image_filter/main.cpp image_filter/filter.cpp)

gpuprim_compile_as_cuda(find_objects/search.cpp)
gpuprim_add_example(find_objects find_objects/main.cpp find_objects/search.cpp)

add_subdirectory(icf)
add_subdirectory(im2col)
add_subdirectory(kcf)

# Parsing a command line needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(find_objects/main.cpp image_filter/main.cpp common/command_line.cpp DIRECTORY . common
  PROPERTIES COMPILE_OPTIONS -O0)
