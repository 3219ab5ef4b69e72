# Embeds the sources that exports write out, so that an installed program needs no checkout.
set(FF_JOINED ${PROJECT_BINARY_DIR}/generated/joined)

# The files that match, from the project's root.
function(ff_find_sources out)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  list(FILTER found INCLUDE REGEX "/[a-z][^/]*\\.(c|h|def|in|js|css|html)$")
  # Nothing that is exported counts leaves, calibrates, reviews games or writes them.
  list(FILTER found EXCLUDE REGEX
       "^core/(perft|ggf_write)|^search/calibrate|^engine/(analysis|review)")
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# Makes NAME.c of the FIRST header and the other sources, and a file for each further instruction
# set. Adds them to the list `exported`, as the files of this FOLDER.
function(ff_join name)
  cmake_parse_arguments(ARG "" "FOLDER;FIRST" "SOURCES" ${ARGN})
  set(joined ${name}.c)
  set(kernels ${ARG_SOURCES})
  set(others ${ARG_SOURCES})
  list(FILTER kernels INCLUDE REGEX "\\.kernel\\.c$")
  list(FILTER others EXCLUDE REGEX "\\.kernel\\.c$")
  ff_find_sources(headers base/*.h core/*.h eval/*.h eval/*.def search/*.h engine/*.h
                  bindings/runtime/*.h bindings/engine/*.h)
  add_custom_command(OUTPUT ${FF_JOINED}/${joined} VERBATIM WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_COMMAND} "-DKERNELS=${ARG_FIRST};${kernels}" "-DOTHERS=${others}"
            -DVERSION=${PROJECT_VERSION} -DOUTPUT=${FF_JOINED}/${joined} -P cmake/Join.cmake
    DEPENDS ${ARG_SOURCES} ${headers} LICENSE cmake/Join.cmake)
  list(APPEND exported ${ARG_FOLDER}/${joined}=${FF_JOINED}/${joined})

  foreach(isa avx2 avx512)
    list(TRANSFORM FF_FLAGS_${isa} REPLACE "^-m" "" OUTPUT_VARIABLE features)
    list(JOIN features "," target)
    string(COMPARE EQUAL ${isa} avx512 wide)
    set(macros "")
    foreach(feature ${features})
      string(TOUPPER "__${feature}__" macro)
      string(APPEND macros "#undef ${macro}\n#define ${macro} 1\n")
    endforeach()
    configure_file(bindings/runtime/kernels.c.in ${FF_JOINED}/${name}_${isa}.c @ONLY)
    list(APPEND exported ${ARG_FOLDER}/${name}_${isa}.c=${FF_JOINED}/${name}_${isa}.c)
  endforeach()
  set(exported ${exported} PARENT_SCOPE)
endfunction()

# Adds a table of exchange/sources.h to the target.
function(ff_embed target table)
  set(output ${PROJECT_BINARY_DIR}/generated/exchange/${table}.c)
  list(TRANSFORM ARGN REPLACE "^[a-z]+/[^=]*=" "" OUTPUT_VARIABLE paths)
  add_custom_command(OUTPUT ${output} VERBATIM WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DTABLE=${table} -DOUTPUT=${output}
            -P exchange/embed.cmake
    DEPENDS ${paths} exchange/embed.cmake)
  target_sources(${target} PRIVATE ${output})
endfunction()

# The evaluator: what `export --to runtime` writes, and `--to engine` too.
ff_find_sources(evaluator core/*.c eval/*.c)
set(ggf core/ggf.c core/game_tags.c)
list(REMOVE_ITEM evaluator ${ggf})
list(APPEND evaluator base/error.c base/isa.c base/number.c base/system/tables.c
     bindings/runtime/standalone.c)
set(exported evaluator/ffeval.h=bindings/runtime/ffeval.h
    runtime/example.c=bindings/runtime/example.c)
ff_join(ffeval FOLDER evaluator FIRST bindings/runtime/standalone.h
        SOURCES ${evaluator} bindings/runtime/ffeval.c)

# The engine. base/system/process.c is last, since windows.h defines many common words.
ff_find_sources(search search/*.c)
ff_find_sources(engine engine/*.c bindings/engine/*.c)
list(REMOVE_ITEM engine bindings/engine/main.c)
ff_join(ffengine FOLDER engine FIRST bindings/engine/standalone.h
        SOURCES ${search} ${ggf} ${engine} base/threads.c base/system/quota.c base/system/process.c)
list(APPEND exported
     engine/ffengine.h=bindings/engine/ffengine.h
     engine/main.c=bindings/engine/main.c
     engine/CMakeLists.txt=bindings/engine/CMakeLists.txt.in
     engine/examples/call_search.c=examples/call_search.c
     engine/examples/own_search.c=examples/own_search.c)
ff_embed(ff_exchange ff_exported_files ${exported})

# The web export compiles these sources one by one, and some exports fill in templates.
ff_find_sources(headers base/*.h core/*.h eval/*.h eval/*.def search/*.h)
ff_find_sources(templates bindings/web/* exchange/exports/*.in)
ff_embed(ff_exchange ff_source_files ${headers} ${evaluator} ${search} ${templates}
         bindings/runtime/standalone.h LICENSE)
