# PyTorch as an outside oracle, where it is installed and can use the GPU. The script builds its own library.
if(GPUPRIM_HAVE_GPU)
  find_package(Python3 QUIET COMPONENTS Interpreter)
  if(Python3_FOUND AND NOT GPUPRIM_HAVE_TORCH)
    execute_process(COMMAND "${Python3_EXECUTABLE}" -c "import torch; assert torch.cuda.is_available()"
      RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      set(GPUPRIM_HAVE_TORCH ON CACHE INTERNAL "") # The import takes seconds.
    endif()
  endif()
  if(Python3_FOUND AND GPUPRIM_HAVE_TORCH)
    add_test(NAME torch.im2col
      COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/check_im2col.py" --nvcc "${CMAKE_CUDA_COMPILER}")
    set_tests_properties(torch.im2col PROPERTIES LABELS gpu TIMEOUT 600)
  endif()
endif()
