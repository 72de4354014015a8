# Configures a copy of the library whose version.hpp says 1.x, and asks its package what find_package(gpuprim 0.1) does.
file(REMOVE_RECURSE "${WORK}")
file(COPY "${SOURCE}/CMakeLists.txt" "${SOURCE}/cmake" "${SOURCE}/include" DESTINATION "${WORK}")
file(READ "${WORK}/include/gpuprim/version.hpp" text)
string(REGEX REPLACE "(define GPUPRIM_VERSION_MAJOR) [0-9]+" "\\1 1" text "${text}")
file(WRITE "${WORK}/include/gpuprim/version.hpp" "${text}")
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${CMAKE_COMMAND}" -S "${WORK}" -B "${WORK}/build"
  -DGPUPRIM_BUILD_EXAMPLES=OFF -DGPUPRIM_BUILD_TESTS=OFF ${OPTIONS})

set(PACKAGE_FIND_VERSION 0.1)
set(PACKAGE_FIND_VERSION_MAJOR 0)
include("${WORK}/build/gpuprimConfigVersion.cmake")
if(NOT PACKAGE_VERSION MATCHES "^1\\." OR NOT PACKAGE_VERSION_COMPATIBLE)
  message(FATAL_ERROR "Version ${PACKAGE_VERSION} does not serve a project that asks for 0.1")
endif()
