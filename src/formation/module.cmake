# AMD and LDL call no BLAS, so a formation has the same bits on every machine.
find_path(SUITESPARSE_INCLUDE_DIR ldl.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(AMD_LIBRARY amd REQUIRED)
find_library(LDL_LIBRARY ldl REQUIRED)
target_include_directories(throng_objects SYSTEM PRIVATE ${SUITESPARSE_INCLUDE_DIR})
target_link_libraries(throng_base INTERFACE ${AMD_LIBRARY} ${LDL_LIBRARY})
