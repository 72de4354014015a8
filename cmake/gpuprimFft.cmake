# gpuprim::cufft and gpuprim::fftw: gpuprim::gpuprim with the library that <gpuprim/fft/NAME.hpp> needs. Each exists only
# where its library is installed, as GPUPRIM_HAVE_CUFFT and GPUPRIM_HAVE_FFTW tell. Like gpuprim::requirements, they are
# made in the consumer's build. Needs find_package(CUDAToolkit).

# cuFFT may lie outside the toolkit, where FindCUDAToolkit finds its library but not its header.
find_path(GPUPRIM_CUFFT_INCLUDE_DIR cufft.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
  PATH_SUFFIXES targets/x86_64-linux/include targets/sbsa-linux/include)
if(NOT TARGET gpuprim::cufft AND TARGET CUDA::cufft AND GPUPRIM_CUFFT_INCLUDE_DIR)
  add_library(gpuprim::cufft INTERFACE IMPORTED GLOBAL)
  target_include_directories(gpuprim::cufft INTERFACE "${GPUPRIM_CUFFT_INCLUDE_DIR}")
  target_link_libraries(gpuprim::cufft INTERFACE gpuprim::gpuprim CUDA::cufft)
endif()

# By path, as Debian's FFTW ships no CMake configuration.
option(GPUPRIM_FIND_FFTW "Offer gpuprim::fftw where FFTW, which is under the GPL, is installed" ON)
if(GPUPRIM_FIND_FFTW AND NOT TARGET gpuprim::fftw)
  find_path(GPUPRIM_FFTW_INCLUDE_DIR fftw3.h)
  find_library(GPUPRIM_FFTW_FLOAT_LIBRARY fftw3f)
  find_library(GPUPRIM_FFTW_DOUBLE_LIBRARY fftw3)
  if(GPUPRIM_FFTW_INCLUDE_DIR AND GPUPRIM_FFTW_FLOAT_LIBRARY AND GPUPRIM_FFTW_DOUBLE_LIBRARY)
    add_library(gpuprim::fftw INTERFACE IMPORTED GLOBAL)
    target_include_directories(gpuprim::fftw INTERFACE "${GPUPRIM_FFTW_INCLUDE_DIR}")
    target_link_libraries(gpuprim::fftw INTERFACE
      gpuprim::gpuprim "${GPUPRIM_FFTW_FLOAT_LIBRARY}" "${GPUPRIM_FFTW_DOUBLE_LIBRARY}")
  endif()
endif()
mark_as_advanced(
  GPUPRIM_CUFFT_INCLUDE_DIR GPUPRIM_FFTW_INCLUDE_DIR GPUPRIM_FFTW_FLOAT_LIBRARY GPUPRIM_FFTW_DOUBLE_LIBRARY)

# In the cache, so that a project that adds gpuprim as a subdirectory sees them too.
block()
  foreach(library IN ITEMS cufft fftw)
    string(TOUPPER ${library} name)
    set(found OFF)
    if(TARGET gpuprim::${library})
      set(found ON)
    endif()
    set(GPUPRIM_HAVE_${name} ${found} CACHE INTERNAL "")
  endforeach()
endblock()
