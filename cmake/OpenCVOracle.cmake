# gpuprim_opencv: CPU OpenCV as the tests' second oracle, and empty where that is not installed.
# It is found by path, as Debian's per-module packages ship no CMake configuration.
find_path(GPUPRIM_OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5)
foreach(module IN ITEMS core imgproc imgcodecs)
  find_library(GPUPRIM_OPENCV_${module} opencv_${module})
endforeach()

add_library(gpuprim_opencv INTERFACE IMPORTED)
if(GPUPRIM_OPENCV_INCLUDE_DIR AND GPUPRIM_OPENCV_core AND GPUPRIM_OPENCV_imgproc)
  message(STATUS "OpenCV as a second oracle: ${GPUPRIM_OPENCV_core}")
  target_include_directories(gpuprim_opencv INTERFACE "${GPUPRIM_OPENCV_INCLUDE_DIR}")
  target_link_libraries(gpuprim_opencv INTERFACE "${GPUPRIM_OPENCV_imgproc}" "${GPUPRIM_OPENCV_core}")
  target_compile_definitions(gpuprim_opencv INTERFACE GPUPRIM_TEST_OPENCV=1)
  set(GPUPRIM_HAVE_OPENCV ON)
else()
  message(STATUS "OpenCV as a second oracle: not installed")
endif()
