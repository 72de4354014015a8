gpuprim_allow_compile_only()
file(GLOB workloads CONFIGURE_DEPENDS workloads/*.cpp workloads/*.cu)
gpuprim_compile_as_cuda(${workloads})

add_executable(gpuprim_bench harness/arena.cu harness/main.cpp ../examples/common/atomic_file.cpp ${workloads})
target_include_directories(gpuprim_bench PRIVATE . ../examples)
target_link_libraries(gpuprim_bench PRIVATE
  gpuprim::gpuprim gpuprim::cufft benchmark::benchmark CUDA::cublas CUDA::nppc CUDA::nppial CUDA::nppicc CUDA::nppidei CUDA::nppif CUDA::nppig
  CUDA::nppim CUDA::nppist CUDA::nppitc icf kcf_tracker)
gpuprim_own_target(gpuprim_bench)
