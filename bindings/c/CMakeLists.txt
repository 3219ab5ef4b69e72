# The library exports only flipforge_*, and needs only the libraries that those functions call.
function(ff_export_only_the_api target)
  set(map ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  if(APPLE)
    target_link_options(${target} PRIVATE
      LINKER:-exported_symbol,_flipforge_* LINKER:-dead_strip_dylibs)
  else()
    target_link_options(${target} PRIVATE LINKER:--version-script=${map} LINKER:--as-needed)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${map})
  endif()
endfunction()

# libflipforge: the search and all below it, behind include/flipforge.h.
add_library(ff_bindings SHARED flipforge.c)
add_library(flipforge::flipforge ALIAS ff_bindings)
set_target_properties(ff_bindings PROPERTIES OUTPUT_NAME flipforge EXPORT_NAME flipforge
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ff_bindings PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(ff_bindings PRIVATE ff_exchange ff_warnings)
ff_export_only_the_api(ff_bindings)
