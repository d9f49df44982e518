# Installs what `find_package(torchenum)` reads.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/torchenum)
configure_package_config_file(cmake/torchenum-config.cmake.in torchenum-config.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(torchenum-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(EXPORT torchenum-targets NAMESPACE torchenum:: DESTINATION ${package_dir})
install(FILES cmake/torchenum-dependencies.cmake
              ${PROJECT_BINARY_DIR}/torchenum-config.cmake
              ${PROJECT_BINARY_DIR}/torchenum-config-version.cmake
        DESTINATION ${package_dir})
