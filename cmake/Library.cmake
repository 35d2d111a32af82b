# libthrong, static and shared, from everything in src/.

pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_package(OpenMP)

# What every source of the library is compiled and linked with.
add_library(throng_base INTERFACE)
target_include_directories(throng_base INTERFACE include src)
target_include_directories(throng_base SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(throng_base INTERFACE PkgConfig::YAML PkgConfig::SLEEF m)
if(OpenMP_C_FOUND)
  target_link_libraries(throng_base INTERFACE OpenMP::OpenMP_C)
endif()

# Wide sources are compiled once per instruction set: behaviours, bodies, and files named *_wide.c.
file(GLOB_RECURSE plain_sources CONFIGURE_DEPENDS src/*.c)
set(wide_sources ${plain_sources})
set(wide_pattern "/src/(behaviors|bodies)/[^/]*\\.c$|_wide\\.c$")
list(FILTER wide_sources INCLUDE REGEX "${wide_pattern}")
list(FILTER plain_sources EXCLUDE REGEX "${wide_pattern}")

add_library(throng_objects OBJECT ${plain_sources})
target_link_libraries(throng_objects PRIVATE throng_base)
throng_embed(throng_objects builtin_files "${PROJECT_SOURCE_DIR}/examples" *)
set(objects $<TARGET_OBJECTS:throng_objects>)

# The same list as SIMD_PATHS in src/base/simd.h.
set(simd_paths scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND simd_paths sse2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND simd_paths neon)
endif()
set(flags_avx2 -mavx2 -mfma -mbmi -mbmi2)
set(flags_avx512 ${flags_avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
foreach(path IN LISTS simd_paths)
  add_library(throng_${path} OBJECT ${wide_sources})
  target_link_libraries(throng_${path} PRIVATE throng_base)
  target_compile_definitions(throng_${path} PRIVATE WIDE_PATH=${path} WIDE_IS_${path})
  target_compile_options(throng_${path} PRIVATE ${flags_${path}})
  list(APPEND objects $<TARGET_OBJECTS:throng_${path}>)
endforeach()

# A folder that needs another library, or embeds files, says so in a module.cmake of its own.
file(GLOB modules CONFIGURE_DEPENDS src/*/module.cmake)
foreach(module IN LISTS modules)
  include("${module}")
endforeach()

add_library(throng_static STATIC ${objects})
add_library(throng_shared SHARED ${objects})
set_target_properties(throng_static throng_shared PROPERTIES OUTPUT_NAME throng)
set_target_properties(throng_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library throng_static throng_shared)
  target_include_directories(${library} PUBLIC include)
  target_link_libraries(${library} PRIVATE throng_base)
endforeach()
