include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory "${CMAKE_INSTALL_DATADIR}/cmake/gpuprim")
write_basic_package_version_file(gpuprimConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

# In a system header nvcc drops even the diagnostics that we make errors, such as a host-only functor in a kernel.
set_target_properties(gpuprim PROPERTIES EXPORT_NO_SYSTEM ON)

install(DIRECTORY include/gpuprim TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS gpuprim EXPORT gpuprimTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT gpuprimTargets NAMESPACE gpuprim:: DESTINATION "${package_directory}")
install(FILES cmake/gpuprimConfig.cmake cmake/gpuprimFft.cmake cmake/gpuprimRequirements.cmake
              "${PROJECT_BINARY_DIR}/gpuprimConfigVersion.cmake"
        DESTINATION "${package_directory}")
