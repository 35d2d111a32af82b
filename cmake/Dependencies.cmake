# Finding libraries. Every cache entry starts with THRONG_, so none can collide with a parent project's.

# throng_link(TARGET NAME HEADER LIBRARY...) gives TARGET's users the libraries, if they are there, and sets `found`.
# Their names are added to the list in the target's INTERFACE_LINKED_NAMES, for linking the installed libthrong.a.
function(throng_link target name header)
  string(TOUPPER "THRONG_${name}_INCLUDE_DIR" folder)
  string(TOLOWER "${name}" subfolder)
  find_path(${folder} ${header} PATH_SUFFIXES ${subfolder})
  set(files "")
  foreach(library IN LISTS ARGN)
    string(TOUPPER "THRONG_${library}_LIBRARY" file)
    find_library(${file} ${library})
    list(APPEND files "${${file}}")
  endforeach()
  if("${${folder}};${files}" MATCHES "-NOTFOUND")
    set(found OFF PARENT_SCOPE)
    return()
  endif()
  target_include_directories(${target} SYSTEM INTERFACE "${${folder}}")
  target_link_libraries(${target} INTERFACE ${files})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINKED_NAMES ${ARGN})
  set(found ON PARENT_SCOPE)
endfunction()

function(throng_require target name header)
  throng_link(${ARGV})
  if(NOT found)
    message(FATAL_ERROR "Throng needs ${name} (${header} and lib${ARGN}). docs/install.md says where to get it.")
  endif()
endfunction()

# A folder's without/ holds the sources that stand in for those that need a library, and only report that it is missing.
set(stand_in_pattern "/without/[^/]*\\.c$")

# throng_optional(NAME FOR FEATURE HEADER FILE LIBRARIES NAME... LINK TARGET COMPILE TARGET SOURCES PATTERN), called
# from a module.cmake, makes the option THRONG_NAME. If that is off or the library is not found, the sources that match
# PATTERN give way to the module's without/NAME.c.
function(throng_optional name)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "FOR;HEADER;LINK;COMPILE;SOURCES" LIBRARIES)
  string(TOUPPER "THRONG_${name}" wanted)
  option(${wanted} "Use ${name} for ${the_FOR}, if it is installed" ON)
  if(${wanted})
    throng_link(${the_LINK} ${name} ${the_HEADER} ${the_LIBRARIES})
    if(found)
      return()
    elseif(top_level)
      message(WARNING "${name} was not found, so Throng is built without ${the_FOR}.")
    endif()
  endif()
  message(STATUS "Throng: no ${the_FOR}, for want of ${name}")
  get_target_property(sources ${the_COMPILE} SOURCES)
  list(FILTER sources EXCLUDE REGEX "${the_SOURCES}")
  string(TOLOWER "${name}.c" stand_in)
  set_property(TARGET ${the_COMPILE} PROPERTY SOURCES ${sources} "${CMAKE_CURRENT_LIST_DIR}/without/${stand_in}")
endfunction()
