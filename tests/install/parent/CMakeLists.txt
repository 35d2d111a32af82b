# A project that takes Throng in by add_subdirectory, and fails if that changes anything of its own.
cmake_minimum_required(VERSION 3.18)
project(Parent C)

# Every variable and cache entry but Throng's own and those of CMake's search for OpenMP; then this folder's flags.
function(describe result)
  get_cmake_property(names VARIABLES)
  list(FILTER names EXCLUDE REGEX "^(THRONG_|Throng_|OpenMP_|FIND_PACKAGE_MESSAGE_|ARG|result$|before$)")
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    list(APPEND lines "${name}=${${name}}")
  endforeach()
  foreach(name COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES LINK_OPTIONS)
    get_directory_property(value ${name})
    list(APPEND lines "${name}=${value}")
  endforeach()
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

describe(before)
add_subdirectory("${THRONG_SOURCE}" throng)
describe(after)
if(NOT before STREQUAL after)
  list(REMOVE_ITEM after ${before})
  message(FATAL_ERROR "Throng changed its parent: ${after}")
endif()

add_executable(throng probe.c) # the name is the parent's to use
set_target_properties(throng PROPERTIES OUTPUT_NAME probe)
target_link_libraries(throng PRIVATE Throng::throng)
