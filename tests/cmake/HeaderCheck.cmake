# gpuprim_header_check compiles each header alone: all of them as C++, and as CUDA too if they tell the two apart.
add_custom_target(gpuprim_header_check)

function(gpuprim_check_headers target extension)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL)
  foreach(header IN LISTS ARGN)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/header_check/${header}.${extension}")
    file(CONFIGURE OUTPUT "${source}" CONTENT "#include <${header}>\n")
    target_sources(${target} PRIVATE "${source}")
  endforeach()
  target_link_libraries(${target} PRIVATE gpuprim::gpuprim gpuprim_opencv gpuprim_test_fft)
  gpuprim_own_target(${target})
  add_dependencies(gpuprim_header_check ${target})
endfunction()

gpuprim_check_headers(gpuprim_headers_cxx cpp ${library_headers})

if(GPUPRIM_ENABLE_CUDA)
  set(cuda_headers gpuprim/gpuprim.hpp)
  foreach(header IN LISTS library_headers)
    file(STRINGS "${PROJECT_SOURCE_DIR}/include/${header}" branches REGEX "^ *# *(el)?if.*(CUDA|GPUPRIM)")
    if(branches)
      list(APPEND cuda_headers ${header})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES cuda_headers)
  gpuprim_check_headers(gpuprim_headers_cuda cu ${cuda_headers})
  # Stopping at PTX parses a header once instead of three times. The linking tests see all of them in the host pass.
  set_target_properties(gpuprim_headers_cuda PROPERTIES
    CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES ${GPUPRIM_OLDEST_ARCHITECTURE}-virtual)
endif()
