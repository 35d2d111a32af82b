# Instrumented builds of Throng for targets.mk: the fuzzers, and the program for the race check.
cmake_minimum_required(VERSION 3.18)
project(ThrongFuzzers LANGUAGES C)

set(THRONG_PROGRAM ON CACHE BOOL "")
set(THRONG_MPI OFF CACHE BOOL "")
add_subdirectory(../.. throng EXCLUDE_FROM_ALL)

# Sanitizers see every load and store of the narrowest vectors, and compiling only those saves a third of the time.
if(TARGET throng_sse2)
  file(CONFIGURE OUTPUT nothing.c CONTENT "typedef int Nothing;")
  set_target_properties(throng_scalar throng_avx2 throng_avx512 PROPERTIES SOURCES "${PROJECT_BINARY_DIR}/nothing.c")
  target_compile_options(throng_objects PRIVATE -include "${PROJECT_SOURCE_DIR}/one_path.h")
endif()

add_library(harness OBJECT harness.c ../buzz/network.c)
target_compile_definitions(harness PUBLIC _GNU_SOURCE)
target_link_libraries(harness PUBLIC throng_app)
target_link_options(harness INTERFACE -fsanitize=fuzzer LINKER:--wrap=fopen)
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS fuzzers)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE harness)
endforeach()
