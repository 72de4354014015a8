# The examples that are projects of their own, built against the package that package.publish installs.
set(examples "${PROJECT_SOURCE_DIR}/examples")
gpuprim_allow_compile_only()

set(warnings -Wall -Wextra -Wshadow -Wconversion -Wno-restrict)
if(GPUPRIM_WARNINGS_AS_ERRORS)
  list(APPEND warnings -Werror)
  set(nvcc_warnings --Werror=all-warnings)
endif()
list(JOIN warnings " " cxx_flags)
list(JOIN warnings "," host_flags)
list(JOIN CMAKE_CUDA_ARCHITECTURES "$<SEMICOLON>" architectures)

# Adds the test NAME.build, which builds examples/NAME in staging/NAME and sets up the fixture NAME.
function(gpuprim_add_consumer_build name label)
  add_test(NAME ${name}.build COMMAND "${CMAKE_CTEST_COMMAND}"
    --build-and-test "${examples}/${name}" "${CMAKE_CURRENT_BINARY_DIR}/staging/${name}"
    --build-generator "${CMAKE_GENERATOR}" --build-makeprogram "${CMAKE_MAKE_PROGRAM}" --build-noclean
    --build-options --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release
      "-DCMAKE_PREFIX_PATH=${PROJECT_BINARY_DIR}/tests/package/staging/installed"
      "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${cxx_flags}"
      "-DCMAKE_CXX_FLAGS_RELEASE=${CMAKE_CXX_FLAGS_RELEASE}" "-DCMAKE_CUDA_COMPILER=${CUDAToolkit_NVCC_EXECUTABLE}"
      "-DCMAKE_CUDA_FLAGS=${nvcc_warnings} -Xcompiler=${host_flags}"
      "-DCMAKE_CUDA_FLAGS_RELEASE=${CMAKE_CUDA_FLAGS_RELEASE}" "-DCMAKE_CUDA_ARCHITECTURES=${architectures}"
      "-DCUDAToolkit_NVCC_EXECUTABLE=${CUDAToolkit_NVCC_EXECUTABLE}" ${ARGN})
  set_tests_properties(${name}.build PROPERTIES LABELS ${label} FIXTURES_REQUIRED published FIXTURES_SETUP ${name})
endfunction()

include(TorchExtension.cmake)
include(MpiFilter.cmake)
