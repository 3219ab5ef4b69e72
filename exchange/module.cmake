# Embeds the built-in models: each file becomes {"NAME", "TEXT"}.
file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${models})
set(rows "")
foreach(path ${models})
  get_filename_component(model ${path} NAME_WE)
  file(READ ${path} text)
  string(REGEX REPLACE "#[^\n]*" "" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  string(APPEND rows "{\"${model}\",\n\"${text}\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/exchange/models.inc CONTENT "@rows@" @ONLY)
target_include_directories(ff_exchange PRIVATE ${PROJECT_BINARY_DIR}/generated/exchange)

# Embeds the sources that exports write out, so that an installed program needs no checkout.
set(patterns core/* eval/* search/* bindings/runtime/* bindings/web/* exchange/exports/*.in)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(FILTER embedded INCLUDE REGEX "/[a-z][^/]*\\.(c|h|def|in|js|css|html)$")
list(FILTER embedded EXCLUDE REGEX "^core/perft|^search/calibrate")
file(GLOB base_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/base/*.h ${PROJECT_SOURCE_DIR}/base/system/*.h)
list(APPEND embedded ${base_headers} base/error.c base/isa.c base/number.c LICENSE)
set(table ${PROJECT_BINARY_DIR}/generated/exchange/sources.c)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT ${table} VERBATIM WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=${table} -P exchange/embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/exchange/embed.cmake)
target_sources(ff_exchange PRIVATE ${table})
