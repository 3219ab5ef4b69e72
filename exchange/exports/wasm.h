/* The runtime and the search as WebAssembly, compiled from the embedded sources by clang. */
#pragma once
#include "exchange/bytes.h"

/* Appends the module of bindings/web/engine.c. If the tools are missing, the error names them. */
FF_CHECKED ff_error *ff_compile_wasm(ff_bytes *out);
