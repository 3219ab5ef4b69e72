# libflipforge: the search and all below it, behind include/flipforge.h.
add_library(ff_bindings SHARED flipforge.c)
add_library(flipforge::flipforge ALIAS ff_bindings)
set_target_properties(ff_bindings PROPERTIES OUTPUT_NAME flipforge EXPORT_NAME flipforge
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(ff_bindings PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(ff_bindings PRIVATE ff_exchange ff_warnings)
ff_export_only_public_names(ff_bindings)
