# find_package(Throng) gives Throng::throng, which is Throng::shared, and Throng::static.
include("${CMAKE_CURRENT_LIST_DIR}/ThrongTargets.cmake")
if(NOT TARGET Throng::throng)
  add_library(Throng::throng INTERFACE IMPORTED)
  set_target_properties(Throng::throng PROPERTIES INTERFACE_LINK_LIBRARIES Throng::shared)
endif()
