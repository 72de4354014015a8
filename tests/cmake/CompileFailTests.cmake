# One test per case of each file in compile_fail/, and one that the file compiles without a case. A case is a block
#   #if defined(CASE_name)  // expect: REGEX
# (or #elif). Its first error line must match REGEX, which is in CMake's syntax.
set(include_flags "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/tests"
  "-I${PROJECT_SOURCE_DIR}/examples")
set(compile.cpp "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -Wfatal-errors ${include_flags})
foreach(directory IN LISTS CUDAToolkit_INCLUDE_DIRS)
  list(APPEND compile.cpp "-isystem${directory}" "-isystem${directory}/cccl")
endforeach()
set(compile.cu "${CMAKE_CUDA_COMPILER}" -std=c++20 -arch=sm_${GPUPRIM_OLDEST_ARCHITECTURE} --extended-lambda -c
  ${include_flags})
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND compile.cu "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()

file(GLOB sources CONFIGURE_DEPENDS compile_fail/*.cpp compile_fail/*.cu)
if(NOT GPUPRIM_ENABLE_CUDA)
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})

foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME file)
  cmake_path(GET source EXTENSION LAST_ONLY extension)
  set(compile ${compile${extension}})
  if(file MATCHES "^system_")
    list(TRANSFORM compile REPLACE "^-I" "-isystem=")
  endif()
  add_test(NAME compile_fail.${file} COMMAND ${compile} "${source}" -o ${file}.o)
  set_tests_properties(compile_fail.${file} PROPERTIES LABELS compile_fail)

  file(READ "${source}" text)
  string(REGEX MATCHALL "if defined\\(CASE_[A-Za-z0-9_]+" cases "${text}")
  list(TRANSFORM cases REPLACE ".*\\(CASE_" "")
  list(REMOVE_DUPLICATES cases)
  foreach(case IN LISTS cases)
    add_test(NAME compile_fail.${file}.${case} COMMAND "${CMAKE_COMMAND}" "-DCOMPILE=${compile}"
      "-DSOURCE=${source}" -DCASE=${case} "-DOBJECT=${file}.${case}.o"
      -P "${CMAKE_CURRENT_LIST_DIR}/ExpectCompileError.cmake")
    set_tests_properties(compile_fail.${file}.${case} PROPERTIES LABELS compile_fail)
  endforeach()
endforeach()
