if(CMAKE_VERSION VERSION_LESS 3.25)
  set(gpuprim_FOUND FALSE)
  set(gpuprim_NOT_FOUND_MESSAGE "gpuprim needs CMake 3.25 or newer")
  return()
endif()

if(NOT CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX) # CMake 3.25's FindCUDAToolkit fails in a project that has CUDA alone.
endif()
include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 12.9)

include("${CMAKE_CURRENT_LIST_DIR}/gpuprimRequirements.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gpuprimTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gpuprimFft.cmake")
