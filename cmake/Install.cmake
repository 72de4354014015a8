include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory "${CMAKE_INSTALL_DATADIR}/cmake/gpuprim")
write_basic_package_version_file(gpuprimConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY include/gpuprim TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS gpuprim EXPORT gpuprimTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT gpuprimTargets NAMESPACE gpuprim:: DESTINATION "${package_directory}")
install(FILES cmake/gpuprimConfig.cmake cmake/gpuprimFft.cmake cmake/gpuprimRequirements.cmake
              "${PROJECT_BINARY_DIR}/gpuprimConfigVersion.cmake"
        DESTINATION "${package_directory}")
