add_library(gpuprim_examples_common STATIC
  atomic_file.cpp
  command_line.cpp
  device.cpp
  image.cpp
  image_file.cpp
  jpeg.cpp
  levels.cpp
  orientation.cpp
  output_paths.cpp
  png.cpp
  test_chart.cpp
  timing.cpp)
target_include_directories(gpuprim_examples_common PUBLIC ..)
target_link_libraries(gpuprim_examples_common PUBLIC gpuprim::gpuprim CLI11::CLI11 PRIVATE JPEG::JPEG PNG::PNG ZLIB::ZLIB)
gpuprim_own_target(gpuprim_examples_common)
gpuprim_sanitize(gpuprim_examples_common)
if(NOT GPUPRIM_ENABLE_CUDA)
  target_compile_definitions(gpuprim_examples_common PRIVATE GPUPRIM_EXAMPLES_HOST_ONLY)
endif()
