include(CMakePackageConfigHelpers)

set(_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/gpufeat")
get_target_property(GPUFEAT_LIBRARY_TYPE gpufeat TYPE)

install(TARGETS gpufeat EXPORT gpufeat-targets)
install(DIRECTORY "${GPUFEAT_MODULE_DIR}/include/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES LICENSE NOTICE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(EXPORT gpufeat-targets NAMESPACE gpufeat:: DESTINATION "${_package_dir}")

configure_package_config_file(cmake/gpufeat-config.cmake.in gpufeat-config.cmake
                              INSTALL_DESTINATION "${_package_dir}")
write_basic_package_version_file(gpufeat-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/gpufeat-config.cmake" "${PROJECT_BINARY_DIR}/gpufeat-config-version.cmake"
        DESTINATION "${_package_dir}")
