add_library(conv STATIC geometry.cpp reference.cpp trial.cpp)
target_include_directories(conv PUBLIC ..)
target_link_libraries(conv PUBLIC gpuprim::gpuprim gpuprim_examples_common)
gpuprim_own_target(conv)
gpuprim_sanitize(conv)
gpuprim_use_openmp(conv)

# cuBLAS is a large download, so it is used only where it is installed.
gpuprim_find_toolkit_library(cublas cublas_v2.h have_cublas)
if(GPUPRIM_ENABLE_CUDA AND have_cublas)
  gpuprim_compile_as_cuda(trial.cpp)
  target_link_libraries(conv PRIVATE CUDA::cublas)
  target_compile_definitions(conv PUBLIC CONV_WITH_CUBLAS)
else()
  message(STATUS "conv_im2col has the host executor only: the GPU needs nvcc and cuBLAS")
endif()

gpuprim_add_example(conv_im2col main.cpp report.cpp)
target_link_libraries(conv_im2col PRIVATE conv)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 is slow to optimise.
