if(NOT GPUPRIM_ENABLE_CUDA)
  return()
endif()

if(GPUPRIM_HAVE_GPU AND GPUPRIM_HAVE_TORCH) # tests/torch finds that out.
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  gpuprim_add_consumer_build(torch_extension gpu "-DPython3_EXECUTABLE=${Python3_EXECUTABLE}")
  add_test(NAME torch_extension.check COMMAND "${Python3_EXECUTABLE}" "${examples}/torch_extension/check.py"
    --require-gpu "${CMAKE_CURRENT_BINARY_DIR}/staging/torch_extension/libgpuprim_ops.so")
  set_tests_properties(torch_extension.check PROPERTIES LABELS gpu FIXTURES_REQUIRED torch_extension TIMEOUT 600)
else() # Its gpuprim half needs no PyTorch, and must still compile.
  add_library(torch_extension_pipeline OBJECT "${examples}/torch_extension/pipeline.cu")
  target_link_libraries(torch_extension_pipeline PRIVATE gpuprim::gpuprim)
  gpuprim_own_target(torch_extension_pipeline)
endif()
