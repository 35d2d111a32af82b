# Instrumented builds of Throng for targets.mk: the fuzzers, and the program for the race check.
cmake_minimum_required(VERSION 3.18)
project(ThrongFuzzers LANGUAGES C)

set(THRONG_PROGRAM ON CACHE BOOL "")
set(THRONG_MPI OFF CACHE BOOL "")
add_subdirectory(../.. throng EXCLUDE_FROM_ALL)

# The checks run on the narrowest vectors, whose loads and stores every sanitizer sees. The other paths need only link.
foreach(path scalar avx2 avx512)
  if(TARGET throng_${path} AND (TARGET throng_sse2 OR TARGET throng_neon))
    target_compile_options(throng_${path} PRIVATE -O0 -g0 -fno-sanitize=all)
  endif()
endforeach()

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
