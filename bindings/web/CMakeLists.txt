# `export --to web` compiles these to WebAssembly. Here they are compiled natively, so that the
# warnings and the linter see them.
add_library(ff_web_checked OBJECT engine.c one_thread.c)
target_link_libraries(ff_web_checked PRIVATE ff_search ff_warnings)
