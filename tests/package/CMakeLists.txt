find_package(Git QUIET)
set(staging "${CMAKE_CURRENT_BINARY_DIR}/staging")

# Without a GPU these tests compile for the oldest architecture, which nothing else in CI does.
if(NOT GPUPRIM_HAVE_GPU)
  set(CMAKE_CUDA_ARCHITECTURES ${GPUPRIM_OLDEST_ARCHITECTURE})
endif()

add_test(NAME package.publish COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
  "-DBINARY=${PROJECT_BINARY_DIR}" "-DSTAGING=${staging}" "-DGIT=$<$<BOOL:${GIT_FOUND}>:${GIT_EXECUTABLE}>"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/Publish.cmake")
set_tests_properties(package.publish PROPERTIES LABELS package FIXTURES_SETUP published)

# Configures, builds and runs consumer/ with the ctest, and so the CMake, that is given.
function(gpuprim_add_consumer_test name way language ctest)
  add_test(NAME package.${name} COMMAND "${ctest}"
    --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/consumer" "${staging}/${name}" --build-generator "${CMAKE_GENERATOR}"
    --build-options --no-warn-unused-cli -DWAY=${way} -DLANGUAGE=${language}
      "-DCMAKE_PREFIX_PATH=${staging}/installed" "-DGPUPRIM_SOURCE=${PROJECT_SOURCE_DIR}"
      "-DGPUPRIM_REPOSITORY=${staging}/repository" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
      "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CUDA_COMPILER=${CUDAToolkit_NVCC_EXECUTABLE}"
      "-DCUDAToolkit_NVCC_EXECUTABLE=${CUDAToolkit_NVCC_EXECUTABLE}"
      "-DCMAKE_CUDA_ARCHITECTURES=${CMAKE_CUDA_ARCHITECTURES}"
    --test-command consumer)
  set_tests_properties(package.${name} PROPERTIES
    LABELS package FIXTURES_REQUIRED published FAIL_REGULAR_EXPRESSION "warning *[:#]")
endfunction()

if(GPUPRIM_INSTALL)
  gpuprim_add_consumer_test(find_package_cxx find_package CXX "${CMAKE_CTEST_COMMAND}")
endif()
add_test(NAME package.later_version COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
  "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/later_version"
  "-DOPTIONS=-G${CMAKE_GENERATOR};-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM};-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER};-DCUDAToolkit_NVCC_EXECUTABLE=${CUDAToolkit_NVCC_EXECUTABLE}"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/LaterVersion.cmake")
set_tests_properties(package.later_version PROPERTIES LABELS package)
if(GIT_FOUND)
  gpuprim_add_consumer_test(fetch_content_cxx fetch_content CXX "${CMAKE_CTEST_COMMAND}")
endif()
add_subdirectory(linking)
if(NOT GPUPRIM_ENABLE_CUDA)
  return()
endif()

gpuprim_add_consumer_test(add_subdirectory_cuda add_subdirectory CUDA "${CMAKE_CTEST_COMMAND}")
if(GPUPRIM_INSTALL)
  # The environment can name a second CMake, so that one run covers the oldest and a current one.
  set(ctest "${CMAKE_CTEST_COMMAND}")
  if(DEFINED ENV{GPUPRIM_SECOND_CTEST})
    set(ctest "$ENV{GPUPRIM_SECOND_CTEST}")
  endif()
  gpuprim_add_consumer_test(find_package_cuda find_package CUDA "${ctest}")
endif()

add_test(NAME package.bare_nvcc COMMAND "${CMAKE_CUDA_COMPILER}" -std=c++20 -arch=sm_${GPUPRIM_OLDEST_ARCHITECTURE}
  "-I${PROJECT_SOURCE_DIR}/include" -x cu "${CMAKE_CURRENT_SOURCE_DIR}/consumer/main.cpp"
  -o "${CMAKE_CURRENT_BINARY_DIR}/bare_nvcc" --run)
set_tests_properties(package.bare_nvcc PROPERTIES LABELS package FAIL_REGULAR_EXPRESSION "warning *[:#]")
