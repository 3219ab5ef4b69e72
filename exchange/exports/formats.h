/* What weights can be exported to. A new format is one function and one row in formats.c. */
#pragma once
#include "base/file.h"
#include "exchange/engines/engine.h"
#include "exchange/exports/prefix.h"

#define FF_EXPORT_FORMATS "engine, runtime, web, c, npz, onnx, edax, zebra or egaroucid"

typedef struct {
    const char *path; /* where the file will go */
    char prefix[FF_PREFIX_SIZE];
    ff_bytes wasm; /* the compiled engine, kept from one call to the next for the caller to free */
} ff_export_settings;

typedef struct {
    const char *name;
    const ff_engine_format *engine; /* NULL for a format that holds any model exactly */
    /* Only those have this. It appends to `out`, whose `failed` the caller checks. */
    ff_error *(*write)(const ff_weights *weights, ff_export_settings *settings, ff_bytes *out);
    bool has_sources; /* it is a folder: those of exchange/exports/runtime.h, and a flat file */
    bool has_book;
    bool has_prefix;
} ff_export_format;

/* NULL if there is none of this name. */
const ff_export_format *ff_export_format_named(const char *name);
/* The file that will hold the weights, given --out. */
FF_CHECKED ff_error *ff_export_path(const ff_export_format *format, const char *out,
                                    const char *prefix, char path[FF_PATH_MAX]);
