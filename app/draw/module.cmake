pkg_check_modules(DRAW REQUIRED IMPORTED_TARGET cairo cairo-pdf cairo-svg pangocairo cgif)
target_link_libraries(throng_app PUBLIC PkgConfig::DRAW)
