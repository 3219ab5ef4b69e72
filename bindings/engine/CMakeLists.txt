# Users compile these files, once `export --to engine` has joined them with search/ and engine/.
# Here they are compiled by themselves, so that the warnings, the linter and the sanitizers see them.
add_library(ff_exported_engine STATIC library.c own_search.c program.c)
target_include_directories(ff_exported_engine PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(ff_exported_engine PUBLIC ff_runtime ff_engine PRIVATE ff_warnings)

foreach(source main.c ../../examples/call_search.c ../../examples/own_search.c)
  get_filename_component(name ${source} NAME_WE)
  add_executable(exported_${name} ${source})
  target_link_libraries(exported_${name} PRIVATE ff_exported_engine ff_warnings)
endforeach()

# Files that are joined must not share a private name. The compiler says where they do.
foreach(joined ffeval.c ffengine.c)
  add_custom_command(OUTPUT ${joined}.checked VERBATIM
    COMMAND ${CMAKE_C_COMPILER} -fsyntax-only -I${CMAKE_CURRENT_SOURCE_DIR}
            -I${PROJECT_SOURCE_DIR}/bindings/runtime ${FF_JOINED}/${joined}
    COMMAND ${CMAKE_COMMAND} -E touch ${joined}.checked
    DEPENDS ${FF_JOINED}/${joined}
    COMMENT "Checking that the sources joined in ${joined} share no private name")
endforeach()
add_custom_target(joined_sources_compile ALL DEPENDS ffeval.c.checked ffengine.c.checked)
add_dependencies(joined_sources_compile ff_exchange)
