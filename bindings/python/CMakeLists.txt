# The Python package's own library: libflipforge's functions, and those of arrays.c.
add_library(ff_python MODULE arrays.c ../c/flipforge.c)
set_target_properties(ff_python PROPERTIES OUTPUT_NAME flipforge_python
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ff_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ff_python PRIVATE ff_selfplay ff_warnings)
target_link_options(ff_python PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/bindings/c/exports.map LINKER:--as-needed)
