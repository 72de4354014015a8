# The host tests' sources once more, through nvcc. A source's language is set per directory, hence this one.
gpuprim_allow_compile_only()
gpuprim_compile_as_cuda(${portable_sources})
gpuprim_add_catch_executable(gpuprim_gpu_tests ${portable_sources} ${cuda_sources})
target_compile_options(gpuprim_gpu_tests PRIVATE --extended-lambda)

if(GPUPRIM_HAVE_GPU)
  target_compile_options(gpuprim_gpu_tests PRIVATE -lineinfo) # For compute-sanitizer's reports.
  gpuprim_add_shards(gpuprim_gpu_tests gpu 4)
else()
  set_target_properties(gpuprim_gpu_tests PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
