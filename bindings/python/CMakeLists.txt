# The Python package's own library: libflipforge's functions, and those of binding.h. It has a
# transport of its own, built without MPI, which has no business in a Python process.
add_library(ff_python MODULE batches.c boards.c data.c errors.c games.c models.c weights.c
  ../c/flipforge.c ${PROJECT_SOURCE_DIR}/base/ranks/transport.c)
set_target_properties(ff_python PROPERTIES OUTPUT_NAME flipforge_python
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ff_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ff_python PRIVATE ff_selfplay ff_train ff_warnings)
ff_export_only_public_names(ff_python)
