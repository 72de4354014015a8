file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gpuprim_add_catch_executable(gpuprim_example_tests ${sources})
gpuprim_sanitize(gpuprim_example_tests)
target_compile_options(gpuprim_example_tests PRIVATE -O0) # Their images are tiny.
target_precompile_headers(gpuprim_example_tests PRIVATE <catch2/catch_test_macros.hpp>
  <catch2/generators/catch_generators_all.hpp> <catch2/matchers/catch_matchers_string.hpp> <filesystem> <fstream>)
target_link_libraries(gpuprim_example_tests PRIVATE
  gpuprim_examples_common conv icf kcf_cli kcf_tracker JPEG::JPEG PNG::PNG)
target_compile_definitions(gpuprim_example_tests PRIVATE "GPUPRIM_EXAMPLES_DIR=\"$<TARGET_FILE_DIR:image_filter>\"")
add_dependencies(gpuprim_example_tests image_filter find_objects draw_test_chart conv_im2col icf_channels kcf_track)
if(GPUPRIM_HAVE_OPENCV AND GPUPRIM_OPENCV_imgcodecs)
  target_link_libraries(gpuprim_example_tests PRIVATE "${GPUPRIM_OPENCV_imgcodecs}")
  target_compile_definitions(gpuprim_example_tests PRIVATE GPUPRIM_TEST_IMREAD=1)
endif()

add_test(NAME examples.common COMMAND gpuprim_example_tests "~[program]")
add_test(NAME examples.programs COMMAND gpuprim_example_tests "[program]~[gpu]")
set_tests_properties(examples.common examples.programs PROPERTIES
  LABELS examples ENVIRONMENT "OMP_NUM_THREADS=2;OMP_WAIT_POLICY=passive")
if(GPUPRIM_HAVE_GPU)
  add_test(NAME examples.programs_on_gpu COMMAND gpuprim_example_tests "[gpu]")
  # The driver maps memory where ASan keeps a gap.
  set_tests_properties(examples.programs_on_gpu PROPERTIES
    LABELS "examples;gpu" ENVIRONMENT "ASAN_OPTIONS=protect_shadow_gap=0")
endif()
