# The manual's snippets run on streams, so they need nvcc. Its front end alone instantiates their kernels.
if(NOT GPUPRIM_ENABLE_CUDA)
  return()
endif()

set(compile "${CMAKE_CUDA_COMPILER}" -std=c++20 -arch=sm_${GPUPRIM_OLDEST_ARCHITECTURE} --ptx -fdevice-syntax-only
  --Werror=all-warnings "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/examples")
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND compile "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()
if(GPUPRIM_HAVE_CUFFT)
  list(APPEND compile -DGPUPRIM_TEST_CUFFT "-I${GPUPRIM_CUFFT_INCLUDE_DIR}")
endif()
if(GPUPRIM_HAVE_OPENCV)
  list(APPEND compile -DGPUPRIM_TEST_OPENCV "-isystem=${GPUPRIM_OPENCV_INCLUDE_DIR}")
endif()

add_test(NAME docs.snippets COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DCOMPILE=${compile}"
  "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/blocks" -P "${CMAKE_CURRENT_SOURCE_DIR}/CompileSnippets.cmake")
set_tests_properties(docs.snippets PROPERTIES LABELS docs COST 50)
