# libflipforge: the search and all below it, behind include/flipforge.h.
add_library(ff_api SHARED flipforge.c)
add_library(flipforge::flipforge ALIAS ff_api)
set_target_properties(ff_api PROPERTIES OUTPUT_NAME flipforge EXPORT_NAME flipforge
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(ff_api PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(ff_api PRIVATE ff_search ff_warnings)
target_link_options(ff_api PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
