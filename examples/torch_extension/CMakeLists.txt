cmake_minimum_required(VERSION 3.25)
project(torch_extension LANGUAGES CXX CUDA)

find_package(gpuprim 0.1 REQUIRED)

# find_package(Torch) would replace the CUDA flags and architectures. Its headers and three libraries are enough.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND "${Python3_EXECUTABLE}" -c "import importlib.util as u; print(u.find_spec('torch').origin, end='')"
  RESULT_VARIABLE status OUTPUT_VARIABLE torch_init ERROR_QUIET)
cmake_path(GET torch_init PARENT_PATH torch)
if(NOT status EQUAL 0 OR NOT EXISTS "${torch}/lib/libc10_cuda.so")
  message(FATAL_ERROR "${Python3_EXECUTABLE} has no PyTorch built for CUDA; name another with -DPython3_EXECUTABLE")
endif()

add_library(gpuprim_ops MODULE op.cpp pipeline.cu)
target_include_directories(gpuprim_ops SYSTEM PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${torch}/include>")
target_link_libraries(gpuprim_ops PRIVATE
  gpuprim::gpuprim "${torch}/lib/libc10.so" "${torch}/lib/libc10_cuda.so" "${torch}/lib/libtorch_cpu.so")
