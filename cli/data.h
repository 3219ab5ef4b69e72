/* What the `data` commands share. */
#pragma once
#include "cli/options.h"
#include "datasets/stream.h"
#include <jansson.h>
#include <limits.h>

typedef struct ff_data_job {
    const char *out, *empties;
    ff_reading reading;
    bool json, force, uncompressed, plain_boards, exact_only;
    int threads;
    uint64_t seed, weights_hash;
    void (*on_file)(void *context, const ff_file_report *file); /* may be NULL */
    /* Called between parsing and opening the data, and may change `reading`. May be NULL. */
    ff_error *(*check_flags)(struct ff_data_job *job);
    void *context;
    ff_stream stream; /* open once ff_data_begin has succeeded */
    json_t *settings; /* stored in the shards written; a command adds its own */
} ff_data_job;

/* FF_DATA_JOB job = {0}; is released with its block. */
void ff_data_end(ff_data_job *job);
#define FF_DATA_JOB __attribute__((cleanup(ff_data_end))) ff_data_job

typedef enum { FF_DATA_READS, FF_DATA_STORES } ff_data_role;

/* Parses the command's own options, with those that all share, and opens the data. */
FF_CHECKED ff_error *ff_data_begin(ff_data_job *job, int argc, const char **argv,
                                   const ff_usage *usage, const ff_option *own, ff_data_role role);
/* Writes the stream to --out as shards, and prints what was written. */
FF_CHECKED ff_error *ff_data_store(ff_data_job *job);
/* Adds the counts of what was skipped to `object`, and prints it. */
void ff_data_print_json(const ff_data_job *job, json_t *object);

typedef ff_error *ff_data_command(int argc, const char **argv);
ff_data_command ff_data_info, ff_data_check, ff_data_import, ff_data_export, ff_data_relabel,
    ff_data_filter, ff_data_dedupe, ff_data_sample, ff_data_merge;

#define FF_DATA_ANY_NUMBER .min_arguments = 1, .max_arguments = INT_MAX
#define FF_DATA_MEMORY ((uint64_t)1 << 30)
#define FF_DATA_MEMORY_OPTION(target)                                                              \
    {                                                                                              \
        .name = "memory", .type = FF_BYTES, .value = (target), .argument = "SIZE",                 \
        .help = "for finding duplicates, and for reading JSON (default: 1G)", .low = FF_MEGABYTE,  \
        .high = 16 * FF_TERABYTE                                                                   \
    }
