/* An export from end to end. It is here, above exchange/, because weights that the format or the
 * size cannot hold are first distilled into a model that it can. */
#pragma once
#include "exchange/exports/formats.h"
#include "learn/distill.h"

typedef struct {
    const char *weights; /* as for ff_weights_open */
    const ff_export_format *format;
    const char *out;    /* a file; a folder, if the format has sources */
    const char *prefix; /* may be NULL */
    uint64_t max_size;  /* bytes of the file that holds the weights; 0 is no limit */
    ff_distillation distillation;
} ff_export_job;

typedef enum { FF_EXACT_COPY, FF_CONVERTED, FF_DISTILLED } ff_export_method;

typedef struct {
    char path[FF_PATH_MAX]; /* of the file that holds the weights */
    uint64_t bytes;
    ff_export_method method;
    uint64_t clamped;    /* weights that were beyond the range of an engine's file */
    ff_difference error; /* all zero for an exact copy */
} ff_export_result;

/* That file appears whole or not at all. */
FF_CHECKED ff_error *ff_export(const ff_export_job *job, ff_export_result *result);
