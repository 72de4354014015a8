include(FetchContent)

set(GPUPRIM_FETCHED_PREFIX "${PROJECT_BINARY_DIR}/_deps/installed")
list(APPEND CMAKE_PREFIX_PATH "${GPUPRIM_FETCHED_PREFIX}")

# Downloads a library, builds it with the CMake arguments that follow and installs it where find_package looks.
# It gets a build of its own, as libjpeg-turbo refuses add_subdirectory.
function(gpuprim_fetch_library name repository tag)
  message(STATUS "Fetching ${name} ${tag} from ${repository}")
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON SOURCE_SUBDIR download-only)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source BINARY_DIR binary)

  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    "${CMAKE_COMMAND}" -S "${source}" -B "${binary}" -G "${CMAKE_GENERATOR}" --no-warn-unused-cli
    -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" -DCMAKE_CXX_STANDARD=20
    "-DCMAKE_INSTALL_PREFIX=${GPUPRIM_FETCHED_PREFIX}" -DCMAKE_INSTALL_LIBDIR:PATH=lib
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_POLICY_VERSION_MINIMUM=3.5 ${ARGN})
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    "${CMAKE_COMMAND}" --build "${binary}" --config Release --parallel ${cores} --target install)
endfunction()
