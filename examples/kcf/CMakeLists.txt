add_library(kcf_tracker STATIC tracker.cpp)
target_include_directories(kcf_tracker PUBLIC ..)
target_link_libraries(kcf_tracker PUBLIC gpuprim::gpuprim)
gpuprim_own_target(kcf_tracker)
gpuprim_sanitize(kcf_tracker)
gpuprim_use_openmp(kcf_tracker)
if(GPUPRIM_SANITIZE) # Unoptimised, the tests would track for minutes.
  target_compile_options(kcf_tracker PRIVATE -O1)
endif()

if(GPUPRIM_ENABLE_CUDA)
  gpuprim_compile_as_cuda(tracker.cpp)
  target_compile_definitions(kcf_tracker PUBLIC KCF_WITH_CUDA)
  # One target waits for chains of divisions and exponentials whose last bits do not matter.
  target_compile_options(kcf_tracker PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
endif()

# Only for the counts of cells that the small FFT does not take.
if(GPUPRIM_ENABLE_CUDA AND GPUPRIM_HAVE_CUFFT)
  target_compile_definitions(kcf_tracker PUBLIC KCF_WITH_CUFFT)
  target_link_libraries(kcf_tracker PRIVATE gpuprim::cufft)
endif()
if(GPUPRIM_HAVE_FFTW)
  target_compile_definitions(kcf_tracker PUBLIC KCF_WITH_FFTW)
  target_link_libraries(kcf_tracker PRIVATE gpuprim::fftw)
endif()

if(GPUPRIM_BUILD_EXAMPLES)
  add_subdirectory(cli)
endif()
