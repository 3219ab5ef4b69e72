# tests/MODULE/test_*.c is one cmocka program each; tests/program/test_*.py drive the program.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(FLIPFORGE_PYTHON python3 HINTS /usr/bin REQUIRED)
set(FLIPFORGE_SHARED ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Folder of public test data")

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(ff_test_support STATIC ${support})
target_include_directories(ff_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ff_test_support PUBLIC ff_core PkgConfig::CMOCKA)

set(environment FLIPFORGE=$<TARGET_FILE:flipforge> FLIPFORGE_SHARED=${FLIPFORGE_SHARED}
    FLIPFORGE_BUILD=${PROJECT_BINARY_DIR} FLIPFORGE_SANITIZE=${FLIPFORGE_SANITIZE}
    OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1)

file(GLOB units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source ${units})
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1" module ${source})
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1_\\2" name ${source})
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE ff_test_support ff_exchange ff_${module})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS unit TIMEOUT 600)
endforeach()

function(script_test name script label)
  add_test(NAME ${name} COMMAND ${FLIPFORGE_PYTHON} ${script} -v ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS ${label} TIMEOUT 600)
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS program/test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE "^.*/test_(.*)\\.py$" "program_\\1" name ${script})
  script_test(${name} ${script} program)
endforeach()

# These train or play for long, and would take CI past its 15 minutes under AddressSanitizer too.
foreach(name bench engine_export engine_platforms export_engines export_portable export_runtime gate
        learn learn_ranks learn_resume limits match_engines match_ranks models_manual outside_engines
        pinned reading review selfplay stored_files train train_resume tune weights weights_file)
  set_property(TEST program_${name} APPEND PROPERTY LABELS long)
endforeach()

# ThreadSanitizer is slow, so it runs only these: between them, they start every kind of thread.
set(threaded base_jobs core_perft engine_protocols search_team)
set_property(TEST ${threaded} APPEND PROPERTY LABELS threaded)
list(TRANSFORM threaded PREPEND test_)
add_custom_target(threaded_tests)
add_dependencies(threaded_tests flipforge ${threaded})
function(threaded_cases script)
  list(TRANSFORM ARGN PREPEND "-k=")
  script_test(threaded_${script} ${CMAKE_CURRENT_SOURCE_DIR}/program/test_${script}.py
    threaded ${ARGN})
endfunction()
if(FLIPFORGE_SANITIZE STREQUAL "thread")
  threaded_cases(learn threads_change_nothing_in_a_network)
  threaded_cases(book threads_change_nothing)
  threaded_cases(data relabel_solves saved_forms)
  threaded_cases(match equal_on_any_thread_count both_protocols made_openings)
  threaded_cases(export_engines network_is_distilled)
endif()

add_subdirectory(fuzz)
