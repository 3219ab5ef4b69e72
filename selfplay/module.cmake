# Embeds the opening lists: each line becomes a C string.
foreach(start othello reversi)
  set(source ${CMAKE_CURRENT_LIST_DIR}/openings/${start}.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} lines REGEX "^[a-h]")
  list(JOIN lines "\",\n\"" strings)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/selfplay/${start}_openings.inc
       CONTENT "\"@strings@\"\n" @ONLY)
endforeach()
target_include_directories(ff_selfplay PRIVATE ${PROJECT_BINARY_DIR}/generated/selfplay)
