pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
target_link_libraries(throng_base INTERFACE PkgConfig::PNG)
