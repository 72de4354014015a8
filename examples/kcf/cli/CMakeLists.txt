# All of the command line that needs no tracker, so that the tests and benchmarks can use it.
add_library(kcf_cli STATIC
  box_text.cpp
  columns.cpp
  draw.cpp
  exposure.cpp
  generated_clip.cpp
  layout.cpp
  outputs.cpp
  progress.cpp
  regions.cpp
  report.cpp
  run.cpp
  score.cpp
  sequence.cpp
  text.cpp
  video.cpp)
target_include_directories(kcf_cli PUBLIC ../..)
target_link_libraries(kcf_cli PUBLIC gpuprim_examples_common)
gpuprim_own_target(kcf_cli)
gpuprim_sanitize(kcf_cli)

# OpenCV is found by path, as Debian's per-module packages ship no CMake configuration.
option(GPUPRIM_KCF_VIDEO "Let kcf_track read video files, where OpenCV's videoio is installed" ON)
find_path(GPUPRIM_OPENCV_VIDEOIO_INCLUDE_DIR opencv2/videoio.hpp PATH_SUFFIXES opencv4 opencv5)
foreach(module IN ITEMS core videoio)
  find_library(GPUPRIM_OPENCV_${module} opencv_${module})
endforeach()
if(GPUPRIM_KCF_VIDEO AND GPUPRIM_OPENCV_VIDEOIO_INCLUDE_DIR AND GPUPRIM_OPENCV_core AND GPUPRIM_OPENCV_videoio)
  message(STATUS "Video files in kcf_track: ${GPUPRIM_OPENCV_videoio}")
  target_include_directories(kcf_cli SYSTEM PRIVATE "${GPUPRIM_OPENCV_VIDEOIO_INCLUDE_DIR}")
  target_link_libraries(kcf_cli PRIVATE "${GPUPRIM_OPENCV_videoio}" "${GPUPRIM_OPENCV_core}")
  target_compile_definitions(kcf_cli PUBLIC KCF_WITH_VIDEO)
else()
  message(STATUS "Video files in kcf_track: off, or OpenCV's videoio is not installed")
endif()

gpuprim_add_example(kcf_track main.cpp tracker_factory.cpp)
target_link_libraries(kcf_track PRIVATE kcf_cli kcf_tracker)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 is slow to optimise.
