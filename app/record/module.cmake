pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
find_package(Threads REQUIRED)
target_link_libraries(throng_app PUBLIC PkgConfig::HDF5 PkgConfig::ZLIB Threads::Threads)
