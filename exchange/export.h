/* An export from end to end. Weights that the format or the size cannot hold are first distilled
 * into a model that it can. That takes self-play and training, so the caller hands it in. */
#pragma once
#include "base/progress.h"
#include "exchange/exports/formats.h"

typedef struct {
    uint64_t games, seed;
    int threads;
    const ff_progress *progress;
} ff_distillation;

typedef struct {
    size_t positions;
    double mae, rmse, largest; /* discs */
} ff_difference;

/* learn/distill.h has these two, and their contracts. */
typedef struct {
    ff_error *(*distil)(const ff_weights *source, const ff_model *model, const ff_distillation *job,
                        ff_weights **out);
    ff_error *(*compare)(const ff_weights *source, const ff_weights *copy,
                         const ff_distillation *job, ff_difference *out);
} ff_distiller;

typedef struct {
    const char *weights; /* as for ff_weights_open */
    const ff_export_format *format;
    const char *out;    /* a file; a folder, if the format has sources */
    const char *prefix; /* may be NULL */
    uint64_t max_size;  /* bytes of the file that holds the weights; 0 is no limit */
    bool force;         /* as in base/destination.h */
    /* For a format that has a book: the file that it came from, or NULL, and its flat form. */
    const char *book_path;
    ff_bytes book;
    ff_distiller distiller;
    ff_distillation distillation;
} ff_export_job;

typedef enum { FF_EXACT_COPY, FF_CONVERTED, FF_DISTILLED } ff_export_method;

typedef struct {
    char path[FF_PATH_MAX]; /* of the file that holds the weights */
    uint64_t bytes;
    char book[FF_PATH_MAX]; /* where the engine will look for one; empty for other formats */
    ff_export_method method;
    uint64_t clamped;    /* weights that were beyond the range of an engine's file */
    ff_difference error; /* all zero for an exact copy */
} ff_export_result;

/* Every file is held to the rule of base/destination.h before the work starts, and appears whole or
 * not at all. */
FF_CHECKED ff_error *ff_export(const ff_export_job *job, ff_export_result *result);
