# Users compile these files, once `export --to runtime` has joined them with eval/. Here they are
# compiled by themselves, so that the warnings and the linter see them.
add_library(ff_runtime_checked OBJECT standalone.c example.c ../../examples/alpha_beta.c)
target_link_libraries(ff_runtime_checked PRIVATE ff_runtime ff_warnings)

# The export's interface over flipforge's own kernels: what the benchmark times an export against.
add_library(ff_runtime STATIC ffeval.c)
target_include_directories(ff_runtime PUBLIC .)
target_link_libraries(ff_runtime PUBLIC ff_eval PRIVATE ff_warnings)
add_executable(evaluation_cost ../../scripts/benchmarks/evaluation_cost.c)
set_target_properties(evaluation_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(evaluation_cost PRIVATE ff_runtime ff_warnings)
