find_path(CIVETWEB_INCLUDE_DIR civetweb.h REQUIRED)
find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
target_include_directories(throng_app SYSTEM PRIVATE ${CIVETWEB_INCLUDE_DIR})
target_link_libraries(throng_app PUBLIC ${CIVETWEB_LIBRARY} Threads::Threads ZLIB::ZLIB)

throng_embed(throng_app web_files "${PROJECT_SOURCE_DIR}/web" *.html *.css *.js)
