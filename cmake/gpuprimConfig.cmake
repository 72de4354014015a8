if(CMAKE_VERSION VERSION_LESS 3.25)
  set(gpuprim_FOUND FALSE)
  set(gpuprim_NOT_FOUND_MESSAGE "gpuprim needs CMake 3.25 or newer")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 12.9)

include("${CMAKE_CURRENT_LIST_DIR}/gpuprimRequirements.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gpuprimTargets.cmake")
