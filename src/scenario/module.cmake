pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
target_link_libraries(throng_base INTERFACE PkgConfig::EXPAT)
