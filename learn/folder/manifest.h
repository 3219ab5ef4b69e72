/* run.json: what a run is. */
#pragma once
#include "learn/settings/settings.h"

enum { FF_KERNEL_NAME_SIZE = 64, FF_RELEASE_SIZE = 32 };

/* All zero is empty. */
typedef struct {
    ff_settings settings; /* complete, but for the overrides of the schedule */
    ff_model model;
    bool warm;              /* the trainer begins from the init weights */
    uint64_t init_hash;     /* 0 without init weights */
    uint64_t openings_hash; /* 0 without a list of openings */
    char blas[FF_KERNEL_NAME_SIZE];
    char release[FF_RELEASE_SIZE]; /* of flipforge, that began the run */
} ff_manifest;

/* Free the manifest even after an error. */
FF_CHECKED ff_error *ff_manifest_read(const char *path, ff_manifest *out);
FF_CHECKED ff_error *ff_manifest_write(const char *path, const ff_manifest *manifest);
void ff_manifest_free(ff_manifest *manifest);
