# scripts/fuzz links and runs these. They are compiled here so that they keep up with the parsers.
add_library(gpuprim_fuzz_targets OBJECT exif.cpp frame_list.cpp truth.cpp)
target_link_libraries(gpuprim_fuzz_targets PRIVATE kcf_cli)
target_compile_options(gpuprim_fuzz_targets PRIVATE -O0)
gpuprim_own_target(gpuprim_fuzz_targets)
