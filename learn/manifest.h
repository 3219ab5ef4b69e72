/* run.json: what a run is. Settles the settings of a new run, and holds a resumed one to them. */
#pragma once
#include "base/progress.h"
#include "learn/folder.h"
#include "learn/journal.h"
#include "learn/settings.h"

/* All zero is empty. */
typedef struct {
    ff_settings settings; /* complete, but for the overrides of the schedule */
    ff_model model;
    bool builtin_set;
    bool warm;          /* the trainer begins from the init weights, which have its shape */
    uint64_t init_hash; /* 0 without init weights */
    char blas[64];
} ff_manifest;

/* Fills in what was not `asked`. `init` is the weights that it names, or NULL. */
FF_CHECKED ff_error *ff_manifest_new(const ff_settings *asked, const ff_weights *init,
                                     int processors, ff_manifest *out);
FF_CHECKED ff_error *ff_manifest_read(const char *path, ff_manifest *out);
FF_CHECKED ff_error *ff_manifest_write(const char *path, const ff_manifest *manifest);
void ff_manifest_free(ff_manifest *manifest);

/* Refuses, naming them all, changes to what defines the run. Takes new budgets, with a note. */
FF_CHECKED ff_error *ff_manifest_resume(ff_manifest *manifest, const ff_settings *asked,
                                        const ff_weights *init, const ff_journal *journal,
                                        const ff_progress *progress);

/* A run by rounds is planned as if on this machine, so that no clock can affect its weights. */
#define FF_NOMINAL_ROUND_SECONDS 2.0
#define FF_NOMINAL_GAMES_PER_SECOND 5000.0
/* In processor seconds. */
double ff_settings_budget(const ff_settings *settings, int processors);
